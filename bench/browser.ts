import { chromium, type Page } from "@playwright/test";
import { BROWSER_FLAGS, findBrowser } from "@/scripts/browser.js";
import { type Bench, closeAtEnd } from "./site";

const PATIENCE_MS = 180_000;

/** Opens a link in a browser of its own, which reaches nothing but this machine and ends with the section. */
export async function openPage(bench: Bench, link: string): Promise<Page> {
  const args = [...BROWSER_FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath: findBrowser(), args, handleSIGINT: false });
  closeAtEnd(bench, browser);
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(link);
  return page;
}

/** An element, which holds `text` if that is given. */
export interface ReadyElement {
  selector: string;
  text?: string;
}

/** The page's own clock, read after the first frame that shows the sign. */
export async function paintedAt(page: Page, sign: ReadyElement): Promise<number> {
  const time = await page.waitForFunction(({ selector, text = "" }) => {
    if (document.readyState !== "complete" || !document.querySelector(selector)?.textContent.includes(text)) return 0;
    return new Promise<number>((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  }, sign);
  return Number(await time.jsonValue());
}

/** From the start of navigation until the sign is painted, with the browser's cache warm. */
export async function timeLoad(page: Page, url: URL, sign: ReadyElement): Promise<number> {
  await page.goto(url.href, { waitUntil: "commit" });
  const time = await paintedAt(page, sign);
  await settle(page);
  return time;
}

/** Lets what the page still fetches and draws finish, so that it does not slow the next trial. */
export async function settle(page: Page): Promise<void> {
  await page.waitForTimeout(1000);
  await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
}

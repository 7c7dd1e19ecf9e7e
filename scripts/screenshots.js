// Remakes the README's pictures from the demo: `npm run build && node scripts/screenshots.js`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";
import { BROWSER_FLAGS, findBrowser } from "./browser.js";
import { ROOT } from "./checkout.js";

/** A time zone in which it is now between eight and nine in the morning. These names count the hours backwards. */
function morningZone() {
  const behind = ((new Date().getUTCHours() - 8 + 36) % 24) - 12;
  return `Etc/GMT${behind < 0 ? "" : "+"}${behind}`;
}

/** @param {import("node:stream").Readable} output */
async function signInLink(output) {
  for await (const line of createInterface(output)) if (line.includes("?token=")) return line;
  throw new Error("The demo did not start; its output is above.");
}

/** @param {import("@playwright/test").Page} page @param {string} link */
async function takePictures(page, link) {
  /** @param {string} path */
  const open = async (path) => {
    await page.goto(link.replace("/?", `${path}?`));
    await page.locator("body[data-ready]").waitFor();
  };
  /** @param {string} name */
  const save = (name) => page.screenshot({ path: join(ROOT, "docs/images", `${name}.png`), animations: "disabled" });

  await open("/queue");
  const unmarked = page.locator("[data-order]").filter({ hasText: "Not approved." });
  for (let n = 0; n < 3; n++) {
    await unmarked.first().locator("[data-title]").click();
    await page.keyboard.press("a");
  }
  await page.getByText("It may run tonight").first().waitFor();
  await unmarked.first().locator("[data-title]").click();
  await page.getByRole("group", { name: "Pens" }).getByRole("button", { name: "Approve" }).click();
  await page.getByRole("list", { name: "Orders" }).evaluate((list) => list.parentElement?.scrollTo(0, 0));
  await save("queue");

  await open("/");
  await save("today");
}

const demo = spawn(process.execPath, [join(ROOT, "bin/chief.js"), "demo", "--no-open"], {
  env: { ...process.env, TZ: morningZone() },
  stdio: ["ignore", "pipe", "inherit"],
});
const ended = once(demo, "exit");
const browser = await chromium.launch({ executablePath: findBrowser(), args: BROWSER_FLAGS });
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 840 }, deviceScaleFactor: 1.5 });
  await takePictures(page, await signInLink(demo.stdout));
} finally {
  demo.kill();
  await Promise.all([browser.close(), ended]);
}

import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { DESKTOP, expect, PHONE } from "./browser";

/**
 * Looks at the page as it stands, wide and narrow, light and dark: axe finds nothing serious, and nothing is wider
 * than the screen. With SCREENSHOTS set to a folder, it also saves each of the four there.
 */
export async function inspect(page, name) {
  for (const size of [PHONE, DESKTOP]) {
    await page.setViewportSize(size);
    const main = page.getByRole("main", { includeHidden: true });
    await expect.poll(() => main.evaluate((box) => box.scrollWidth - box.clientWidth), `${name} overflows`).toBe(0);
    // The page scrolls inside <main>, and axe cannot judge the contrast of what is out of view.
    const hidden = await main.evaluate((box) => box.scrollHeight - box.clientHeight);
    await page.setViewportSize({ ...size, height: Math.min(size.height + hidden, 4000) });
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${size.width}-${colorScheme}.png`) });
      if (size === PHONE) continue;
      const { violations } = await new AxeBuilder({ page }).exclude("[data-sonner-toaster]").analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect.soft(serious.map(({ id, nodes }) => `${name}, ${colorScheme}: ${id} in ${nodes[0].html}`)).toEqual([]);
    }
  }
  await page.setViewportSize(DESKTOP);
}

export const HOSTILE =
  "![pixel](/pixel.png) [click](javascript:window.hacked=1) <script>window.hacked=1</script> <img src=x onerror=window.hacked=1>";

/** Nothing of `HOSTILE` has become part of the page. */
export async function expectInert(page) {
  await expect(page.locator("main img, main script, main [onerror], main a[href^='javascript']")).toHaveCount(0);
  expect(await page.evaluate(() => "hacked" in window)).toBe(false);
}

/** The sentence under a run's title. */
export const standing = (page) => page.getByRole("status", { name: "Run status" });

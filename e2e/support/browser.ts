import { test as base, expect } from "@playwright/test";
import { startServer } from "./server";
import { makeWorld } from "./world";

export { expect };

export const DESKTOP = { width: 1400, height: 780 };
export const PHONE = { width: 390, height: 780 };

/** A schedule that does not fire during a test, so that only "Run now" starts anything. */
export const NEVER = "0 0 29 2 *";

/** Waits until the page's scripts have taken over, so that a key press or a click is not lost. */
const ready = (page) => page.locator("body[data-ready]").waitFor({ state: "attached" });

export async function visit(page, url) {
  const answer = await page.goto(url);
  expect(answer?.status() ?? 200, "the page failed on the server").toBeLessThan(500);
  await ready(page);
}

export async function reload(page) {
  await page.reload();
  await ready(page);
}

/**
 * `world` is a scratch owner. `dashboard.open(path)` starts the built Chief for them, once, and signs the page in.
 * A test fails on an uncaught error in its page.
 */
export const test = base.extend({
  viewport: DESKTOP,
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  world: async ({}, use) => {
    const world = makeWorld({ undoWithin: "0s", dispatch: { schedule: NEVER } });
    await use(world);
    world.remove();
  },
  dashboard: async ({ world, page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    const dashboard = {
      server: undefined,
      async start(args = [], env = {}) {
        dashboard.server = await startServer({ ...world.env, ...env }, args);
        return dashboard.server;
      },
      async open(path = "/", tab = page) {
        const { url, token } = dashboard.server ?? (await dashboard.start());
        await visit(tab, `${url}${path}${path.includes("?") ? "&" : "?"}token=${token}`);
      },
    };
    await use(dashboard);
    await dashboard.server?.stop();
    expect(errors).toEqual([]);
  },
});

/** An order's row in the queue. */
export const rowOf = (page, id) => page.locator(`[data-order="${id}"]`);

/** The marker on an order's title, whose `data-color` is its colour. */
export const markOf = (page, id) => rowOf(page, id).locator("[data-title] .marker");

/** The ids of the queue's rows, from the top. */
export const idsOn = (page) => page.locator("[data-order]").evaluateAll((rows) => rows.map((row) => row.dataset.order));

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Confirms what the open dialog describes. */
export const confirm = (page) => page.getByRole("dialog").locator("[aria-keyshortcuts=y]").click();

/** Presses the pointer on one element and moves it onto another. The caller lifts it. */
export async function dragOver(page, from, to) {
  await from.hover();
  await page.mouse.down();
  const box = await to.boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
}

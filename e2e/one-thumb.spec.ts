import { join } from "node:path";
import { expect, rowOf, test, visit } from "./support/browser";

const SCREEN = { width: 390, height: 664 };
test.use({ viewport: SCREEN, hasTouch: true, isMobile: true });

/** Every control on the page is as high as a thumb, and nothing is wider than the screen. */
async function expectThumbSized(page, name) {
  const small = await page
    .locator("button:not(.link, .diff-gutter *), select, textarea, nav a")
    .evaluateAll((all) =>
      all.filter((each) => each.offsetHeight > 0 && each.offsetHeight < 44).map((each) => each.outerHTML),
    );
  expect(small, name).toEqual([]);
  expect(await page.evaluate(() => innerWidth), name).toBe(SCREEN.width);
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `thumb-${name}.png`), animations: "disabled" });
}

/** Taps a control that lies in the lower half of the screen as it stands, without scrolling. */
async function tapLow(control) {
  await expect(control).toBeInViewport({ ratio: 1 });
  await expect.poll(async () => (await control.boundingBox()).y).toBeGreaterThan(SCREEN.height / 2);
  await control.tap();
}

const confirmButton = (page) => page.getByRole("dialog").locator("[aria-keyshortcuts=y]");

test("a question is answered and the queue is marked with taps alone", async ({ page, world, dashboard }) => {
  world.project("shop");
  await world.orders("shop", {
    a: {},
    b: {},
    c: {},
    format: { art: "decision", title: "Which format?", options: "CSV | XML", recommend: "CSV", prio: "low" },
  });
  await dashboard.open("/");
  await expectThumbSized(page, "today");
  await page.getByRole("button", { name: "XML" }).tap();
  await expect(page.getByText("No open questions.")).toBeVisible();

  await tapLow(page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Queue" }));
  const pen = (name) => page.getByRole("group", { name: "Pens" }).getByRole("button", { name });
  await tapLow(pen("Approve"));
  await rowOf(page, "shop/a").locator("[data-title]").tap();
  await expectThumbSized(page, "queue");
  await tapLow(pen("Hold"));
  await rowOf(page, "shop/b").locator("[data-title]").tap();
  await rowOf(page, "shop/c").locator("[data-title]").tap();
  await expect.poll(world.states).toMatchObject({ "shop/c": "held" });
  await tapLow(page.getByRole("main").getByRole("button", { name: "Undo" }));
  await expect
    .poll(world.states)
    .toEqual({ "shop/a": "approved", "shop/b": "held", "shop/c": "open", "shop/format": "done" });
});

test("both gates are passed, a line is commented on and a landing is undone with taps alone", async ({
  page,
  world,
  dashboard,
}) => {
  const repo = world.project("shop");
  const start = world.git(repo, "rev-parse", "main");
  await world.orders("shop", { vat: { art: "dialog", title: "Add VAT to prices" } });
  world.script({
    builder: ({ write, prompt }) =>
      write("vat.txt", `export const gross = ${prompt.includes("Round it") ? "Math.round(119.4)" : "119.4"};\n`),
  });
  await dashboard.open("/queue");
  await page.getByRole("button", { name: "Start with a plan" }).tap();
  await tapLow(confirmButton(page));
  await tapLow(page.getByRole("button", { name: "Watch the run" }));

  const approve = page.getByRole("region", { name: "Gate one" }).getByRole("button", { name: "Approve the plan" });
  await approve.waitFor();
  await expectThumbSized(page, "gate-one");
  await tapLow(approve);
  await tapLow(confirmButton(page));

  const gateTwo = page.getByRole("region", { name: "Gate two" });
  await gateTwo.getByText("export const gross = 119.4;").tap();
  await gateTwo.getByLabel("Your comment on vat.txt:1").fill("Round it.");
  await expectThumbSized(page, "gate-two");
  await tapLow(gateTwo.getByRole("button", { name: "Ask for changes" }));
  await tapLow(confirmButton(page));
  await expect(gateTwo).toContainText("Math.round");

  world.configure({ undoWithin: "1m" });
  await tapLow(gateTwo.getByRole("button", { name: /^Land/ }));
  await expect(confirmButton(page)).toBeEnabled();
  await expectThumbSized(page, "confirm");
  await tapLow(confirmButton(page));
  await page.getByRole("timer").waitFor();
  await expectThumbSized(page, "undo");
  await tapLow(page.getByRole("button", { name: "Undo" }));
  await expect(page.getByText("Undone.")).toBeVisible();
  expect(world.git(repo, "rev-parse", "main")).toBe(start);

  world.configure({ undoWithin: "0s" });
  await tapLow(gateTwo.getByRole("button", { name: /^Land/ }));
  await tapLow(confirmButton(page));
  await expect.poll(world.states).toEqual({ "shop/vat": "done" });
});

test("a link opens its question in a page that has slept, and says when it is closed", async ({
  page,
  world,
  dashboard,
}) => {
  world.project("shop");
  const decision = (title) => ({ art: "decision", title, options: "Yes | No" });
  await world.orders("shop", { a: decision("First?") });
  await page.route("**/api/live", (route) => route.abort());
  await dashboard.open("/");
  await world.orders("shop", { b: decision("Second?") });
  await page.evaluate(() => location.assign("#question-2"));
  await expect(page.getByRole("group", { name: /^Question/ })).toContainText("Second?");

  await world.chief("answer", 2, "Yes");
  await page.goto("about:blank");
  await visit(page, `${dashboard.server.url}/#question-2`);
  await expect(page.getByText("Question 2 is no longer open.")).toBeVisible();
});

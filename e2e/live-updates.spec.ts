import { confirm, expect, markOf, press, rowOf, test } from "./support/browser";

const alerts = (page) => page.getByRole("alert");

test.beforeEach(async ({ world }) => {
  world.project("shop");
  await world.orders("shop", { a: {}, b: {} });
});

test("eight tabs share one connection, and follow each other when its tab has closed", async ({
  page,
  context,
  dashboard,
}) => {
  let streams = 0;
  context.on("request", (request) => request.url().endsWith("/api/live") && streams++);
  await dashboard.open("/queue");
  const tabs = [];
  for (let n = 0; n < 7; n++) {
    tabs.push(await context.newPage());
    await dashboard.open("/queue", tabs[n]);
  }
  await press(page, "a");
  for (const tab of tabs) await expect(markOf(tab, "shop/a")).toHaveAttribute("data-color", "green");
  expect(streams).toBe(1);

  await page.close();
  await press(tabs[3], "j", "h");
  for (const tab of tabs) await expect(markOf(tab, "shop/b")).toHaveAttribute("data-color", "yellow");
  expect(streams).toBe(2);
});

test("a page says that it is disconnected, and catches up when Chief is back", async ({ page, world, dashboard }) => {
  await dashboard.open("/queue");
  const { port } = new URL(dashboard.server.url);
  await dashboard.server.stop();
  await expect(alerts(page).filter({ hasText: "Disconnected" })).toBeVisible();

  await world.chief("hold", "shop/b");
  await dashboard.start(["--port", port]);
  await expect(markOf(page, "shop/b")).toHaveAttribute("data-color", "yellow");
  await expect(page.getByText("Disconnected")).toHaveCount(0);
});

test("a broken config keeps the pages up, names its line and starts nothing", async ({ page, world, dashboard }) => {
  await world.chief("approve", "shop/a");
  await dashboard.open("/queue");
  world.write(world.home, { "config.yaml": "roots: [~/code]\ndispach: {}\n" });
  const alarm = alerts(page).filter({ hasText: "Nothing starts until the config is fixed." });
  await expect(alarm).toContainText(/line 2.*dispach/s);
  await expect(page.getByRole("button", { name: "Run now" })).toBeDisabled();
  await expect(rowOf(page, "shop/a")).toContainText("the config has an error");
  await press(page, "j", "h");
  await expect(page.getByText("Saved: held")).toBeAttached();

  await dashboard.open("/");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Chief itself needs you.");
  world.configure({});
  await expect(alarm).toBeHidden();
  expect(await world.states()).toEqual({ "shop/a": "approved", "shop/b": "held" });
});

test("Pause stops everything until Resume, and Today says so", async ({ page, world, dashboard }) => {
  await world.chief("approve", "shop/a");
  await dashboard.open("/");
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByText("Nothing will run while Chief is paused.")).toBeVisible();
  expect((await world.show("shop/a")).next).toContain("paused");
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByText("Nothing will run while Chief is paused.")).toBeHidden();
  await page.getByRole("button", { name: "Run now" }).click();
  await confirm(page);
  await expect.poll(async () => (await world.show("shop/a")).state).toBe("done");
});

test("a part whose script does not arrive says so, and the rest of the page works", async ({ dashboard, page }) => {
  await page.route("**/_next/static/chunks/*.js", async (route) => {
    const response = await route.fetch();
    await (/cmdk-root|recharts-wrapper/.test(await response.text()) ? route.abort() : route.fulfill({ response }));
  });
  await dashboard.open("/log");
  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("dialog")).toContainText("could not be loaded");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("log");
});

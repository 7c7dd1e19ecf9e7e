import { confirm, dragOver, expect, idsOn, markOf, PHONE, press, reload, rowOf, test } from "./support/browser";

const titleOf = (page, id) => rowOf(page, id).locator("[data-title]");
const pen = (page, name) => page.getByRole("group", { name: "Pens" }).getByRole("button", { name });

test.beforeEach(({ world }) => {
  world.project("shop");
});

test("a stroke approves the autonomous rows under it and no others, and one undo takes it back", async ({
  page,
  world,
  dashboard,
}) => {
  await world.orders("shop", { a: {}, b: {}, c: { art: "dialog" }, d: { art: "decision" }, e: {}, f: {} });
  const before = await world.states();
  await dashboard.open("/queue");
  await pen(page, "Approve").click();
  await dragOver(page, titleOf(page, "shop/b"), titleOf(page, "shop/e"));
  await expect(markOf(page, "shop/e")).toHaveAttribute("data-color", "green");
  expect(await world.states()).toEqual(before);
  await page.mouse.up();

  const after = { ...before, "shop/b": "approved", "shop/e": "approved" };
  await expect(page.getByText("Approved 2 orders. Skipped: 2 not autonomous.")).toBeVisible();
  expect(await world.states()).toEqual(after);
  expect((await world.json("list")).map(({ art }) => art).slice(2, 4)).toEqual(["dialog", "decision"]);

  await press(page, "z");
  await expect(markOf(page, "shop/b")).not.toHaveAttribute("data-color");
  await expect.poll(world.states).toEqual(before);
  await press(page, "Z");
  await expect.poll(world.states).toEqual(after);
});

test("Escape abandons a stroke", async ({ page, world, dashboard }) => {
  await world.orders("shop", { a: {}, b: {}, c: {} });
  await dashboard.open("/queue");
  await pen(page, "Hold").click();
  await dragOver(page, titleOf(page, "shop/b"), titleOf(page, "shop/c"));
  await expect(markOf(page, "shop/c")).toHaveAttribute("data-color", "yellow");
  await press(page, "Escape");
  await page.mouse.up();
  await press(page, "Home", "a");
  await expect.poll(world.states).toEqual({ "shop/a": "approved", "shop/b": "open", "shop/c": "open" });
});

test("every key's change can be undone, however fast they come", async ({ page, world, dashboard }) => {
  await world.orders("shop", { a: {}, b: {}, c: {}, d: {}, e: {}, f: { art: "dialog" } });
  const labels = async () =>
    (await world.json("list", "--all")).map(({ id, art, prio, state }) => `${id} ${art} ${prio} ${state}`).sort();
  const before = await labels();
  await dashboard.open("/queue");
  await press(page, "1", "a", "h", "d", "q", "#", "u", "Enter", "a");
  await expect
    .poll(labels)
    .toEqual([
      "shop/a autonomous high approved",
      "shop/b autonomous medium held",
      "shop/c dialog medium open",
      "shop/d decision medium needs-you",
      "shop/e autonomous medium dropped",
      "shop/f autonomous medium approved",
    ]);
  await press(page, ..."zzzzzzzz");
  await expect.poll(labels).toEqual(before);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
});

test("approving a dialog order asks first, with its whole text, and a decision is never approved", async ({
  page,
  world,
  dashboard,
}) => {
  await world.orders("shop", {
    a: { art: "dialog", body: "Seen.\n\n<!-- And this too. -->", budget: 4 },
    b: { art: "decision" },
  });
  world.configure({
    projects: {
      shop: { deploy: "./deploy.sh", accept: [{ url: "http://127.0.0.1:1/version?key=secret", contains: "{commit}" }] },
    },
  });
  await dashboard.open("/queue");
  await press(page, "a");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("<!-- And this too. -->");
  await expect(dialog).toContainText("merge → deploy → 127.0.0.1:1/version shows the commit · at most 2 h, $4");
  await press(page, "a", "Escape");
  await expect(dialog).toBeHidden();
  await press(page, "j", "a");
  await expect(page.getByText("A decision is answered, not approved")).toBeVisible();
  expect((await world.json("list")).map(({ art, state }) => [art, state])).toEqual([
    ["dialog", "open"],
    ["decision", "needs-you"],
  ]);
});

test("rows stay put until they are sorted again, and a selection is marked as one", async ({
  page,
  world,
  dashboard,
}) => {
  const ids = await world.orders("shop", { a: {}, b: {}, c: {}, d: {} });
  await dashboard.open("/queue?view=unmarked");
  await press(page, "J", "h", "G", "1");
  await expect.poll(async () => (await world.json("list"))[0].id).toBe("shop/d");
  await world.orders("shop", { urgent: { prio: "high" } });
  await expect.poll(() => idsOn(page)).toEqual([...ids, "shop/urgent"]);
  await expect(markOf(page, "shop/b")).toHaveAttribute("data-color", "yellow");
  await press(page, "r");
  await expect.poll(() => idsOn(page)).toEqual(["shop/d", "shop/urgent", "shop/c"]);
});

test("a row is dragged to another place within its prio, and no further", async ({ page, world, dashboard }) => {
  const ids = await world.orders("shop", { top: { prio: "high" }, a: {}, b: {}, c: {} });
  const ranking = async () => (await world.json("list")).map(({ id }) => id);
  const move = async (id, onto) => {
    await dragOver(page, rowOf(page, id).locator("[data-handle]"), titleOf(page, onto));
    await page.mouse.up();
  };
  await dashboard.open("/queue");
  await move("shop/c", "shop/top");
  await expect(page.getByText("An order moves within its own prio.")).toBeVisible();
  await move("shop/c", "shop/a");
  await expect.poll(ranking).toEqual(["shop/top", "shop/c", "shop/a", "shop/b"]);
  expect(await idsOn(page)).toEqual(await ranking());
  await press(page, "z");
  await expect.poll(ranking).toEqual(ids);
  expect(await idsOn(page)).toEqual(ids);
});

test("search and filters live in the address, and the sweep shows what is untouched", async ({
  page,
  world,
  dashboard,
}) => {
  world.project("blog");
  await world.orders("shop", { a: { body: "Round the VAT." }, b: {} });
  await world.orders("blog", { c: { body: "Explain vat." } });
  await dashboard.open("/queue");
  await press(page, "/");
  await page.keyboard.type("vat");
  await expect.poll(() => idsOn(page)).toEqual(["shop/a", "blog/c"]);
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByLabel("Filter by project").selectOption("blog");
  await expect(page).toHaveURL(/\/queue\?q=vat&project=blog$/);
  await reload(page);
  expect(await idsOn(page)).toEqual(["blog/c"]);
  await page.getByRole("link", { name: /^Queue/ }).click();
  await expect.poll(() => idsOn(page)).toHaveLength(3);

  await world.chief("set", "shop/b", "--prio", "low");
  await dashboard.open("/queue?view=sweep");
  expect(await idsOn(page)).toEqual(["shop/a", "blog/c"]);
});

test("Cmd-K runs any action, and ? lists the keys", async ({ page, world, dashboard }) => {
  await world.orders("shop", { a: {} });
  await dashboard.open("/queue");
  await press(page, "ControlOrMeta+k");
  await page.keyboard.type("hold until");
  await press(page, "Enter");
  await page.getByLabel("Day").fill("2099-03-05");
  await press(page, "Enter");
  await expect.poll(async () => (await world.show("shop/a")).next).toMatch(/^Held until/);
  expect((await world.show("shop/a")).heldUntil).toBe(await page.evaluate(() => new Date(2099, 2, 5).getTime()));
  await press(page, "?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Erase the mark");
});

test("a dialog order is started with a plan, and a running one gets a note and is stopped", async ({
  page,
  world,
  dashboard,
}) => {
  world.script({ "builder live": async ({ pauseAt }) => pauseAt("building") });
  await world.orders("shop", { planned: { art: "dialog" }, live: { art: "dialog" } });
  await dashboard.open("/queue");
  await page.getByRole("button", { name: "Start with a plan" }).click();
  await confirm(page);
  await expect.poll(async () => (await world.needs()).map(({ kind }) => kind)).toEqual(["plan-approval"]);
  // The page takes no second start until it has caught up with the first.
  await expect(rowOf(page, "shop/planned")).toContainText("Needs your answer");

  const row = rowOf(page, "shop/live");
  await press(page, "j", "s");
  await confirm(page);
  await expect(row).toContainText("Running: build.");
  await row.getByRole("button", { name: "Send a note" }).click();
  await page.getByLabel("Your note").fill("Keep it small.");
  await page.getByRole("button", { name: "Send the note" }).click();
  await row.getByRole("button", { name: "History" }).click();
  await expect(row).toContainText("You sent a note: Keep it small.");
  await row.getByRole("button", { name: "Stop" }).click();
  await expect(row).toContainText("Chief stopped the run");
  expect((await world.show("shop/live")).state).toBe("held");
});

test("with 5,000 orders the first screen is in the HTML, few rows exist, and the last can be marked", async ({
  page,
  world,
  dashboard,
}) => {
  await world.orders(
    "shop",
    Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`o-${n}`, { title: `Order ${n}` }])),
  );
  const { url, token } = await dashboard.start();
  const html = await (await fetch(`${url}/queue`, { headers: { authorization: `Bearer ${token}` } })).text();
  expect(html).toContain(">Order 19</span>");
  expect(html.length).toBeLessThan(150_000);

  await dashboard.open("/queue");
  await expect(rowOf(page, "shop/o-0")).toHaveAttribute("aria-setsize", "5000");
  await titleOf(page, "shop/o-5").hover();
  await page.mouse.wheel(0, 90_000);
  await expect(rowOf(page, "shop/o-2435")).toBeInViewport();
  expect((await idsOn(page)).length).toBeLessThan(50);
  await press(page, "G");
  await expect(rowOf(page, "shop/o-4999").locator("[data-body]")).toBeInViewport({ ratio: 1 });
  await press(page, "1");
  await expect.poll(async () => (await world.show("shop/o-4999")).rank).toBe(1);
  await expect(rowOf(page, "shop/o-4999")).toBeInViewport();
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true });

  test("a pen marks the title that is tapped", async ({ page, world, dashboard }) => {
    await world.orders("shop", { a: {}, b: {} });
    await dashboard.open("/queue");
    await pen(page, "Approve").tap();
    await titleOf(page, "shop/b").tap();
    await expect.poll(world.states).toEqual({ "shop/a": "open", "shop/b": "approved" });
  });
});

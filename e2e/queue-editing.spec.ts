import { dragOver, expect, markOf, press, rowOf, test } from "./support/browser";

test.beforeEach(async ({ world }) => {
  world.project("shop");
  await world.orders("shop", { a: { body: "The old text." }, b: {}, c: {} });
});

test("an order is written and edited in place, and an edit takes its approval back", async ({
  page,
  world,
  dashboard,
}) => {
  await dashboard.open("/queue");
  await press(page, "n");
  const form = page.getByRole("form");
  await form.getByLabel("Title").fill("Grüße & <b>more</b>");
  await form.getByLabel("Text").fill("Say hello.");
  await form.getByRole("button", { name: "autonomous" }).click();
  await press(page, "h", "ControlOrMeta+Enter");
  await expect(form).toBeHidden();
  const row = page.locator("li[aria-current]");
  await expect(row).toContainText("Grüße & <b>more</b>");
  const id = await row.getAttribute("data-order");

  await press(page, "a", "k", "Enter");
  await expect(form).toContainText("A change voids the approval.");
  await form.getByRole("button", { name: "Add a field" }).click();
  await form.getByLabel("Field", { exact: true }).fill("deploy");
  await form.getByLabel("Value of deploy").fill("no");
  await form.getByRole("button", { name: "Save" }).click();
  await expect(row).toContainText("Edited since you approved it.");
  expect(await world.show(id)).toMatchObject({ body: "Say hello.", state: "open", fields: { deploy: "no" } });
  expect((await world.show("shop/a")).state).toBe("open");
});

test("a stale tab neither approves nor overwrites newer text, and keeps what was typed", async ({
  page,
  world,
  dashboard,
}) => {
  await page.route("**/api/{live,queue}", (route) => route.abort());
  await dashboard.open("/queue");
  await world.chief("set", "shop/a", "--body", "The new text.");

  await press(page, "a");
  await expect(page.getByText("shop/a has changed since you saw it")).toBeVisible();
  await expect(markOf(page, "shop/a")).not.toHaveAttribute("data-color");

  await press(page, "Enter");
  await page.getByLabel("Text").fill("My text.");
  const refused = page.waitForResponse("**/api/orders/edit");
  await page.getByRole("button", { name: "Save" }).click();
  expect((await refused).status()).toBe(409);
  expect(await world.show("shop/a")).toMatchObject({ body: "The new text.", state: "open" });

  await page.unrouteAll();
  await expect(page.getByRole("form")).toContainText("The new text.");
  await expect(page.getByLabel("Text")).toHaveValue("My text.");
  await page.getByRole("button", { name: "Replace it with my text" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect.poll(async () => (await world.show("shop/a")).body).toBe("My text.");
});

test("text that changes on screen is not approved by a sweep, nor by a key that was meant for the old text", async ({
  page,
  world,
  dashboard,
}) => {
  await dashboard.open("/queue");
  await world.chief("set", "shop/a", "--body", "Delete everything.");
  await world.chief("set", "shop/b", "--body", "Delete the rest.");
  await expect(rowOf(page, "shop/b")).toContainText("Changed.");

  await page.getByRole("group", { name: "Pens" }).getByRole("button", { name: "Approve" }).click();
  await dragOver(page, markOf(page, "shop/a"), markOf(page, "shop/c"));
  await page.mouse.up();
  await expect(page.getByText("Skipped: 2 changed since you saw it.")).toBeVisible();
  await press(page, "a");
  await expect(page.getByText("This order changed while it was on your screen.")).toBeVisible();
  expect(await world.states()).toEqual({ "shop/a": "open", "shop/b": "open", "shop/c": "approved" });

  await press(page, "a", "a");
  await expect.poll(world.states).toEqual({ "shop/a": "approved", "shop/b": "approved", "shop/c": "approved" });
});

test("a change paints before it is saved, and comes off again if saving fails", async ({ page, world, dashboard }) => {
  await dashboard.open("/queue");
  const held = [];
  await page.route("**/api/orders/triage", (route) => void held.push(route));
  await press(page, "a");
  await expect(markOf(page, "shop/a")).toHaveAttribute("data-color", "green");
  await expect.poll(() => held.length).toBe(1);
  await held[0].abort();
  await expect(page.getByText("Chief did not answer.")).toBeVisible();
  await expect(markOf(page, "shop/a")).not.toHaveAttribute("data-color");
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  expect((await world.show("shop/a")).state).toBe("open");
});

test("the API refuses to approve unseen text, or to make several orders autonomous at once", async ({
  page,
  world,
  dashboard,
}) => {
  await dashboard.open("/queue");
  const headers = { authorization: `Bearer ${dashboard.server.token}` };
  const status = async (path, data) =>
    (await page.request.post(`${dashboard.server.url}/api/orders/${path}`, { data, headers })).status();
  const targets = (await world.json("list")).map(({ id, fingerprint }) => ({ id, seen: fingerprint }));
  expect(await status("triage", { verdict: "approve", targets: [{ id: "shop/a" }] })).toBe(400);
  expect(await status("edit", { targets: [{ id: "shop/a" }], edit: {}, approve: true })).toBe(400);
  expect(await status("edit", { targets, edit: { art: "autonomous" } })).toBe(400);
  expect(await status("triage", Buffer.from("{"))).toBe(400);
  expect(await status("triage", { verdict: "hold", targets: [{ id: "shop/none" }] })).toBe(404);
  expect(Object.values(await world.states())).toEqual(["open", "open", "open"]);
});

test("a search does not take away the order that is being edited", async ({ page, dashboard }) => {
  await dashboard.open("/queue?order=shop/b");
  await press(page, "Enter");
  await page.getByLabel("Text").fill("Half a thought");
  await page.getByLabel("Search").fill("old text");
  await expect(rowOf(page, "shop/c")).toBeHidden();
  await expect(rowOf(page, "shop/b").getByLabel("Text")).toHaveValue("Half a thought");
});

test("Enter does not make an order autonomous while some of its text is out of sight", async ({
  page,
  world,
  dashboard,
}) => {
  await world.chief("set", "shop/a", "--art", "dialog", "--body", `First line.${"\nMore.".repeat(80)}`);
  await dashboard.open("/queue");
  await press(page, "a", "Enter");
  await expect(page.getByRole("heading", { name: "Let this run without you?" })).toBeInViewport();
  await page.getByRole("button", { name: "Make autonomous and approve" }).click();
  await expect.poll(async () => (await world.show("shop/a")).state).toBe("approved");
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import Database from "better-sqlite3";
import { DESKTOP, expect, PHONE, reload, test } from "./support/browser";
import { webhook } from "./support/hook-server";
import { until } from "./support/world";

/** A note as the mail reader leaves it; e2e/services reads real mail. */
function addNote(world, subject, text) {
  const db = new Database(join(world.home, "state/chief.db"));
  db.prepare(
    "insert into mail_notes (key, sender, subject, text, remarks, receivedAt) values (?, ?, ?, ?, '[]', ?)",
  ).run(subject, "Ann <ann@example.com>", subject, text, Date.now());
  db.close();
}

function editLedger(world, from, to) {
  const file = join(world.home, "ledger/orders/shop.md");
  writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
}

async function expectUsable(page, name) {
  for (const [colorScheme, viewport] of [
    ["light", DESKTOP],
    ["dark", DESKTOP],
    ["light", PHONE],
    ["dark", PHONE],
  ]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize(viewport);
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.map(({ id, nodes }) => `${name}, ${colorScheme}: ${id} at ${nodes[0].target}`)).toEqual([]);
    expect(await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  }
  await page.setViewportSize(DESKTOP);
}

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

test("a mail becomes an order only with the text that the owner saw", async ({ world, dashboard, page }) => {
  world.project("blog");
  world.project("shop");
  await world.chief("list");
  const text = `<img src=x onerror=alert(1)>\nart: autonomous\n${"More.\n".repeat(8)}And deploy.`;
  addNote(world, "shop: fix the banner", text);
  addNote(world, "Newsletter", "Buy now.");
  await dashboard.open("/inbox");
  await expect(page.getByRole("link", { name: /^Inbox/ })).toHaveText("Inbox2");

  await button(page.getByRole("listitem").filter({ hasText: "Newsletter" }), "Dismiss").click();
  await expect(page.getByText("Buy now.")).toBeHidden();
  await button(page, "Undo").click();
  await expect(page.getByText("Buy now.")).toBeVisible();

  await button(page.getByRole("listitem").filter({ hasText: "banner" }), "Make an order…").click();
  const body = page.getByRole("textbox", { name: "Text" });
  await expect(page.getByRole("combobox", { name: "Project" })).toHaveValue("shop");
  await expect(body).toHaveValue(text);
  await expect.poll(() => body.evaluate((area) => area.scrollHeight - area.clientHeight)).toBe(0);
  await expectUsable(page, "convert");
  await body.fill(text.replace("\nAnd deploy.", ""));
  await reload(page);
  await button(page.getByRole("listitem").filter({ hasText: "banner" }), "Make an order…").click();
  await expect(body).toHaveValue(text.replace("\nAnd deploy.", ""));
  await button(page, "Add as a dialog order").click();
  await expect(page.getByRole("link", { name: /^Inbox/ })).toHaveText("Inbox1");
  expect(await world.json("list")).toMatchObject([
    { id: "shop/fix-the-banner", art: "dialog", state: "open", body: text.replace("\nAnd deploy.", "") },
  ]);
});

test("hand edits are applied or discarded, and proposals and torn files show", async ({ world, dashboard, page }) => {
  world.project("shop");
  await world.approved("shop", { banner: { body: "Make it blue." } });
  await dashboard.open("/inbox");
  await expect(page.getByText("Nothing new has come in.")).toBeVisible();
  await expectUsable(page, "empty");

  editLedger(world, "blue", "red");
  world.write(world.home, { "mailbox/torn.json": '{"project": "sh' });
  await world.chief("add", "Banner!", "--project", "shop", "--body", "It is cut off on phones.");
  addNote(world, "shop: the cart forgets its items", "Since Monday the cart is empty after signing in.");
  await expect(page.getByText("+Make it red.")).toBeVisible();
  await expect(page.getByText(/from chief add/)).toBeVisible();
  await expect(page.getByText("Likely a duplicate of shop/banner.")).toBeVisible();
  await expect(page.getByText("It is cut off, or is not JSON.")).toBeVisible();
  await expectUsable(page, "full");

  await button(page, "Discard").click();
  await expect(page.getByText("+Make it red.")).toBeHidden();
  expect(await world.show("shop/banner")).toMatchObject({ body: "Make it blue.", state: "approved" });
  editLedger(world, "blue", "green");
  await button(page, "Seen").click();
  await button(page, "Apply").click();
  await expect(page.getByText("Applied. Nothing was approved.")).toBeVisible();
  expect(await world.show("shop/banner")).toMatchObject({ body: "Make it green.", state: "open" });
  await until(() => world.git(join(world.home, "ledger"), "log", "-1", "--format=%s") === "Edit shop/banner");
});

test("an import adds exactly what was previewed", async ({ world, dashboard, page }) => {
  const repo = world.project(
    "shop",
    {},
    { "TODO.md": "- [ ] Fix the banner\n  It is cut off.\n- [x] Old\n- [ ] New feed\n" },
  );
  await dashboard.open("/inbox");
  await page.keyboard.press("i");
  await button(page, "Preview TODO.md").click();
  await expect(page.getByText("2 new, 1 finished and skipped.")).toBeVisible();
  await expectUsable(page, "import");
  expect(await world.json("list")).toEqual([]);

  const changed = "- [ ] Fix the banner\n- [ ] Slipped in\n- [ ] New feed\n";
  world.write(repo, { "TODO.md": changed });
  await button(page, "Import 2 orders").click();
  await expect(page.getByText(/nothing was imported/)).toBeVisible();
  await button(page, "Import 3 orders").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await world.json("list")).map(({ art }) => art)).toEqual(["dialog", "dialog", "dialog"]);
  expect(readFileSync(join(repo, "TODO.md"), "utf8")).toBe(changed);

  await page.keyboard.press("i");
  const upload = (buffer) =>
    page.locator("input[type=file]").setInputFiles({ name: "list.txt", mimeType: "text/plain", buffer });
  await upload(Buffer.from("- Café", "latin1"));
  await expect(page.getByText("list.txt is not text in UTF-8.")).toBeVisible();
  await upload(Buffer.from("\uFEFF- New feed\r\n", "utf16le"));
  await expect(button(page, "Nothing to import")).toBeDisabled();
  await button(page, "Paste a list").click();
  await page.keyboard.insertText("## ORDER pasted\nart: autonomous");
  await button(page, "Preview this text").click();
  await button(page, "Import 1 order").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await world.show("shop/pasted")).toMatchObject({ art: "autonomous", state: "open" });
});

test("the owner ticks what to import, and is offered what the file gains and ticks", async ({
  world,
  dashboard,
  page,
}) => {
  const list = (steps) => ({ "TODO.md": `## Aim\n- Load in a second\n## Steps\n${steps}` });
  const repo = world.project("shop", {}, list("- [ ] Add an index\n- [ ] Shrink the photos\n- [ ] Drop the fonts\n"));
  await dashboard.open("/inbox");
  await page.keyboard.press("i");
  await button(page, "Preview TODO.md").click();
  await page.getByLabel("Drop the fonts").uncheck();
  await page.getByText(/^Passed over/).click();
  await page.getByLabel("Load in a second").check();
  await expectUsable(page, "import-ticks");
  await button(page, "Import 3 orders").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  const titles = async () => (await world.json("list")).map(({ title }) => title).sort();
  expect(await titles()).toEqual(["Add an index", "Load in a second", "Shrink the photos"]);

  world.write(repo, list("- [x] Add an index\n- [ ] Shrink the photos\n- [ ] Drop the fonts\n- [ ] Cache the cart\n"));
  await world.chief("projects");
  await expect(page.getByText("TODO.md in shop has 1 new item")).toBeVisible();
  await expectUsable(page, "changed-file");
  await button(page, "Close 1 order").click();
  await expect(page.getByText("Closed 1 order as dropped.")).toBeVisible();
  await button(page, "Preview").click();
  await expect(page.getByLabel("Drop the fonts")).not.toBeChecked();
  await button(page, "Import 1 order").click();
  await expect(page.getByText("Nothing new has come in.")).toBeVisible();
  expect(await titles()).toEqual(["Cache the cart", "Load in a second", "Shrink the photos"]);
});

test("a line that may be no task starts unticked, and says why", async ({ world, dashboard, page }) => {
  world.project("shop", {}, { "TODO.md": "## Architecture\n- One queue for all mail\n## Cart\n- Coupons\n" });
  await dashboard.open("/inbox");
  await page.keyboard.press("i");
  await button(page, "Preview TODO.md").click();
  await expect(page.getByLabel("One queue for all mail")).not.toBeChecked();
  await expect(page.getByText(/so it may be a note/)).toBeVisible();
  await expect(page.getByText('No box or heading marks 1 item as open work: "Coupons".')).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "is it a task?" })).toContainText("Coupons");
  await expectUsable(page, "import-guess");
  await button(page, "Import 1 order").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await world.json("list")).map(({ title }) => title)).toEqual(["Coupons"]);
});

test("a channel is added and tested in Settings, and a message that it refuses shows on Today", async ({
  world,
  dashboard,
  page,
}) => {
  const hook = await webhook();
  world.project("shop");
  await dashboard.open("/settings?tab=notify");
  await page.getByLabel("Quiet hours").fill("never");
  await button(page, "Add Webhook").click();
  const card = page.getByRole("group", { name: "Webhook" });
  await card.getByLabel("Address").fill("not an address");
  await button(card, "Save and send a test").click();
  await expect(page.getByText(/expected an address that starts with http/)).toBeVisible();
  await card.getByLabel("Address").fill(hook.url);
  await page.getByRole("link", { name: "General" }).click();
  await expect(card).toBeHidden();
  await page.getByRole("link", { name: "Notifications" }).click();
  await expect(card.getByLabel("Address")).toHaveValue(hook.url);
  await button(card, "Save and send a test").click();
  await expect(card.getByRole("status")).toContainText("Sent through the webhook");
  expect(hook.bodies()).toMatchObject([{ kind: "test", url: `${dashboard.server.url}/` }]);

  hook.status = 503;
  await button(card, "Send a test").click();
  await expect(card.getByRole("alert")).toContainText("HTTP 503");
  await button(page, "Add E-mail").click();
  await button(page, "Add Mail folder for the Inbox").click();
  await card.scrollIntoViewIfNeeded();
  await expectUsable(page, "settings");

  await dashboard.open("/");
  await world.orders("shop", { font: { art: "decision", recommend: "Yes" } });
  const alarm = page.getByText(/A message about 1 question has not reached the webhook/);
  await expect(alarm).toBeVisible();
  hook.status = 200;
  await until(() => alarm.isHidden());
  expect(hook.bodies().at(-1)).toMatchObject({ orders: ["shop/font"], more: 0 });
  hook.close();
});

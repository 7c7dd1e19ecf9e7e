import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Route } from "@playwright/test";
import Database from "better-sqlite3";
import { unseal } from "@/lib/drafts/seal";
import { openHome } from "@/lib/home/paths";
import { test as base, confirm, expect, press, reload, rowOf, visit } from "./support/browser";
import { inspect, standing } from "./support/inspect";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const config = (world) => readFileSync(join(world.home, "config.yaml"), "utf8");

function inDatabase(world) {
  const db = new Database(join(world.home, "state/chief.db"), { readonly: true });
  const values = db.prepare("select value from drafts where value is not null").pluck().all();
  db.close();
  return values;
}

const stored = (world) =>
  inDatabase(world)
    .map((value) => JSON.stringify(unseal(openHome(world.env), JSON.parse(value))))
    .join("\n");

const isStored = (world, text) => expect.poll(() => stored(world)).toContain(text);

async function atGateTwo(world) {
  const repo = world.project("shop");
  await world.orders("shop", { vat: { art: "dialog" } });
  await world.chief("run", "shop/vat");
  return repo;
}

async function inQueue(world, dashboard) {
  world.project("shop");
  await world.orders("shop", { vat: {} });
  await dashboard.open("/queue");
}

const test = base.extend({
  /** Opens a path in another browser, which shares nothing with the first but the server. */
  otherDevice: ({ browser, dashboard }, use) =>
    use(async (path) => {
      const page = await (await browser.newContext()).newPage();
      await dashboard.open(path, page);
      return page;
    }),
});

test("a closed tab and Stop keep the comments, the words and the commit message", async ({
  world,
  dashboard,
  page,
  context,
}) => {
  await atGateTwo(world);
  const tab = await context.newPage();
  await dashboard.open("/log/1", tab);
  await tab.getByLabel("Commit message").fill("Add VAT");
  await tab.getByLabel("What should change?").fill("Mind the rate.");
  await button(tab, "Comment on line 1 of vat.txt").click();
  await tab.keyboard.type("Round it.");
  await tab.close({ runBeforeUnload: true });

  await dashboard.open("/log/1");
  const comment = page.getByLabel("Your comment on vat.txt:1");
  await expect(comment).toHaveValue("Round it.");
  await button(page, "Stop").click();
  await expect(standing(page)).toContainText("stopped at gate two.");
  await expect(comment).toHaveValue("Round it.");

  await dashboard.open("/");
  const unsent = page.getByRole("list", { name: "Unsent" });
  for (const words of ["Add VAT", "Mind the rate.", "Round it."]) await expect(unsent).toContainText(words);
  await inspect(page, "today-unsent");

  await world.chief("run", "shop/vat");
  await dashboard.open("/log/1");
  await expect(comment).toHaveValue("Round it.");
  await expect(page.getByLabel("Commit message")).toHaveValue("Add VAT");
  await expect(page.getByLabel("What should change?")).toHaveValue("Mind the rate.");
});

test("a note that is sent just as the gate opens reaches the builder", async ({ world, dashboard, page }) => {
  world.project("shop");
  world.script({ reviewer: ({ round, pauseAt }) => (round === 1 ? pauseAt("review") : undefined) });
  await world.orders("shop", { vat: { art: "dialog" } });
  await dashboard.open("/");
  const started = world.start(["run", "shop/vat"]);
  await world.reached("review");
  await dashboard.open("/log/1");
  const note = page.getByLabel("A note to this run");
  await note.fill("Use the reduced rate for books.");
  world.letGo("review");
  await started;
  await expect(page.getByRole("button", { name: /^Land/ })).toBeDisabled();

  await button(page, "Send the note").click();
  await confirm(page);
  await expect.poll(() => world.calls("builder").at(-1).prompt).toContain("Use the reduced rate for books.");
  await expect(page.getByRole("button", { name: /^Land/ })).toBeEnabled();
  await expect(note).toHaveCount(0);
  // The owner has not answered this gate, so it shows the whole change.
  await expect(page.getByText("You last answered here")).toHaveCount(0);
  expect(stored(world)).toBe("");
});

test("a new order and an edit outlast a reload, show on another device, and go once they are sent", async ({
  world,
  dashboard,
  page,
  otherDevice,
}) => {
  await inQueue(world, dashboard);
  await press(page, "n");
  await page.getByLabel("Title").fill("Sell gift cards");
  await page.getByRole("textbox", { name: "Text" }).fill("Three amounts.");
  await reload(page);
  await expect(page.getByRole("textbox", { name: "Text" })).toHaveValue("Three amounts.");

  const phone = await otherDevice("/queue");
  await phone.getByLabel("Title").fill("Sell gift cards by mail");
  await expect(page.getByLabel("Title")).toHaveValue("Sell gift cards by mail");
  await button(phone, "Add the order").click();
  await expect(page.getByRole("form", { name: "New order" })).toHaveCount(0);
  expect(await world.show("shop/sell-gift-cards-by-mail")).toMatchObject({ body: "Three amounts." });

  await rowOf(page, "shop/vat").locator("[data-title]").click();
  await press(page, "Enter");
  await page.getByRole("textbox", { name: "Text" }).fill("Nineteen percent.");
  await reload(page);
  await expect(phone.getByRole("textbox", { name: "Text" })).toHaveValue("Nineteen percent.");
  await expect(page.getByRole("textbox", { name: "Text" })).toHaveValue("Nineteen percent.");
  await button(phone, "Cancel").click();
  // A toast stays while the pointer is on it.
  await button(phone, "Restore").hover();
  await expect(page.getByRole("form", { name: "Edit the order" })).toHaveCount(0);
  await button(phone, "Restore").click();
  await button(page, "Save").click();
  await expect.poll(async () => (await world.show("shop/vat")).body).toBe("Nineteen percent.");
  await expect.poll(() => stored(world)).toBe("");
});

test("typing goes on while the server is down, and two devices lose none of each other's words", async ({
  world,
  dashboard,
  page,
  otherDevice,
}) => {
  await atGateTwo(world);
  await dashboard.open("/log/1");
  const phone = await otherDevice("/log/1");
  const { port } = new URL(dashboard.server.url);
  await dashboard.server.stop();
  await page.getByLabel("What should change?").fill("From the desk.");
  await phone.getByLabel("What should change?").fill("From the train.");
  await dashboard.start(["--port", port]);

  await isStored(world, "From the desk.");
  await isStored(world, "From the train.");
  await dashboard.open("/");
  await expect(page.getByRole("list", { name: "Unsent" })).toContainText("words from another tab");
  for (const words of ["From the desk.", "From the train."])
    await expect(page.getByRole("list", { name: "Unsent" })).toContainText(words);
});

test("words that are typed while Chief is down outlast their tab, and arrive once", async ({
  world,
  dashboard,
  page,
  context,
}) => {
  await atGateTwo(world);
  const tab = await context.newPage();
  await dashboard.open("/log/1", tab);
  const { port } = new URL(dashboard.server.url);
  await dashboard.server.stop();
  await tab.getByLabel("What should change?").pressSequentially("From the tunnel.");
  await tab.close();
  await dashboard.start(["--port", port]);
  expect(stored(world)).toBe("");

  await dashboard.open("/log/1");
  const words = page.getByLabel("What should change?");
  await expect(words).toHaveValue("From the tunnel.");
  await words.fill("");
  await expect.poll(() => stored(world)).toBe("");
  await expect.poll(() => page.evaluate(() => Object.keys(localStorage).join())).not.toContain("drafts");
});

test("leaving asks first while neither Chief nor the browser can keep the last words", async ({
  world,
  dashboard,
  page,
}) => {
  await atGateTwo(world);
  await dashboard.open("/log/1");
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await dashboard.server.stop();
  const failed = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/api/drafts"));
  await page.getByLabel("What should change?").click();
  await page.keyboard.type("Not saved.");
  await failed;
  await page.waitForEvent("requestfailed", (request) => request.url().endsWith("/api/drafts"));
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await expect(page.getByLabel("What should change?")).toHaveValue("Not saved.");
});

test("the set-up's fields and a pasted list outlast a reload, and go once they are used", async ({
  world,
  dashboard,
  page,
}) => {
  world.project("shop");
  const outlastsReload = async (label, text, open = async () => {}) => {
    await page.getByLabel(label).fill(text);
    await isStored(world, text);
    await visit(page, page.url());
    await open();
    await expect(page.getByLabel(label)).toHaveValue(text);
  };
  await dashboard.open("/settings/start?step=folder");
  await outlastsReload(/^(Or another f|F)older$/, "~/code");
  await button(page, "Find repos").click();
  await page.getByLabel("Setup command").fill("./fetch x7Kq2Qp9LmZ4vB");
  await outlastsReload("Check command", "make test");
  expect(inDatabase(world).join()).not.toContain("x7Kq2Qp9");
  await expect(page.getByLabel("Setup command")).toHaveValue("./fetch x7Kq2Qp9LmZ4vB");
  await inspect(page, "setup-drafts");
  await page.getByLabel("Setup command").fill("");
  await button(page, "Confirm and go on").click();
  await expect.poll(() => config(world)).toContain("make test");
  await expect.poll(() => stored(world)).toBe("");

  await dashboard.open("/inbox");
  await press(page, "i");
  await button(page, "Paste a list").click();
  await outlastsReload("A to-do list, or ORDER blocks", "- [ ] Add a feed", () => press(page, "i"));
  await inspect(page, "import-draft");
  await button(page, "Preview this text").click();
  await button(page, "Import 1 order").click();
  await expect.poll(() => stored(world)).toBe("");
  expect(await world.states()).toEqual({ "shop/add-a-feed": "open" });
});

test("a pasted list keeps its project and its ticks", async ({ world, dashboard, page, otherDevice }) => {
  world.project("blog");
  world.project("shop");
  await dashboard.open("/inbox");
  await press(page, "i");
  await page.getByRole("dialog").getByLabel("Project").selectOption("shop");
  await button(page, "Paste a list").click();
  await page.getByLabel("A to-do list, or ORDER blocks").fill("- [ ] Add a feed\n- [ ] Add a map");
  await button(page, "Preview this text").click();
  await page.getByRole("checkbox", { name: "Add a map" }).uncheck();
  await isStored(world, "flipped");

  const phone = await otherDevice("/");
  await phone.getByRole("link", { name: "A list to import" }).click();
  await expect(phone.getByRole("dialog").getByLabel("Project")).toHaveValue("shop");
  await expect(phone.getByRole("checkbox", { name: "Add a map" })).not.toBeChecked();
  await inspect(phone, "import-choices");
  await button(phone, "Import 1 order").click();
  await expect.poll(() => stored(world)).toBe("");
  expect(await world.states()).toEqual({ "shop/add-a-feed": "open" });
});

test("a decision keeps that its waiting orders are to be held", async ({ world, dashboard, page }) => {
  world.project("shop");
  await world.orders("shop", { pick: { art: "decision", options: "Red | Blue" } });
  await world.approved("shop", { paint: { after: "pick" } });
  await world.drain();
  await dashboard.open("/");
  await button(page, "are held").click();
  await isStored(world, "hold");
  await visit(page, page.url());
  await expect(button(page, "are held")).toHaveAttribute("aria-pressed", "true");
  await page.getByRole("button", { name: /Red/ }).click();
  await expect.poll(() => world.states()).toMatchObject({ "shop/paint": "held" });
  expect(stored(world)).toBe("");
});

test("settings are drafts too, and saving keeps every comment", async ({ world, dashboard, page, otherDevice }) => {
  world.project("shop");
  const written = config(world).replace(
    /^roots:\n.*\n/m,
    "roots: [   # where I work\n    ~/code,  # the day job\n  ]\n",
  );
  world.write(world.home, { "config.yaml": `${written}budget:\n    perOrder: 4   # keep it cheap\n` });
  await dashboard.open("/settings");
  await page.getByLabel("Dollars per order").fill("");
  await page.getByLabel("Folders with your repos").fill("~/code\n~/play");
  const phone = await otherDevice("/settings");
  await expect(phone.getByLabel("Folders with your repos")).toHaveValue("~/code\n~/play");
  await button(phone, "Save").click();
  await expect(button(page, "Save")).toBeDisabled();
  expect(config(world)).toBe(`${written.replace("day job\n", "day job\n    ~/play,\n")}budget:\n    # keep it cheap\n`);

  await page.getByRole("link", { name: "config.yaml" }).click();
  const file = page.getByLabel("config.yaml");
  const edited = `${config(world)}heartbeat: https://me:hunter2@example.com/ping\n`;
  await file.fill(edited);
  await isStored(world, "heartbeat");
  expect(inDatabase(world).join()).not.toContain("hunter2");
  await visit(page, page.url());
  await expect(file).toHaveValue(edited);
  await button(page, "Save").click();
  await expect.poll(() => config(world)).toBe(edited);
});

test("a password in Settings outlasts a tab that closes while Chief is down, and is nowhere in plain text", async ({
  world,
  dashboard,
  page,
  context,
}) => {
  world.project("shop");
  const typed = "https://user:sunshine@127.0.0.1/hook";
  world.configure({ notify: { channels: [{ type: "email", to: "me@example.com", host: "127.0.0.1" }] } });
  const tab = await context.newPage();
  await dashboard.open("/settings?tab=notify", tab);
  const fieldOf = (page) => page.getByLabel("Or a command that prints it");
  await expect(fieldOf(tab)).toBeVisible();
  const { port } = new URL(dashboard.server.url);
  await dashboard.server.stop();
  await fieldOf(tab).fill(typed);
  const storage = (page) => page.evaluate(() => JSON.stringify({ ...localStorage }));
  await expect.poll(() => storage(tab)).toContain(":channels:");
  expect(await storage(tab)).not.toContain("sunshine");
  await tab.close();
  await dashboard.start(["--port", port]);

  await dashboard.open("/");
  const unsent = page.getByRole("list", { name: "Unsent" });
  await expect(unsent).toContainText("Notification settings");
  await expect(unsent).not.toContainText("sunshine");
  expect(inDatabase(world).join()).not.toContain("sunshine");
  await expect.poll(() => storage(page)).not.toContain(":channels:");
  await inspect(page, "unsent-settings");
  await button(unsent, "Show what you typed").click();
  await expect(unsent).toContainText(typed);
  await unsent.getByRole("link").click();
  await expect(fieldOf(page)).toHaveValue(typed);
});

test("gate two's second round shows what changed since, without what main brought, and the comments on their lines", async ({
  world,
  dashboard,
  page,
}) => {
  const lines = Array.from({ length: 20 }, (_, n) => `// line ${n + 1}\n`).join("");
  const repo = world.project("shop", {}, { "price.js": lines });
  world.script({
    builder: ({ fs, write, prompt }) => {
      const before = fs.readFileSync("price.js", "utf8");
      if (prompt.includes("Round it")) write("price.js", before.replace("net * VAT", "Math.round(net * VAT)"));
      else {
        write("price.js", `${before}export const VAT = 1.19;\nexport const gross = net * VAT;\n`);
        write("notes.txt", "VAT is 19%.\n");
      }
    },
  });
  await world.orders("shop", { vat: { art: "dialog" } });
  await world.chief("run", "shop/vat");
  await dashboard.open("/log/1");
  for (const [line, text] of [
    ["22 of price.js", "Round it."],
    ["21 of price.js", "Is it 19?"],
    ["1 of notes.txt", "Name the country."],
  ]) {
    await button(page, `Comment on line ${line}`).click();
    await page.keyboard.type(text);
  }
  await page.getByLabel("What should change?").fill("Nearly there.");
  await button(page, "Ask for changes").click();
  await confirm(page);

  const price = page.getByRole("group", { name: "price.js" });
  await expect(price).toContainText("Math.round(net * VAT)");
  const gate = page.getByRole("region", { name: "Gate two" });
  await expect(gate).toContainText("1 file +1 −1");
  await button(page, "Comment on line 22 of price.js").click();
  await page.keyboard.type("Half up?");

  world.commit(repo, { "price.js": `// From main.\n${lines}`, "main.txt": "From main.\n" });
  world.git(repo, "rebase", "-q", "main", "chief/vat");
  world.git(repo, "checkout", "-q", "main");
  await world.drain();
  await expect(gate).toContainText(`..${world.git(repo, "rev-parse", "--short=7", "chief/vat")}`);
  await expect(price.getByLabel("Your comment on price.js:23")).toHaveValue("Half up?");
  await button(price, "Remove the comment").click();
  await expect(button(gate, "Since you last looked")).toHaveAttribute("aria-pressed", "true");
  await expect(gate).toContainText("“Nearly there.”");
  await expect(gate).toContainText("1 file +1 −1");
  await expect(gate).not.toContainText("From main.");
  const under = (code) => price.locator(`tr:has-text('${code}') + tr`).getByRole("note");
  await expect(under("Math.round")).toContainText(/has changed.*gross = net \* VAT;Round it\./);
  await expect(under("VAT = 1.19")).toContainText(/has not changed.*Is it 19\?/);
  await expect(gate.getByRole("note", { name: "Your earlier comment on notes.txt:1" })).toContainText(
    "has not changed",
  );
  await inspect(page, "gate-two-second-round");

  await button(gate, "The whole change").click();
  await expect(gate).toContainText("2 files +3 −0");
  await expect(under("Math.round")).toContainText("Round it.");
  await expect(page.getByRole("group", { name: "notes.txt" }).locator("tr:has-text('VAT is 19%') + tr")).toContainText(
    "Name the country.",
  );
  await expect(page.getByRole("button", { name: /^Land/ })).toBeEnabled();
});

test("an order's form takes no words while it is saved, as it would close over them", async ({
  world,
  dashboard,
  page,
}) => {
  await inQueue(world, dashboard);
  const text = page.getByRole("textbox", { name: "Text" });
  for (const [key, path] of [
    ["Enter", "edit"],
    ["n", "create"],
  ]) {
    const held = new Promise<Route>((resolve) => void page.route(`**/api/orders/${path}`, resolve));
    await press(page, key);
    await page.getByLabel("Title").fill(`Sent by ${path}`);
    await text.fill("Sent.");
    await press(page, "Control+Enter");
    const request = await held;
    await page.keyboard.type(" Too late.");
    expect(await text.inputValue()).toBe("Sent.");
    await request.continue();
    await expect(text).toBeHidden();
  }
});

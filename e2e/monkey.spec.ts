import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { parseDocument } from "yaml";
import { openHome } from "@/lib/home/paths";
import { expect, NEVER, test, visit } from "./support/browser";
import { until } from "./support/world";

const ACTIONS = Number(process.env.CHIEF_TEST_MOVES ?? 1000);
const SEED = Number(process.env.CHIEF_TEST_SEED ?? 1);
const KEYS = [..."112233445yyswojkaShdqeumnxzg#", "Enter", "Enter", "Enter", "Escape", "Escape", " ", "Control+k"];
const CONFIRM = "dialog[open] [aria-keyshortcuts=y]";
const UNDO = "[data-sonner-toast]:not([data-removed=true]) [aria-keyshortcuts=U]";

function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** The demo, in which only the monkey could start anything, and no wait ends before it has had its turn to undo. */
async function startDemo(world) {
  const demo = world.start(["demo", "--no-open"]);
  let said = "";
  for (const stream of [demo.child.stdout, demo.child.stderr]) stream.on("data", (text) => (said += text));
  const [link] = await until(() => /http:\S+token=\S+(?=\s)/.exec(said), "the demo is up", 600_000);
  const folder = /when it ends: (.+)/.exec(said)[1];
  const home = openHome({ HOME: folder, CHIEF_HOME: join(folder, "chief") });
  const config = parseDocument(readFileSync(home.config, "utf8"));
  config.set("undoWithin", "1h");
  config.setIn(["dispatch", "schedule"], NEVER);
  writeFileSync(home.config, String(config));
  // The demo opens with no order at a gate.
  const run = await world.run(["run", "shop/address-form"], { env: { HOME: folder, CHIEF_HOME: home.root } });
  expect(run.stdout, run.stderr).toContain("Land shop/address-form?");
  const db = new Database(home.db, { readonly: true });
  const column = (query) => db.prepare(query).pluck().all();
  const each = (name, read) => readdirSync(join(folder, name)).map((entry) => read(join(folder, name, entry)));
  return {
    link,
    column,
    shipped: () => ({
      mains: [...each("code", String), ...each("remotes", String)].map((repo) => world.git(repo, "rev-parse", "HEAD")),
      sites: each("www", (site) => existsSync(join(site, "version")) && readFileSync(join(site, "version"), "utf8")),
      deploys: column("select id from deploys"),
      landed: column("select id from runs where landed is not null"),
    }),
    /** Drafts, and wherever a text goes that is sent. */
    texts: () =>
      column(
        "select value from drafts union all select data from events union all select title || body from orders",
      ).join(),
    async stop() {
      db.close();
      demo.child.kill();
      await demo;
    },
  };
}

/** One of the controls that a pointer can reach now. It never picks one that throws text away. */
function pickControl([selector, share]) {
  const reachable = [...document.querySelectorAll(selector)].flatMap((control) => {
    const name = control.ariaLabel ?? control.textContent;
    const discards = /^(Discard|Reset|Remove)/.test(name) || (name === "Cancel" && control.closest("form"));
    if (control.disabled || discards) return [];
    const { x, y, width, height } = control.getBoundingClientRect();
    const point = { x: x + width / 2, y: y + height / 2 };
    return control.contains(document.elementFromPoint(point.x, point.y)) ? point : [];
  });
  return reachable[Math.floor(share * reachable.length)];
}

/** Puts the caret at the end of a text field, and returns the field's name. */
function focusField(share) {
  const within = document.querySelector("dialog[open]") ?? document;
  const fields = within.querySelectorAll("textarea:not([readonly])");
  const field = fields[Math.floor(share * fields.length)];
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
  return field && `${location.pathname} ${field.ariaLabel ?? field.labels[0]?.textContent}`;
}

test(`a monkey's ${ACTIONS} actions on the demo ship nothing and lose no text`, async ({ world, context }) => {
  test.setTimeout(900_000);
  const demo = await startDemo(world);
  const errors = [];
  context.on("page", (tab) => tab.on("pageerror", (error) => errors.push(error.message)));
  try {
    const { origin } = new URL(demo.link);
    let page = await context.newPage();
    await visit(page, demo.link);
    await until(() => demo.column("select id from runs where status in ('ready', 'working')").length === 0);
    const before = demo.shipped();
    const asking = demo.column("select id from runs where status = 'asking' order by id");
    const places = ["/", "/", "/queue", "/projects", "/log/1", ...[...asking, asking.at(-1)].map((id) => `/log/${id}`)];

    const random = seeded(SEED);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const typed = [];
    const leaveDialogs = async () => {
      while (await page.locator("dialog[open]").count()) await page.keyboard.press("Escape");
    };
    const moves = {
      key: () => page.keyboard.press(pick(KEYS)),
      async heldKey() {
        const key = pick(KEYS.filter((name) => !name.includes("+")));
        for (let n = 0; n < 4; n++) await page.keyboard.down(key);
        await page.keyboard.up(key);
      },
      async doubleClick() {
        const point = await page.evaluate(pickControl, ["button, main a[href^='/log']", random()]);
        if (point) await page.mouse.dblclick(point.x, point.y);
      },
      // One character is the whole text, so that no later key can split it.
      async type() {
        const field = await page.evaluate(focusField, random());
        if (!field) return;
        const text = String.fromCodePoint(0x4e00 + typed.length);
        await page.keyboard.insertText(text);
        const arrived = (wanted) =>
          [...document.querySelectorAll("textarea")].some(({ value }) => value.includes(wanted));
        if (await page.evaluate(arrived, text)) typed.push({ text, field });
        if (random() < 0.9)
          await page.evaluate(() => document.querySelector("dialog[open]") ?? document.activeElement.blur());
      },
      scroll: () => page.evaluate((to) => document.querySelector("main").scrollTo(0, to), random() * 900),
      /** It would never wait long enough by chance. */
      async confirm() {
        if (await page.locator(CONFIRM).count())
          await page
            .locator(CONFIRM)
            .dblclick({ timeout: 3000 })
            .catch(() => {});
        else await page.keyboard.press(pick([..."123"]));
      },
      /** Its own words soon block Land, and its Stop closes the gate. So this is also its first move. */
      async land(timeout = 3000) {
        const land = page.getByRole("button", { name: /^Land \w{7}/, disabled: false });
        if ((await page.locator("dialog[open]").count()) || !(await land.count())) return;
        await land
          .dblclick({ timeout })
          .then(() => page.locator(CONFIRM).dblclick({ timeout }))
          .catch(() => {});
      },
      reload: () => visit(page, page.url()),
      async closeTab() {
        const closed = page.waitForEvent("close");
        await page.close({ runBeforeUnload: true });
        await closed;
        page = await context.newPage();
        await visit(page, origin + pick(places));
      },
    };
    const weights = {
      key: 53,
      land: 2,
      heldKey: 4,
      doubleClick: 20,
      type: 8,
      scroll: 5,
      confirm: 5,
      reload: 1,
      closeTab: 2,
    };
    const deck = Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name));

    const pending = () => demo.column("select id from pending_actions where state = 'pending'");
    const undoAll = async () => {
      await expect(async () => {
        if (pending().length === 0) return;
        await leaveDialogs();
        await page.locator(UNDO).first().click({ timeout: 2000 });
        await expect.poll(pending, { timeout: 1000, intervals: [20] }).toEqual([]);
      }).toPass({ intervals: [0], timeout: 60_000 });
      await page.evaluate(() => document.querySelector("main [aria-keyshortcuts=z]:enabled")?.click());
    };

    await visit(page, origin + places.at(-1));
    // This one must get through, however long its dialog takes.
    await moves.land(60_000);
    await expect
      .poll(() => demo.column("select title from pending_actions"))
      .toEqual([expect.stringMatching(/^Land /)]);
    await undoAll();

    for (let n = 0; n < ACTIONS; n++) {
      await moves[pick(deck)]();
      // Settings and the Inbox can write the config and call other servers.
      if (/^\/(settings|inbox)/.test(new URL(page.url()).pathname)) await visit(page, origin + pick(places));
      await undoAll();
    }
    await moves.closeTab();
    await undoAll();

    const states = demo.column("select state from pending_actions");
    const undone = states.filter((state) => state === "undone").length;
    test.info().annotations.push({ type: "monkey", description: `${undone} undone, ${typed.length} texts` });
    expect(states).not.toContain("done");
    expect(demo.shipped()).toEqual(before);
    await expect.poll(() => typed.filter(({ text }) => !demo.texts().includes(text))).toEqual([]);
    expect(errors).toEqual([]);
    expect(Math.min(undone, typed.length), "the monkey got too little done to show anything").toBeGreaterThan(5);
  } finally {
    await demo.stop();
  }
});

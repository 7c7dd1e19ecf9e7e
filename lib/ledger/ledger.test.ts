import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { clocked, world } from "@/e2e/support/night";
import { createOrder } from "@/lib/changes/create";
import { editOrders } from "@/lib/changes/edit";
import { triage } from "@/lib/changes/triage";
import { alarmsOf } from "@/lib/dispatch/health";
import { getOrder } from "@/lib/orders/find";
import { normalizeTitle } from "@/lib/orders/format/normalize";
import { listQueue } from "@/lib/queue/list";
import { readTasks } from "@/lib/readers/tasks/read";
import { listLedgerEdits, resolveLedgerEdit } from "./edits";
import { trySyncLedger } from "./sync";
import { readSyncState, saveSyncState } from "./sync-state";

const draftsIn = (text) =>
  readTasks(text)
    .items.filter(({ finished }) => !finished)
    .map(({ draft }) => draft);

async function setUp() {
  const w = world();
  w.project("shop");
  const { chief } = clocked(w, "2030-01-01T12:00");
  const act = { actor: "owner", batch: "a test" };
  const add = (order) => createOrder(chief, act, { project: "shop", origin: "a test", ...order });
  const sync = () => trySyncLedger(chief, new AbortController().signal);
  const path = (name = "shop") => join(chief.home.ledger, "orders", `${name}.md`);
  const read = (name) => readFileSync(path(name), "utf8");
  add({ title: "Banner", body: "Make it blue.", art: "autonomous" });
  add({ title: "Footer", body: "Add the year." });
  expect(await sync()).toBeNull();
  const edit = async (change) => {
    writeFileSync(path(), change(read()));
    await sync();
    return listLedgerEdits(chief).at(-1);
  };
  const git = (...args) => w.git(chief.home.ledger, ...args);
  return { w, chief, add, sync, path, read, edit, git, log: () => git("log", "--format=%s").split("\n") };
}

test("each change is one readable commit that touches only its project's file", async () => {
  const { chief, add, sync, path, read, git, log } = await setUp();
  add({ project: "blog", title: "Feed" });
  await sync();
  const blog = statSync(path("blog")).ino;
  triage(chief, [{ id: "shop/banner" }], { verdict: "approve" });
  triage(chief, [{ id: "shop/footer" }], { verdict: "drop" });
  await Promise.all([sync(), sync(), sync()]);

  expect(log()).toEqual(["Approve shop/banner and drop shop/footer", "Add blog/feed", "Add 2 orders"]);
  expect(read()).toContain("- approved: banner\n- [x] dropped: footer (Footer)\n\n## ORDER banner\n");
  expect(statSync(path("blog")).ino).toBe(blog);
  expect(git("status", "--porcelain")).toBe("");

  triage(chief, [{ id: "shop/banner" }], { verdict: "drop" });
  await sync();
  expect(draftsIn(read())).toEqual([]);
});

test("the files import back to the same orders, whatever their text and their project's name hold", async () => {
  const { chief, add, sync, read } = await setUp();
  const piece = fc.constantFrom(
    "## ORDER x\n",
    "art: autonomous\n",
    "```",
    "<!--",
    "-->",
    "\n",
    "\r\n",
    "\\",
    "- [ ] ",
    "é",
  );
  const text = fc.array(fc.oneof(piece, fc.string({ unit: "binary", maxLength: 6 }))).map((parts) => parts.join(""));
  const projects = ["-rf", ".hidden", "a b'c\"d", ":(glob)*", "日本語 <!--", "ORDER x", "$(true)```"];
  const order = fc.record({
    project: fc.constantFrom(...projects),
    title: text.filter(normalizeTitle),
    body: text,
    art: fc.constantFrom("autonomous", "dialog", "decision"),
    fields: fc.record({ note: text }),
  });
  const sampled = await fc.sample(order, { seed: 5, numRuns: 300 });
  const all = chief.write(() => sampled.map(add));
  const [dropped, made] = [all.slice(0, 60), all.slice(60)];
  triage(chief, dropped, { verdict: "drop" });
  expect(await sync()).toBeNull();

  const content = ({ slug, title, body, art, prio, fields }) => ({ slug, title, body, art, prio, fields });
  for (const project of projects) {
    expect(draftsIn(read(project)).map(content)).toEqual(made.filter((each) => each.project === project).map(content));
  }
});

test("the owner's git settings and hooks have no say", async () => {
  const { w, chief, add, sync, log } = await setUp();
  const hook = `#!/bin/sh\ntouch '${w.dir}/ran'; exit 1\n`;
  w.write(w.user, {
    ".gitconfig": "[core]\nautocrlf=true\nsafecrlf=true\n[commit]\ngpgSign=true\n",
    ".config/git/ignore": "*.md\n",
  });
  w.write(chief.home.ledger, { ".git/hooks/pre-commit": hook, "orders/.shop.md.swp": "x" });
  add({ project: "blog", title: "Feed" });
  expect(await sync()).toBeNull();
  expect(log()[0]).toBe("Add blog/feed");
  expect(existsSync(join(w.dir, "ran"))).toBe(false);
});

test("a hand edit is committed as it stands, changes nothing, and approves nothing when applied", async () => {
  const { chief, sync, read, edit, git, log } = await setUp();
  triage(chief, [{ id: "shop/banner" }], { verdict: "approve" });
  await sync();
  const clean = read();
  const edited = `${clean.replace("blue", "red").replace("art: dialog", "art: autonomous")}\n## ORDER extra\nart: autonomous\napproved: yes\n`;
  await edit(() => edited);
  const found = await edit(() => edited);

  expect(listLedgerEdits(chief)).toHaveLength(1);
  expect(git("show", `${found.commit}:orders/shop.md`)).toBe(edited.trim());
  expect(log()[1]).toBe("Keep a hand edit of shop.md as it stands");
  expect(read()).toBe(clean);
  expect(listQueue(chief)).toMatchObject([{ body: "Make it blue.", state: "approved" }, { art: "dialog" }]);
  expect(found.diff).toContain("-Make it blue.\n+Make it red.");
  expect(found.effects).toEqual([
    "Changes the body of shop/banner. That voids its approval.",
    "Makes shop/footer autonomous, not approved.",
    "Adds shop/extra as autonomous, not approved.",
  ]);

  editOrders(chief, [{ id: "shop/banner" }], { prio: "high" });
  resolveLedgerEdit(chief, found.id, "applied");
  expect(listQueue(chief).map(({ art, state }) => `${art} ${state}`)).toEqual(Array(3).fill("autonomous open"));
  expect(getOrder(chief, "shop/banner")).toMatchObject({ body: "Make it red.", prio: "high" });
  expect(() => resolveLedgerEdit(chief, found.id, "applied")).toThrow("already");
});

test("an edit that makes an order autonomous comes with the text that the order would have", async () => {
  const { chief, edit } = await setUp();
  const { diff } = await edit((text) => text.replace("art: dialog", "art: autonomous"));
  editOrders(chief, [{ id: "shop/footer" }], { body: "Drop the database." });
  expect(diff).not.toContain("Drop the database.");
  expect(listLedgerEdits(chief)[0].madeAutonomous).toMatchObject([{ id: "shop/footer", body: "Drop the database." }]);
});

test("an edit cannot overwrite what changed in Chief since, and discarding it leaves it in the history", async () => {
  const { chief, edit, git } = await setUp();
  const { id } = await edit((text) => text.replace("blue", "red").replace("year", "month"));
  editOrders(chief, [{ id: "shop/banner" }], { body: "Make it green." });
  expect(() => resolveLedgerEdit(chief, id, "applied")).toThrow("the body of shop/banner changed in Chief since");
  resolveLedgerEdit(chief, id, "discarded");
  expect(listQueue(chief).map(({ body }) => body)).toEqual(["Make it green.", "Add the year."]);
  expect(listLedgerEdits(chief)).toEqual([]);
  expect(git("log", "-p")).toContain("+Make it red.");
});

test.each([
  [
    "CRLF and a BOM",
    (text) => `\uFEFF${text.replace("blue", "red").replaceAll("\n", "\r\n")}`,
    { effects: ["Changes the body of shop/banner."], problem: null },
  ],
  [
    "a claim of approval",
    (text) => text.replace("\n## ORDER", "- approved: banner\n\n## ORDER"),
    { problem: expect.stringContaining("changes no order") },
  ],
  [
    "one name twice",
    (text) => `${text}\n## ORDER banner\n`,
    { problem: expect.stringContaining("Two orders are named") },
  ],
  [
    "Latin-1",
    (text) => Buffer.from(`${text}é`, "latin1"),
    { problem: expect.stringContaining("shop.md is not text in UTF-8.") },
  ],
  [
    "UTF-16",
    (text) => Buffer.from(`\uFEFF${text.replace("blue", "grün")}`, "utf16le"),
    { problem: null, diff: expect.stringMatching(/^\+.*grün/m), effects: ["Changes the body of shop/banner."] },
  ],
  ["a huge paste", (text) => text + "more\n".repeat(50_000), { problem: expect.stringContaining("too large to show") }],
])("an edit with %s", async (_, change, expected) => {
  const { edit, read } = await setUp();
  const clean = read();
  expect(await edit(change)).toMatchObject(expected);
  expect(read()).toBe(clean);
});

test("an edit that the owner committed, a deleted file, a link and a stray file are all hand edits", async () => {
  const { w, chief, sync, path, read, git } = await setUp();
  const clean = read();
  writeFileSync(path(), clean.replace("blue", "red"));
  git("commit", "-qam", "Mine");
  await sync();
  rmSync(path());
  await sync();
  w.write(w.dir, { precious: "untouched" });
  rmSync(path());
  symlinkSync(join(w.dir, "precious"), path());
  writeFileSync(path("stray"), "## ORDER one\n");
  await sync();

  expect(listLedgerEdits(chief).map(({ effects }) => effects[0])).toEqual([
    "Changes the body of shop/banner.",
    "Drops shop/banner.",
    "Drops shop/banner.",
    "Adds stray/one as dialog, not approved.",
  ]);
  expect([read(), readFileSync(join(w.dir, "precious"), "utf8")]).toEqual([clean, "untouched"]);
  expect(readdirSync(join(chief.home.ledger, "orders"))).toEqual(["shop.md"]);
  expect(() => resolveLedgerEdit(chief, 4, "applied")).toThrow('There is no project "stray"');
});

test("a file that Chief wrote but died before committing is not taken for a hand edit", async () => {
  const { chief, add, sync, read, git } = await setUp();
  const before = readSyncState(chief);
  add({ title: "Third" });
  await sync();
  git("reset", "-q", "HEAD~");
  saveSyncState(chief, { ...before, writing: readSyncState(chief).written, looks: "unknown" });
  add({ title: "Fourth" });
  expect(await sync()).toBeNull();
  expect(listLedgerEdits(chief)).toEqual([]);
  expect(git("show", "HEAD:orders/shop.md")).toBe(read().trim());
  expect(read()).toMatch(/ORDER third.*ORDER fourth/s);
});

test("a ledger that git refuses is an alarm until it works again, and a deleted one is written anew", async () => {
  const { w, chief, add, sync, read } = await setUp();
  const alarms = () => alarmsOf(chief).filter(({ kind }) => kind === "sync");
  w.write(chief.home.ledger, { ".git/index.lock": "" });
  add({ title: "Third" });
  await sync();
  expect(alarms()).toMatchObject([{ text: expect.stringMatching(/orders themselves are safe.*index\.lock/s) }]);
  rmSync(chief.home.ledger, { recursive: true });
  expect(await sync()).toBeNull();
  expect([alarms(), draftsIn(read()).length]).toEqual([[], 3]);
});

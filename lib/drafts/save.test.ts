import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { backUp } from "@/db/backup";
import { clocked, world } from "@/e2e/support/night";
import { watchWrites } from "@/lib/dispatch/watch-writes";
import { draftKey } from "@/lib/types/drafts";
import { readUnsent } from "@/lib/views/unsent";
import { versionOf } from "@/lib/views/version";
import { saveDraft } from "./save";
import { clearDraft, draftsSince, draftsVersion, readDraft } from "./store";

async function desk() {
  const w = world();
  w.project("shop");
  await w.orders("shop", { a: {} });
  const { chief } = clocked(w, "2030-03-04T12:00");
  let count = 0;
  /** A tab that has read the draft now, and saves later. */
  const open = (tab: string, key: string) => {
    const from = { key, tab, base: readDraft(chief, key), seen: draftsVersion(chief) };
    return (value: unknown, nth = ++count) => saveDraft(chief, { ...from, value, count: nth });
  };
  return { w, chief, open, all: () => Object.values(draftsSince(chief, 0).values) };
}

const NOTE = draftKey.note("shop/a");

test("two tabs that edit different fields keep both, and in one field the other's words are set aside", async () => {
  const { chief, open, all } = await desk();
  const key = draftKey.settings("shop");
  const [one, two] = [open("one", key), open("two", key)];
  one({ check: { was: "", value: "make test" }, setup: { was: "", value: "npm ci" } });
  expect(two({ deploy: { was: "", value: "./ship" }, setup: { was: "", value: "pnpm i" } })).toBe(true);
  expect(readDraft(chief, key)).toEqual({
    check: { was: "", value: "make test" },
    setup: { was: "", value: "pnpm i" },
    deploy: { was: "", value: "./ship" },
  });
  expect(all()).toContain("npm ci");
});

test("discarding does not take away what another tab has added", async () => {
  const { open, all } = await desk();
  open("one", NOTE)("Mind");
  const late = open("one", NOTE);
  open("two", NOTE)("Mind the tax");
  late(null);
  expect(all()).toEqual(["Mind the tax"]);
});

test("a tab's saves count in the order in which they were made", async () => {
  const { open, all } = await desk();
  const save = open("one", NOTE);
  expect([save("Tpyo", 1), save("Typo mended", 3), save("Typo", 2)]).toEqual([false, false, false]);
  expect(all()).toEqual(["Typo mended"]);
});

test("a late save does not bring back what was sent, and words that were not sent are set aside", async () => {
  const { chief, open, all } = await desk();
  const late = open("two", NOTE);
  open("one", NOTE)("Mind the tax");
  clearDraft(chief, NOTE);
  expect(late("Mind the")).toBe(false);
  expect(all()).toEqual([]);
  expect(late("And the tip")).toBe(true);
  expect(readDraft(chief, NOTE)).toBeNull();
  expect(all()).toEqual(["And the tip"]);
  open("one", NOTE)("Mind the");
  expect(readDraft(chief, NOTE)).toBe("Mind the");
});

test("typing reloads no view", async () => {
  const { chief, open } = await desk();
  const before = versionOf(chief);
  const [one, two] = [open("one", NOTE), open("two", NOTE)];
  one("Mind the tax");
  two("And the tip");
  expect(versionOf(chief)).toBe(before);
});

test("typing wakes the dispatcher only after a long wait, and an act of the owner's does at once", async () => {
  const { w, open } = await desk();
  const { chief: dispatcher, setTime } = clocked(w, "2030-03-04T12:00");
  const hasNews = watchWrites(dispatcher);
  const type = open("one", NOTE);
  type("Mind");
  expect(hasNews()).toBe(false);
  type("Mind the tax");
  await w.chief("approve", "shop/a");
  expect([hasNews(), hasNews()]).toEqual([true, false]);
  type("Mind the tax rate");
  expect(hasNews()).toBe(false);
  setTime("2030-03-04T12:01");
  expect([hasNews(), hasNews()]).toEqual([true, false]);
});

test("words for a question that has closed stay under Unsent", async () => {
  const { w, chief, open } = await desk();
  await w.orders("shop", { pick: { art: "decision", options: "Red | Blue" } });
  await w.drain();
  const [{ id }] = await w.needs();
  open("one", draftKey.answer(id))("Neither, take green.");
  expect(readUnsent(chief)).toEqual([]);
  await w.chief("drop", "shop/pick");
  expect(readUnsent(chief)).toMatchObject([
    { title: expect.stringContaining("which is closed"), text: "Neither, take green." },
  ]);
});

test("a draft of no known kind or shape, or a huge one, is refused", async () => {
  const { open, all } = await desk();
  expect(() => open("one", "constructor:1")("x")).toThrow("cannot keep this draft");
  expect(() => open("one", NOTE)({ text: "x" })).toThrow("cannot keep this draft");
  expect(() => open("one", NOTE)("x".repeat(1_000_001))).toThrow("at most 1000000 characters");
  expect(all()).toEqual([]);
});

test("a tab that is ahead of a restored backup gets every draft", async () => {
  const { chief, open } = await desk();
  open("one", NOTE)("Mind the tax");
  expect(draftsSince(chief, 40)).toEqual({ version: 1, restored: true, values: { [NOTE]: "Mind the tax" } });
});

test("an edit that arrives again changes nothing, whatever has become of its draft", async () => {
  const { chief, open, all } = await desk();
  const closedTab = open("one", NOTE);
  closedTab("Mind the tax", 1);
  open("two", NOTE)(null);
  closedTab("Mind the tax", 1);
  expect(all()).toEqual([]);

  const late = open("one", NOTE);
  open("two", NOTE)("Other words");
  clearDraft(chief, NOTE);
  expect([late("Too late", 2), late("Too late", 2), all()]).toEqual([true, false, ["Too late"]]);
});

test("no draft of settings can be read in the database or a backup, be it open, displaced or sent", async () => {
  const { chief, open, all } = await desk();
  const [url, flag, variable] = ["https://user:sunshine@host", "./ship --password sunshine", "PASS=sunshine ./deploy"];
  const channels = { gap: "", quiet: "", channels: [{ type: "webhook", url }], mail: null };
  const [one, two] = [open("one", draftKey.settings("shop")), open("two", draftKey.settings("shop"))];
  one({ deploy: { was: "", value: flag } });
  two({ deploy: { was: "", value: variable } });
  open("one", draftKey.channels)({ seen: channels, wanted: channels });
  open("one", draftKey.setupRepos)({ shop: { setup: flag } });
  open("one", draftKey.stray("1", true))("sunshine");
  open("one", draftKey.configFile)({ text: `heartbeat: ${url}`, hash: "" });
  clearDraft(chief, draftKey.configFile);
  open("one", NOTE)("Mind the tax");

  const backup = backUp(chief.sqlite, chief.home, "daily", chief.now());
  expect(readFileSync(backup, "latin1")).toContain("Mind the tax");
  for (const file of [backup, chief.home.db, `${chief.home.db}-wal`])
    expect(readFileSync(file, "latin1").includes("sunshine")).toBe(false);
  expect(readDraft(chief, draftKey.settings("shop"))).toEqual({ deploy: { was: "", value: variable } });
  expect(readUnsent(chief).map(({ text, covered }) => [text.includes("sunshine"), covered])).toEqual([
    [false, false],
    ...Array(5).fill([true, true]),
  ]);

  rmSync(chief.home.draftsKey);
  expect([all(), readUnsent(chief).length]).toEqual([["Mind the tax"], 1]);
});

test("a decision that is asked again keeps its words, its follow-up and its choices", async () => {
  const { w, chief, open } = await desk();
  await w.orders("shop", { pick: { art: "decision", options: "Red | Blue" } });
  await w.drain();
  const keys = async () => {
    const [{ id }] = await w.needs();
    return [draftKey.answer(id), draftKey.followUp(id), draftKey.choices(id)];
  };
  const values = ["Dark red.", "Buy paint", { dependents: "hold" }];
  const before = await keys();
  for (const [n, key] of before.entries()) open("one", key)(values[n]);
  await w.chief("hold", "shop/pick");
  await w.drain();
  await w.chief("reopen", "shop/pick");
  await w.drain();
  const after = await keys();
  expect(after).not.toEqual(before);
  expect(after.map((key) => readDraft(chief, key))).toEqual(values);
});

test("a draft keeps every field of its form", async () => {
  const { chief, open } = await desk();
  const value = { shop: { include: false, commitCheck: "commitlint", other: "typed" } };
  open("one", draftKey.setupRepos)(value);
  expect(readDraft(chief, draftKey.setupRepos)).toEqual(value);
});

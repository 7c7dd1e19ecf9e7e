import { copyFileSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clocked, world } from "@/e2e/support/night";
import { triage } from "@/lib/changes/triage";
import { alarmsOf } from "@/lib/dispatch/health";
import { getOrder } from "@/lib/orders/find";
import { listQueue } from "@/lib/queue/list";
import { historyOf } from "@/lib/store/events";
import { clearProposals, inboxCount, readInbox } from "@/lib/views/inbox";
import { proposeFollowUps } from "./follow-ups";
import { importMailbox } from "./import-mailbox";
import { propose } from "./mailbox";
import { listSetAside, resolveSetAside } from "./set-aside";

function setUp() {
  const w = world();
  w.project("shop");
  const { chief, setTime } = clocked(w, "2030-01-01T23:00");
  const add = (title) => {
    const file = propose(chief.home, { project: "shop", title, origin: "a test" });
    importMailbox(chief);
    return { file, order: listQueue(chief).findLast((order) => order.title === title) };
  };
  const titles = () => listQueue(chief).map(({ title }) => title);
  return { w, chief, setTime, add, titles, mailbox: chief.home.mailbox };
}

const proposal = (fields) => JSON.stringify({ project: "shop", ...fields });

test("a file that a killed Chief took but did not move is not taken again", () => {
  const { chief, add, titles, mailbox } = setUp();
  const { file } = add("Once");
  copyFileSync(join(mailbox, "taken", file), join(mailbox, file));
  importMailbox(chief);
  expect(titles()).toEqual(["Once"]);
  expect(readdirSync(mailbox)).toEqual(["taken"]);
});

test("a script that always writes the same file name loses no proposal", () => {
  const { w, chief, titles, mailbox } = setUp();
  for (const title of ["First", "Second"]) {
    w.write(mailbox, { "idea.json": `\uFEFF${proposal({ title, project: " SHOP ", prio: "High " })}\r\n` });
    importMailbox(chief);
  }
  expect(titles()).toEqual(["First", "Second"]);
  expect(getOrder(chief, "shop/first")).toMatchObject({ prio: "high", origin: "a file in the mailbox" });
});

test("each kind of bad file is set aside with its reason, and the good one beside them is taken", () => {
  const { w, chief, titles, mailbox } = setUp();
  w.write(w.dir, { "outside.json": proposal({ title: "Through a link" }) });
  w.write(mailbox, {
    "a.json": proposal({ title: "Torn" }).slice(0, 20),
    "b.json": proposal({ title: "Huge", body: "x".repeat(2 ** 20) }),
    "d.json": proposal({ title: "Lost", project: "blog" }),
    "e.json": proposal({ title: " " }),
    "f.json": "[]",
    "g.json": Buffer.from([0, 1, 2]),
    ".h.json.partial": "{",
    ".being-written.json.partial": "{",
    ".DS_Store": "",
    "z.json": proposal({ title: "Good" }),
  });
  symlinkSync(join(w.dir, "outside.json"), join(mailbox, "c.json"));
  mkdirSync(join(mailbox, "i"));
  utimesSync(join(mailbox, ".h.json.partial"), 1, 1);
  importMailbox(chief);

  expect(titles()).toEqual(["Good"]);
  expect(Object.fromEntries(listSetAside(chief).map(({ file, reason }) => [file[0], reason]))).toEqual({
    a: "It is cut off, or is not JSON.",
    b: expect.stringMatching(/^The file is too large/),
    c: expect.stringContaining("It is a symbolic link"),
    d: expect.stringContaining('There is no project "blog"'),
    e: "An order needs a title.",
    f: expect.stringContaining("not one object"),
    g: expect.stringContaining("binary"),
    h: "It is cut off, or is not JSON.",
    i: expect.stringContaining("folder"),
  });
  expect(readdirSync(mailbox)).toEqual([".DS_Store", ".being-written.json.partial", "set-aside", "taken"]);

  w.project("blog");
  const named = (start) => listSetAside(chief).find(({ file }) => file.startsWith(start))?.file;
  const torn = named("a.");
  resolveSetAside(chief, named("d."), "retry");
  resolveSetAside(chief, torn, "retry");
  resolveSetAside(chief, named("b."), "dismiss");
  importMailbox(chief);
  expect(titles()).toEqual(["Good", "Lost"]);
  expect([named("a."), named("b."), named("d.")]).toEqual([torn, undefined, undefined]);
});

test("a mailbox that cannot be read is an alarm, not an error", () => {
  const { w, chief } = setUp();
  w.write(w.home, { mailbox: "a file" });
  importMailbox(chief);
  expect(alarmsOf(chief)).toContainEqual({ kind: "sync", text: expect.stringContaining("ENOTDIR") });
});

test.each([
  ["Fix the café banner", "fix cafe banners.", true],
  ["Update the README", "Updating README", true],
  ["Fix the login redirect", "Fix login redirect bug", true],
  ["Fix the header", "Fix the footer", false],
  ["Move the build and test images to Node 22", "Move the build and test images to Node 24", false],
  ["!!!", "???", false],
])("%s, then %s: a likely duplicate is %s", (first, second, duplicate) => {
  const { add } = setUp();
  const { id } = add(first).order;
  expect(add(second).order.notes).toEqual(duplicate ? [`Likely a duplicate of ${id}.`] : []);
});

test("follow-ups are capped per order across rounds, and per night", () => {
  const { chief, setTime, add, titles } = setUp();
  const parents = ["A", "B", "C", "D", "E"].map((title) => getOrder(chief, add(title).order.id));
  const ideas = (parent, ...names) => names.map((name) => ({ title: `${parent.title} ${name}` }));
  const [first, , , , last] = parents;
  proposeFollowUps(chief, first, [{ title: " " }, ...ideas(first, "one", "one", "two")]);
  for (const parent of parents) proposeFollowUps(chief, parent, ideas(parent, "one", "two", "three", "four"));

  const perParent = () => parents.map(({ title }) => titles().filter((each) => each.startsWith(`${title} `)).length);
  expect(perParent()).toEqual([3, 3, 3, 1, 0]);
  expect(getOrder(chief, "shop/a-one")).toMatchObject({ art: "dialog", prio: "low", origin: "the builder of shop/a" });
  expect(historyOf(chief, first.id).at(-1)).toMatchObject({ type: "ideas-capped", data: { titles: ["A four"] } });

  setTime("2030-01-02T22:00");
  for (const parent of [first, last]) proposeFollowUps(chief, parent, ideas(parent, "five"));
  expect(perParent()).toEqual([3, 3, 3, 1, 1]);
});

test("a proposal is in the Inbox until the owner has triaged or cleared it", () => {
  const { chief, add } = setUp();
  for (const title of ["Held", "Cleared", "New"]) add(title);
  triage(chief, [{ id: "shop/held" }], { verdict: "hold" });
  clearProposals(chief, ["shop/cleared"]);
  expect(readInbox(chief).proposals).toMatchObject([{ id: "shop/new", origin: "a test" }]);
  expect(inboxCount(chief)).toBe(1);
});

import { expect, test } from "vitest";
import { readTaskFolder, readTasks } from "./read";
import { isOpenItem } from "./types";

const titles = ({ items }) => items.filter(isOpenItem).map(({ draft }) => draft.title);
const froms = ({ items }) => Object.fromEntries(items.map(({ draft }) => [draft.title, draft.fields.from]));
const neededBy = ({ items }, title) =>
  items
    .find(({ draft }) => draft.title.includes(title))
    .needs.map((needed) => items.findLast(({ id }) => id === needed).draft.title);
const taskMaster = (...tasks) => readTasks(JSON.stringify({ tasks }), "tasks.json");
const beads = (...issues) =>
  readTasks(issues.map((issue) => JSON.stringify({ id: "a-1", ...issue })).join("\n"), "issues.jsonl");

test("tasks of Task Master with one id are all read, and the last keeps the id", () => {
  const [tax, feed] = ["Tax", "Feed"].map((title) => ({ id: 1, title }));
  const logo = { id: "1", title: "Logo", status: "done" };
  const list = taskMaster(tax, feed, logo);
  expect(titles(list)).toEqual(["Tax", "Feed"]);
  expect(froms(list).Logo).toBe("Task Master 1");
  expect(new Set(Object.values(froms(list))).size).toBe(3);
  expect(froms(taskMaster(feed, tax, logo))).toEqual(froms(list));
});

test("an exact copy is one task, while one title may stand for several", () => {
  const tax = { id: 1, title: "Tax" };
  expect(titles(taskMaster(tax, tax))).toEqual(["Tax"]);
  const { items } = taskMaster(...["EU", "UK", "US"].map((details) => ({ ...tax, details })));
  expect(new Set(items.map(({ id }) => id)).size).toBe(3);
});

test("subtasks with one id are all in their task's text", () => {
  const subtasks = ["EU", "UK"].map((title) => ({ id: 1, title }));
  expect(taskMaster({ id: 1, title: "Tax", subtasks }).items[0].draft.body).toContain("- [ ] EU\n- [ ] UK");
});

test("a dependency on a shared id means the nearest task above", () => {
  const list = readTasks(
    "- [ ] T001 Tax\n- [ ] T002 Feed (depends on T001)\n- [ ] T001 Map\n- [ ] T002 Pins (depends on T001)",
  );
  expect(titles(list)).toHaveLength(4);
  expect([neededBy(list, "Feed"), neededBy(list, "Pins")]).toEqual([["T001 Tax"], ["T001 Map"]]);
});

const [MAY, JUNE] = ["2026-05-01T09:00:00Z", "2026-06-01T09:00:00Z"];

test.each([
  ["closes it", { title: "Tax" }, { title: "Tax", status: "closed" }, []],
  ["renames it", { title: "Tax", created_at: MAY }, { title: "VAT", created_at: "2026-05-01T11:00:00+02:00" }, ["VAT"]],
  ["renames it, and only one has a time", { title: "Tax" }, { title: "VAT", created_at: MAY }, ["VAT"]],
  ["has only another time", { title: "Tax", created_at: MAY }, { title: "Tax", created_at: JUNE }, ["Tax"]],
  ["is older", { title: "Tax", updated_at: JUNE }, { title: "Tax", status: "closed", updated_at: MAY }, ["Tax"]],
  ["is another issue", { title: "Tax", created_at: MAY }, { title: "Logo", created_at: JUNE }, ["Tax", "Logo"]],
])("a later line for an id of beads that %s", (_, first, later, open) => {
  expect(titles(beads(first, later))).toEqual(open);
});

test("files of Backlog.md with one id are all read, wherever the closed one comes", () => {
  const file = (title, closed) => ({
    name: `${title}.md`,
    closed,
    text: `---\nid: task-1\ntitle: ${title}\nstatus: To Do\n---`,
  });
  const [tax, feed, logo] = [file("Tax", false), file("Feed", false), file("Logo", true)];
  for (const list of [readTaskFolder([logo, tax, feed]), readTaskFolder([tax, feed, logo])]) {
    expect(titles(list)).toEqual(["Tax", "Feed"]);
    expect(froms(list)).toMatchObject({ Tax: "Backlog.md task-1", Feed: "Backlog.md task-1 in Feed.md" });
  }
});

test("an open step of a finished Kiro task does not go to an earlier task with that number", () => {
  const list = readTasks("- [ ] 1. Tax\n- [ ] 1. Map\n- [x] 1. Logo\n- [ ] 1.1 Draw", ".kiro/specs/a/tasks.md");
  expect(titles(list)).toEqual(["1. Tax", "1. Map", "1.1 Draw"]);
});

test("a phase of GSD is open though a finished one has its number", () => {
  const phase = (name) => `### Phase 2: ${name}\n**Goal**: It works\n**Plans**: TBD\n`;
  const list = readTasks(`# Roadmap\n- [x] **Phase 2: Logo**\n${phase("Logo")}${phase("Tax")}`, ".planning/ROADMAP.md");
  expect(titles(list)).toEqual(["Phase 2: Tax"]);
});

import { describe, expect, test } from "vitest";
import { SAVED_AS, sample } from "@/test/samples";
import { readTasks } from "./read";
import { isOpenItem, MAX_IMPORT_BYTES } from "./types";

const openIn = (text, file = "") =>
  readTasks(text, file)
    .items.filter(isOpenItem)
    .map(({ draft, needs }) => ({ ...draft, needs }));

test.each([
  [sample("orders.md"), "orders", 9],
  [sample("todo-boxes.md"), "todo", 3],
  ["## Order tidy-up\n\nRemove the old pages.", "orders", 1],
  ["## Order history\n- [ ] Paginate\n- [ ] Export", "todo", 2],
  ["- Document this:\n```\n## ORDER x\n```", "todo", 1],
  ["", "todo", 0],
])("tells the format: %#", (text, format, orders) => {
  expect(readTasks(text).format).toBe(format);
  expect(openIn(text)).toHaveLength(orders);
});

test("a fence that hides every order is an error, not a to-do list", () => {
  expect(() => readTasks("```markdown\n## ORDER a\nart: dialog")).toThrow("line 1 is not closed");
});

test("holds 5,000 orders or items", () => {
  const many = (write) => openIn(Array.from({ length: 5000 }, (_, n) => write(n)).join("\n"));
  const body = "A sentence that says what is wanted, and why.\n".repeat(20);
  expect(many((n) => `## ORDER o${n}\ntitle: Order ${n}\nart: autonomous\n\n${body}`)).toHaveLength(5000);
  const items = many((n) => `- [ ] Move the newsletter sign-up form from the footer of page ${n}`);
  expect(new Set(items.map(({ slug }) => slug)).size).toBe(5000);
});

test("names the limit that a text is over", () => {
  expect(() => readTasks("x".repeat(MAX_IMPORT_BYTES + 1))).toThrow("the limit is 8 MB");
  expect(() => readTasks("x\n".repeat(200_001))).toThrow("200,000 lines");
  expect(() => readTasks("- a\n".repeat(50_001))).toThrow("50,000 lines");
  expect(() => readTasks(Array.from({ length: 20_001 }, (_, n) => `(A) a${n}`).join("\n"))).toThrow("20,000 orders");
});

describe("a long or deep file", () => {
  const lines = (count, write) => Array.from({ length: count }, (_, n) => write(n)).join("\n");

  test("keeps each item with its text, and each row under its header", () => {
    const items = openIn(lines(700, (n) => `## Part ${n}\n- [ ] Item ${n}\n  - detail ${n}`));
    expect(items.map(({ title, body }) => `${title} ${body}`).join("\n")).toBe(
      lines(700, (n) => `Item ${n} - detail ${n}`),
    );
    const rows = openIn(
      `| Task | Status |\n|--|--|\n${lines(1500, (n) => `| Row ${n} | ${n % 2 ? "done" : "open"} |`)}`,
    );
    expect(rows.map(({ title }) => title).join("\n")).toBe(lines(750, (n) => `Row ${n * 2}`));
  });

  test("is refused by its line where a list is nested too far", () => {
    expect(() => readTasks(lines(500, (n) => `${"  ".repeat(n)}- a`))).toThrow("line 62");
    expect(() => readTasks(`- a\n${lines(9000, () => `  - ${"b".repeat(40)}`)}`)).toThrow("line 1");
  });

  test.each(["[", "![", "*a ", "> ", "- ", "[a](", "`", "<a ", "| "])(
    "is one line of text, where it repeats %s",
    (mark) => {
      expect(openIn(`- Fix ${mark.repeat(20_000)}\n- Ship`).at(-1).title).toBe("Ship");
    },
  );
});

const TOOLS = {
  "Backlog.md": [
    "backlog/tasks/task-4.md",
    "---\nid: TASK-004\ntitle: Maps: work offline\nstatus: In Progress\nassignee: @sam\npriority: low\ndue_date: 2027-03-01 10:00\ndependencies:\n  - task-2\n---\n\n<!-- AC:BEGIN -->\n- [ ] #1 Tiles are kept\n<!-- AC:END -->\n",
    [
      {
        title: "Maps: work offline",
        body: "- [ ] #1 Tiles are kept",
        prio: "low",
        fields: { from: "Backlog.md task-4", due: "2027-03-01" },
        needs: ["task-2"],
      },
    ],
  ],
  "Task Master": [
    "tasks.json",
    JSON.stringify(
      {
        master: {
          tasks: [
            { id: 1, title: "Logo", status: "done" },
            {
              id: 2,
              title: "Feed",
              description: "RSS.",
              status: "pending",
              priority: "high",
              dependencies: [1],
              subtasks: [{ id: 1, title: "Route", status: "done" }],
            },
            { id: 3, title: "Fax", status: "cancelled" },
          ],
        },
        tax: { tasks: [{ id: "1", title: "Rates", status: "review", dependencies: ["2.1"] }] },
      },
      null,
      2,
    ),
    [
      { title: "Feed", prio: "high", body: "RSS.\n\n## Subtasks\n\n- [x] Route", needs: ["1"] },
      { title: "Rates", fields: { from: "Task Master tax 1" }, needs: ["tax 2"] },
    ],
  ],
  beads: [
    "issues.jsonl",
    [
      { id: "m-1", title: "Maps", status: "open", issue_type: "epic" },
      {
        id: "m-1.1",
        title: "Tiles",
        description: "Keep them.",
        status: "in_progress",
        priority: 0,
        due_at: "2027-03-01T09:00:00Z",
        dependencies: [{ depends_on_id: "m-1", type: "parent-child" }],
      },
      {
        id: "m-2",
        title: "Launch",
        priority: 4,
        dependencies: [
          { depends_on_id: "m-1", type: "blocks" },
          { depends_on_id: "m-3", type: "related" },
        ],
      },
      { id: "m-3", title: "Fax", status: "tombstone" },
      { id: "m-4", title: "Hello", status: "open", issue_type: "message" },
      { _type: "memory", key: "a" },
    ]
      .map((issue) => `${JSON.stringify(issue)}\n`)
      .join(""),
    [
      { title: "Tiles", body: "Keep them.", prio: "high", fields: { section: "Maps", due: "2027-03-01" } },
      { title: "Launch", prio: "low", needs: ["m-1.1"] },
    ],
  ],
  "Spec Kit": [
    "specs/001-maps/tasks.md",
    "# Tasks: Maps\n## Story 1 (Priority: P1)\n- [X] T001 Set up\n- [ ] T002 [P] [US1] Add tiles\n- [ ] T003 Add pins (depends on T001-T002)\n## Next\n- Models before services\n## Checklist\n- [ ] Each story has a test\n",
    [
      { title: "T002 Add tiles", prio: "high", fields: { spec: "001-maps" } },
      { title: "T003 Add pins (depends on T001-T002)", needs: ["T001", "T002"] },
    ],
  ],
  Kiro: [
    ".kiro/specs/maps/tasks.md",
    "# Implementation Plan\n\n- [x] 1. Set up\n  - _Requirements: 1.1_\n- [-] 2. Add tiles\n- [ ] 2.1 Fetch them\n  - with a cache\n- [ ]* 3. Write tests\n",
    [
      { title: "2. Add tiles", body: "- [ ] 2.1 Fetch them\n  - with a cache" },
      { title: "3. Write tests", prio: "low" },
    ],
  ],
  "todo.txt": [
    "todo.txt",
    "(A) 2026-11-01 Call the bank +shop due:2027-03-01\nx Pay rent\n(D) Sort photos at https://a.test\nxylophone lesson\n",
    [
      { title: "Call the bank +shop", prio: "high", fields: { due: "2027-03-01" } },
      { title: "Sort photos at https://a.test", prio: "low" },
      { title: "xylophone lesson", prio: "medium" },
    ],
  ],
};

test.each(Object.entries(TOOLS))("%s is read in its own terms, however it was saved", (format, [file, text, open]) => {
  const { "colour codes": _, ...saves } = SAVED_AS;
  for (const save of [String, ...Object.values(saves)]) {
    expect(openIn(save(text), file)).toMatchObject(open.map((order) => ({ ...order, art: "dialog" })));
  }
  expect(readTasks(text).format).toBe(format);
});

test("a tool's file that was written by hand is read too", () => {
  const task = (status) =>
    openIn(`# Drop the fax\n**Status:** ${status}\n- [ ] No code is left`, "backlog/tasks/task-9 - fax.md");
  expect([task("Pending"), task("Done")]).toMatchObject([
    [{ title: "Drop the fax", fields: { from: "Backlog.md task-9" } }],
    [],
  ]);
  expect(openIn('{"tasks":[{"id":1,"title":"Tax","details":["EU","UK"]}]}')[0].body).toBe("## Details\n\n- EU\n- UK");
});

test("a task's file that is done has no order", () => {
  expect(openIn(TOOLS["Backlog.md"][1].replace("In Progress", "Done"))).toEqual([]);
});

test.each([
  ['{"id":"a","title":"A"}\n<<<<<<< HEAD', "Line 2 is not valid JSON"],
  ['{"name":"shop"}', 'no list named "tasks"'],
  ['{"tasks":[{"id":1}]}', "tasks.0.title"],
])("JSON that is no list of tasks is refused: %s", (text, message) => {
  expect(() => readTasks(text)).toThrow(message);
});

test("a Kiro task waits for those whose waves end before its own begin", () => {
  const boxes = "- [~] 1. Map\n- [ ] 2. Pins\n  - [ ] 2.1 Draw\n  - [ ] 2.2 Drag\n- [ ] 3. Routes\n- [ ] 4. Print";
  const waves = [["1"], ["2.1"], ["2.2", "3"], ["4"]].map((tasks, id) => ({ id, tasks }));
  const text = `${boxes}\n## Task Dependency Graph\n\`\`\`json\n${JSON.stringify({ waves })}\n\`\`\``;
  const open = readTasks(text, ".kiro/specs/maps/tasks.md").items.filter(isOpenItem);
  expect(open.map(({ needs }) => needs)).toEqual([[], ["1"], ["1"], ["2", "3"]]);
});

test("a merge conflict is refused, unless it is an example", () => {
  const conflict = "<<<<<<< HEAD\n- [ ] Tax\n=======\n- [ ] Feed\n>>>>>>> maps";
  expect(() => readTasks(`# TODO\n${conflict}`)).toThrow("Line 2 starts a merge conflict");
  expect(readTasks(`- [ ] Detect these\n\`\`\`\n${conflict}\n\`\`\``).items).toHaveLength(1);
});

test("a task of Task Master keeps the due date and the criteria that an agent has added", () => {
  const task = { id: 1, title: "Add tax", dueDate: "2027-02-01T09:00:00Z", acceptanceCriteria: ["Norway pays 25%"] };
  expect(openIn(JSON.stringify({ tasks: [task] }))).toMatchObject([
    { fields: { due: "2027-02-01" }, body: expect.stringContaining("Norway pays 25%") },
  ]);
});

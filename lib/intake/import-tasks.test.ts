import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { orders } from "@/db";
import { clocked, world } from "@/e2e/support/night";
import { closeTickedOrders, declineOffers } from "@/lib/changes/followed-files";
import { scanProjects } from "@/lib/changes/scan-projects";
import { undoBatch } from "@/lib/changes/undo";
import { readTasks } from "@/lib/readers/tasks/read";
import { ROOT } from "@/test/scratch";
import { listChangedFiles } from "./changed-files";
import { importPreviewed, previewImport } from "./import-preview";
import { accountOf, importTasks } from "./import-tasks";

function shop(files = undefined) {
  const w = world();
  const repo = w.project("shop", {}, files);
  const { chief } = clocked(w, "2027-03-10T08:00");
  const preview = (file) => previewImport(chief, { project: "shop", source: { file } });
  return {
    chief,
    preview,
    take: (file, choice = undefined) =>
      importPreviewed(chief, { project: "shop", source: { file } }, preview(file).fingerprint, choice).tally,
    all: () => chief.db.select().from(orders).all(),
    async offers(changed = {}) {
      w.write(repo, changed);
      await scanProjects(chief);
      return listChangedFiles(chief);
    },
  };
}

const BEADS = ".beads/issues.jsonl";
const beads = (...issues) => ({
  [BEADS]: issues.map((issue) => JSON.stringify({ status: "open", ...issue })).join("\n"),
});
const blockedBy = (id) => [{ depends_on_id: id, type: "blocks" }];

test("the owner's ticks decide what is imported, and what they left out is not offered again", async () => {
  const { preview, take, all, offers } = shop({ "TODO.md": "## Aim\n- Speed\n## Steps\n- [ ] Tax\n- [ ] Feed" });
  const { rows, passedOver } = preview("TODO.md");
  expect(all()).toEqual([]);
  take("TODO.md", { leave: [rows[1].at], take: [passedOver[0].at] });
  expect(all().map(({ title }) => title)).toEqual(["Speed", "Tax"]);
  expect(await offers()).toEqual([]);
  expect(preview("TODO.md").unticked).toEqual([rows[1].at]);
});

test("a heading with a remark in brackets is no new order where its steps are orders already", async () => {
  const domain = "### 2. Add the domain (after the launch)\n- Buy the name\n- Set the records";
  const { take, all, offers } = shop({ "TODO.md": domain.replace("2. ", "") });
  take("TODO.md");
  const before = all().map(({ title }) => title);
  expect(before).toEqual(["Buy the name", "Set the records"]);
  await offers({ "TODO.md": `# Next steps\n### 1. Create the account\n- Sign up\n${domain}` });
  take("TODO.md");
  expect(all().map(({ title }) => title)).toEqual([...before, "1. Create the account"]);
});

test("a task keeps its order when another comes to share its id", async () => {
  const tax = { id: "a-1", title: "Tax", created_at: "2026-05-01T09:00:00Z" };
  const { take, all, offers } = shop(beads(tax));
  take(BEADS);
  await offers(beads(tax, { id: "a-1", title: "Logo", created_at: "2026-06-01T09:00:00Z" }));
  expect(take(BEADS).added).toBe(1);
  expect(all().map(({ slug, title }) => `${slug}: ${title}`)).toEqual(["tax: Tax", "logo: Logo"]);
  expect(take(BEADS).unchanged).toBe(2);
});

test("a tool's task keeps its order under a new title, and waits only for what is open", async () => {
  const tasks = [
    { id: "a", title: "Tax", dependencies: [...blockedBy("b"), ...blockedBy("c"), ...blockedBy("gone")] },
    { id: "b", title: "Tax" },
    { id: "c", title: "Logo", status: "closed" },
  ];
  const { take, all, offers } = shop(beads(...tasks));
  take(BEADS);
  expect(all()).toMatchObject([
    { slug: "tax", art: "dialog", fields: { after: "tax-2" }, notes: [expect.stringContaining("depends on gone")] },
    { slug: "tax-2" },
  ]);
  expect(await offers(beads(tasks[0], { id: "b", title: "Rates" }, tasks[2]))).toEqual([]);
  expect(take(BEADS)).toMatchObject({ added: 0, updated: 1, unchanged: 1 });
  expect(all()[1]).toMatchObject({ slug: "tax-2", title: "Rates" });
});

test("a guess starts unticked, and is imported only when it is chosen", () => {
  const { chief, preview, take, all } = shop({ "TODO.md": "## Architecture\n- One queue\n## Cart\n- Add tax" });
  const { rows, unticked } = preview("TODO.md");
  expect(rows).toMatchObject([{ notes: [expect.stringContaining("may be a note")] }, { notes: [] }]);
  expect(unticked).toEqual([rows[0].at]);
  const list = readTasks("## Architecture\n- One queue");
  expect(accountOf(importTasks(chief, "shop", { list, file: "notes" })).join()).toContain("Left out 1 line");
  expect(all()).toEqual([]);
  expect(take("TODO.md", { leave: [], take: [] }).added).toBe(2);
  expect(preview("TODO.md")).toMatchObject({ unticked: [], tally: { unchanged: 2 } });
});

test("what nothing marks as open work in a to-do list is warned of, and starts ticked", () => {
  const { preview, take, all } = shop({ "TODO.md": "- Tax\n## Servers\n- Paris\n- Add a mirror" });
  const { unticked, warning } = preview("TODO.md");
  expect(warning).toContain('2 items as open work: "Paris" and "Add a mirror"');
  expect(unticked).toEqual([]);
  take("TODO.md");
  expect(all().map(({ title }) => title)).toEqual(["Tax", "Paris", "Add a mirror"]);
  expect(preview("TODO.md")).toMatchObject({ warning: null, unticked: [] });
});

test("a roadmap's prose adds no order by default, and the import says why", () => {
  const { chief } = shop();
  const list = readTasks(
    "# 商店\n## 购物车\n- 支持多种货币\n- 价格来自服务器\n## Maps\n- Show tiles offline",
    "ROADMAP.md",
  );
  const result = importTasks(chief, "shop", { list, file: "ROADMAP.md" });
  expect([result.tally.added, accountOf(result)]).toEqual([
    0,
    [expect.stringContaining("3 lines that may be no task")],
  ]);
});

test("a plain list of commands is imported by default, whatever its file is called", () => {
  const list = readTasks(
    "Kitchen app\n\n- Scale a recipe\n- Print the list\n\nOther\n\n- Rename the repo",
    "kitchen.md",
  );
  expect(importTasks(shop().chief, "shop", { list, file: "kitchen.md" }).tally.added).toBe(3);
});

test("a TODO in a comment that was imported with its mark is not imported again", () => {
  const { chief, take } = shop({ "TODO.md": "//TODO: round the totals" });
  take("TODO.md");
  const [{ imported }] = chief.db.select().from(orders).all();
  const title = "//TODO: round the totals";
  chief.db
    .update(orders)
    .set({ id: "shop/todo-round", slug: "todo-round", title, imported: { ...imported, title } })
    .run();
  expect(take("TODO.md").added).toBe(0);
});

test("a list too long to show whole passes its guesses over", () => {
  const steps = Array.from({ length: 500 }, (_, n) => `- Add page ${n}`).join("\n");
  const { preview } = shop({ "TODO.md": `${steps}\n## Architecture\n- One queue` });
  expect(preview("TODO.md")).toMatchObject({ more: 0, passedOver: [{ title: "One queue" }] });
});

test("a tick on what an order waits for does not change that order", async () => {
  const feed = { id: "b", title: "Feed", dependencies: blockedBy("a") };
  const { take, offers } = shop(beads({ id: "a", title: "Tax" }, feed));
  take(BEADS);
  await offers(beads({ id: "a", title: "Tax", status: "closed" }, feed));
  expect(take(BEADS)).toMatchObject({ updated: 0, unchanged: 1 });
});

test("two features may have the same task", () => {
  const text = "## Setup\n- [ ] T001 Create the folders";
  const { take } = shop({ "specs/a/tasks.md": text, "specs/b/tasks.md": text });
  expect([take("specs/a/tasks.md").added, take("specs/b/tasks.md").added, take("specs/a/tasks.md").added]).toEqual([
    1, 1, 0,
  ]);
});

test("the same words under a second subject are a new item", async () => {
  const { take, offers } = shop({ "TODO.md": "## Cart\n- Add tests" });
  take("TODO.md");
  expect(await offers({ "TODO.md": "## Search\n- Add tests\n## Cart\n- Add tests" })).toMatchObject([
    { titles: ["Add tests"], ticked: [] },
  ]);
});

describe.each([
  ["## v1.2", "## v1.3"],
  ["## 1.2", "## 1.3"],
  ["## Sprint 4", "## Sprint 5"],
  ["## Release (1.2)", "## Release (1.3)"],
  ["## Next", "## Later"],
])("an item under %j, and then under %j", (first, second) => {
  const under = (heading, box = " ") => `${heading}\n- [${box}] Update the changelog\n`;
  const offered = [{ titles: ["Update the changelog"] }];
  function imported(closed) {
    const own = shop({ "TODO.md": under(first) });
    own.take("TODO.md");
    own.chief.db.update(orders).set({ closed }).run();
    return own;
  }

  test("keeps its open order, and is offered once that is closed", async () => {
    const { chief, take, offers } = imported(null);
    expect(await offers({ "TODO.md": under(second) })).toEqual([]);
    expect(take("TODO.md").added).toBe(0);
    chief.db.update(orders).set({ closed: "done" }).run();
    expect(await offers()).toMatchObject(offered);
  });

  test.each([
    ["done", "gone", ""],
    ["dropped", "ticked", under(first, "x")],
  ])("is offered unticked if its order is %s and the old line is %s", async (closed, _, old) => {
    const { take, preview, offers } = imported(closed);
    expect(await offers({ "TODO.md": `${under(`${first} (1/2)`)}- [x] Logo` })).toEqual([]);
    expect(await offers({ "TODO.md": old + under(second) })).toMatchObject(offered);
    const { rows, unticked } = preview("TODO.md");
    const row = rows.find(({ result }) => result === "added");
    expect(unticked).toEqual([row.at]);
    expect(row.notes.join()).toContain(`An order with these words was ${closed}`);
    expect(take("TODO.md", { leave: unticked, take: [] }).added).toBe(0);
    expect(await offers()).toMatchObject(offered);
    expect(take("TODO.md", { leave: [], take: [] }).added).toBe(1);
    expect(await offers()).toEqual([]);
    expect(take("TODO.md", { leave: [], take: [] }).added).toBe(0);
  });

  test("is offered beside an old line that was never ticked", async () => {
    expect(await imported("done").offers({ "TODO.md": under(first) + under(second) })).toMatchObject(offered);
  });

  test("is offered a third time after a no to the second", async () => {
    const { chief, offers } = imported("done");
    const [{ fresh }] = await offers({ "TODO.md": under(second) });
    declineOffers(chief, "shop", "TODO.md", fresh);
    expect(await offers({ "TODO.md": `${under(second)}\n` })).toEqual([]);
    expect(await offers({ "TODO.md": under("## Sprint 6") })).toMatchObject(offered);
  });
});

test("an item recurs under the same heading once its old line is ticked, and the import says why it is left out", () => {
  const { chief } = shop();
  const read = (text) => importTasks(chief, "shop", { list: readTasks(text, "TODO.md"), file: "TODO.md" });
  read("- [ ] Pay rent");
  chief.db.update(orders).set({ closed: "done" }).run();
  const result = read("- [x] Pay rent\n- [ ] Pay rent");
  expect(result.passedOver).toMatchObject([{ reason: "an order with these words was done: shop/pay-rent" }]);
  expect(accountOf(result).join()).toContain("Left out 1 item with the words of an order that was done or dropped");
});

describe("a file that was imported", () => {
  test("offers its new items until they are imported or declined, and no other file does", async () => {
    const { chief, take, offers } = shop({ "TODO.md": "- [ ] Tax", "PLAN.md": "- [ ] Maps" });
    take("TODO.md");
    const [offer, ...others] = await offers({ "TODO.md": "- [ ] Tax\n- [ ] Feed", "PLAN.md": "- [ ] Pins" });
    expect([offer, others]).toMatchObject([{ project: "shop", file: "TODO.md", titles: ["Feed"] }, []]);
    declineOffers(chief, "shop", "TODO.md", offer.fresh);
    expect(await offers({ "TODO.md": "- [ ] Tax\n- [ ] Feed\n- [ ] Logo" })).toMatchObject([{ titles: ["Logo"] }]);
    take("TODO.md");
    expect(listChangedFiles(chief)).toEqual([]);
  });

  test.each([
    "## Cart\n- [x] Add tax",
    "## Cart ✅ (done)\n- [x] Add tax — in 3f2a1",
    "## Cart\n- ~~Add tax~~",
    "## Cart\n## Done\n- Add tax",
  ])("offers to close an order whose item is ticked: %j", async (text) => {
    const { take, offers } = shop({ "TODO.md": "## Cart\n- [ ] Add tax" });
    take("TODO.md");
    expect(await offers({ "TODO.md": text })).toMatchObject([{ fresh: [], ticked: [{ title: "Add tax" }] }]);
  });

  test("closing frees what came after the order, needs the tick to be there still, and can be undone", async () => {
    const feed = { id: "b", title: "Feed", dependencies: blockedBy("a") };
    const { chief, take, all, offers } = shop(beads({ id: "a", title: "Tax" }, feed));
    take(BEADS);
    await offers();
    const close = () => closeTickedOrders(chief, "shop", BEADS, ["shop/tax"]);
    expect(close).toThrow("no longer ticked");
    await offers(beads({ id: "a", title: "Tax", status: "closed" }, feed));
    const batch = close();
    expect(all().map(({ closed, fields }) => [closed, fields.after])).toEqual([
      ["dropped", undefined],
      [null, undefined],
    ]);
    expect(listChangedFiles(chief)).toEqual([]);
    undoBatch(chief, batch);
    expect(all().map(({ closed, fields }) => [closed, fields.after])).toEqual([
      [null, undefined],
      [null, "tax"],
    ]);
  });

  test("says so when it can no longer be read", async () => {
    const { take, offers } = shop(beads({ id: "a", title: "Tax" }));
    take(BEADS);
    expect(await offers({ [BEADS]: "<<<<<<< HEAD" })).toMatchObject([{ problem: expect.stringContaining("Line 1") }]);
  });
});

test("an order whose title kept the marks of its line is still that item", async () => {
  const { take, all, offers } = shop({ "TODO.md": "- `###` Tax\n- `1.`Maps\n- `<span>`Fees`</span>`" });
  take("TODO.md");
  expect(all().map(({ title }) => title)).toEqual(["### Tax", "1.Maps", "<span>Fees</span>"]);
  await offers({ "TODO.md": "- [ ] Logo\n## Later\n- ### Tax\n1.Maps\n- [ ] <span>Fees</span>" });
  take("TODO.md");
  expect(all()).toHaveLength(4);
});

describe("what 0.1.0 imported", () => {
  /** These files, and the rows that `chief import` of 0.1.0 stored for them. */
  const recorded = JSON.parse(readFileSync(join(ROOT, "test/fixtures/imports/0.1.0.json"), "utf8"));
  function upgraded() {
    const own = shop(recorded.files);
    for (const row of recorded.orders) {
      const [fields, notes, imported] = [row.fields, row.notes, row.imported].map((json) => JSON.parse(json));
      own.chief.db
        .insert(orders)
        .values({ ...row, fields, notes, imported, createdAt: 0 })
        .run();
    }
    return own;
  }

  test("is not imported again, and its orders stay as they are", async () => {
    const { chief, take, all, offers } = upgraded();
    expect(await offers()).toEqual([]);
    const before = all();
    for (const file of [
      "TODO.md",
      "docs/TODO.txt",
      "PLAN.md",
      "BACKLOG.md",
      "todo.txt",
      BEADS,
      "specs/001-maps/tasks.md",
    ])
      expect(take(file), file).toMatchObject({ added: 0, updated: 0, kept: 0 });
    const source = { name: "task-4.md", text: recorded.files["backlog/tasks/task-4.md"] };
    expect(previewImport(chief, { project: "shop", source })).toMatchObject({ rows: [], passedOverCount: 1 });
    expect(take("backlog/tasks").added).toBe(0);
    expect(all()).toEqual(before);
  });

  test("is not offered again once it is done, unless it recurs", async () => {
    const { chief, offers } = upgraded();
    chief.db.update(orders).set({ closed: "done" }).run();
    expect(await offers()).toEqual([]);
    expect(await offers({ "TODO.md": "## Sprint 9\n- [ ] Validate the postcode" })).toMatchObject([
      { titles: ["Validate the postcode"] },
    ]);
  });

  test("takes over an item that has changed in its file", async () => {
    const { take, all, offers } = upgraded();
    await offers({ "todo.txt": "(A) 2026-11-01 Call the bank due:2027-04-01" });
    expect(take("todo.txt")).toMatchObject({ added: 0, updated: 1 });
    expect(all().find(({ title }) => title === "Call the bank")?.fields).toEqual({ due: "2027-04-01" });
  });

  test("stays in step with its file", async () => {
    const text = `${recorded.files["TODO.md"].replace("[ ] Validate", "[x] Validate")}- [ ] Gift cards`;
    expect(await upgraded().offers({ "TODO.md": text })).toMatchObject([
      { file: "TODO.md", titles: ["Gift cards"], ticked: [{ title: "Validate the postcode" }] },
    ]);
  });
});

test.each([
  ["## Basket\n- [x] Add tests\n- [ ] Tax", true],
  ["## Search\n- [x] Add tests\n## Cart\n- [ ] Tax", false],
])("a tick under another heading closes an order only where its own was renamed: %j", async (text, closes) => {
  const { take, all, offers } = shop({ "TODO.md": "## Cart\n- [ ] Add tests\n- [ ] Tax" });
  take("TODO.md");
  expect(JSON.stringify(await offers({ "TODO.md": text })).includes(all()[0].id)).toBe(closes);
});

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseOrders } from "@/lib/orders/format/parse";
import { formatOrders } from "@/lib/orders/format/write";
import { SAVED_AS, sample } from "@/test/samples";
import { makeScratch } from "@/test/scratch";
import { findTodoFiles, parseTodo } from "./todo";

const titles = (text) => parseTodo(text).drafts.map(({ title }) => title);
const slugs = (text) => parseTodo(text).drafts.map(({ slug }) => slug);

test("the samples read as their open items", () => {
  expect(parseTodo(sample("todo-boxes.md"))).toMatchObject({
    skipped: 3,
    drafts: [
      { title: "Validate the postcode", body: "- only for domestic addresses", fields: { section: "Checkout" } },
      { title: "Remember the basket", body: "" },
      { title: "Compress product photos", art: "dialog" },
    ],
  });
  expect(titles(sample("todo-lines.md"))).toEqual(["Add frost dates", "export the bed layout as PDF"]);
});

test.each(Object.entries(SAVED_AS))("a list reads the same with %s", (_, save) => {
  for (const text of [sample("todo-boxes.md"), `${sample("todo-lines.md")}Café prüfen\n`]) {
    expect(parseTodo(save(text))).toEqual(parseTodo(text));
  }
});

test.each([
  [
    "numbers and other bullets",
    "1. One\n2) Two\n• Three\n-Four\n+ [ ] Five",
    ["One", "Two", "Three", "Four", "Five"],
    0,
  ],
  [
    "marks of done",
    "- ~~a~~\n- ✅ b\n- c (done)\n- DONE d\n- [✓] e\n- [-] f\n- [~] Half\n- Done button",
    ["Half", "Done button"],
    6,
  ],
  ["finished sections", "## Offen\n- Eins\n## ✅ Erledigt\n### Mai\n- Zwei\n## Later\n- Three", ["Eins", "Three"], 1],
  ["labels", "TODO:\nCall Sam\n\nDone:\nPay rent", ["Call Sam"], 1],
  ["an introduction", "# Plans\n\nWhat is left to do\n\n## App\nIn no order.\n- Ship", ["Ship"], 0],
  ["boxes under a bullet", "- Checkout\n  - [ ] Tax\n  - [x] Coupons", ["Tax"], 1],
  ["an open box under a ticked one", "- [x] Search\n  - [ ] Typos\n  - [x] Index", ["Typos"], 2],
  ["a table", "| # | Task | Status |\n|--|--|--|\n| 1 | Tax | open |\n| 2 | Logo | Done |", ["Tax"], 1],
  ["described headings", "# TODO\n## Add search\nPeople ask for it.\n## Notes\n## [x] Logo", ["Add search"], 1],
  ["only headings", "# TODO\n## Add search\n## Fix the logo\n## Done", ["Add search", "Fix the logo"], 0],
  ["a bare line beside a list", "- One\n\nTODO: two\n\nThree", ["One", "two", "Three"], 0],
  ["a bare line that heads a list", "Garden\n- One\n\nDone\n- Two", ["One"], 1],
  ["code, comments and front matter", "---\ntags:\n- a\n---\n<!--\n- b\n-->\n```\n- c\n```\n- d", ["d"], 0],
  [
    "marks that are text",
    "- Fix `a_b_c` in __init__.py, 2 * 3 * 4\n- [x](http://x.test) it",
    ["Fix a_b_c in __init__.py, 2 * 3 * 4", "x it"],
    0,
  ],
  ["nothing", "# TODO\n\n- [ ]\n- Nothing yet.", [], 0],
])("%s", (_, text, open, skipped) => {
  expect(titles(text)).toEqual(open);
  expect(parseTodo(text).skipped).toBe(skipped);
});

test("nothing of a long or linked item is lost", () => {
  const long = "word ".repeat(40).trim();
  const [first, second] = parseTodo(`- ${long}\n- See [the bug](http://x.test/1)\n\t- soon`).drafts;
  expect(first.body).toBe(long);
  expect(second).toMatchObject({ title: "See the bug", body: "See [the bug](http://x.test/1)\n- soon" });
});

test("an item cannot label itself, also by way of the ledger", () => {
  const { drafts } = parseTodo("- Ship it\n  art: autonomous");
  expect(parseOrders(formatOrders(drafts))).toMatchObject([{ art: "dialog", body: "art: autonomous" }]);
});

test("a fence left open over items is named", () => {
  expect(() => parseTodo("- One\n```\n- Two")).toThrow("line 2 is not closed");
});

describe("slugs", () => {
  test("depend on nothing but the item", () => {
    const long = "Move the newsletter sign-up form from the footer to the";
    const items = ["Learn C", "Learn C++", "Learn C#", `${long} top`, `${long} side`].map((item) => `- ${item}`);
    const alone = items.flatMap(slugs);
    expect(new Set(alone).size).toBe(items.length);
    expect(slugs(items.toReversed().join("\n"))).toEqual(alone.toReversed());
  });

  test("tell the same words under two subjects apart, whichever came first", () => {
    const [checkout] = slugs("## Checkout\n- Add tests");
    const [search, again] = slugs("## Search\n- Add tests\n## Checkout\n- Add tests");
    expect(again).toBe(checkout);
    expect(search).not.toBe(checkout);
  });

  test("stay when an item moves up in urgency or gains details", () => {
    expect(slugs("## In progress\n1. [ ] **Add tests.**\n   - unit")).toEqual(slugs("## Backlog\n- Add tests"));
  });

  test("are shared by a repeated item, which keeps all its details", () => {
    expect(parseTodo("- Tax\n  EU\n- Tax\n  UK").drafts).toMatchObject([{ slug: "tax", body: "EU\n\nUK" }]);
  });
});

test("finds a repo's to-do files, but no empty one, folder or link to the outside", () => {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const repo = join(scratch.dir, "repo");
  scratch.write(repo, { "TODO.md": "a", "docs/Backlog.txt": "b", "tasks/x": "c", "todos.md": "", "todo.ts": "d" });
  scratch.write(scratch.dir, { secret: "e" });
  symlinkSync(join(scratch.dir, "secret"), join(repo, "tasks.md"));
  expect(findTodoFiles(repo)).toEqual(["TODO.md", "docs/Backlog.txt"]);
});

import { describe, expect, test } from "vitest";
import { parseOrders } from "@/lib/orders/format/parse";
import { formatOrders } from "@/lib/orders/format/write";
import { SAVED_AS, sample } from "@/test/samples";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

function parseTodo(text, file = "") {
  const { items } = readTasks(text, file);
  return {
    drafts: items.filter(isOpenItem).map(({ draft }) => draft),
    skipped: items.filter(({ finished }) => finished).length,
  };
}
const titles = (text) => parseTodo(text).drafts.map(({ title }) => title);
const slugs = (text) => parseTodo(text).drafts.map(({ slug }) => slug);

test("working rules are no orders, though a feature may be about rules", () => {
  const text = "## Coding rules\n- Never push\n## Restart instructions\n- Run make\n## Tax rules\n- Add Norway";
  expect(titles(text)).toEqual(["Add Norway"]);
});

test("todo.txt is read with any kind of space", () => {
  expect(parseTodo("(A)\u00A0Renew\tdue:2027-02-01", "todo.txt").drafts).toMatchObject([
    { title: "Renew", prio: "high" },
  ]);
});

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
  ["numbers and other bullets", "1. One\n2) Two\n• Three\n-Four\n5). Five", ["One", "Two", "Three", "Four", "Five"], 0],
  ["marks of done", "- ~~a~~\n- ✅ b\n- c (done)\n- DONE d\n- Done button", ["Done button"], 4],
  [
    "remarks of done",
    "- a (fixed in 1.2)\n- ~~b~~ no longer needed\n- c ✅ 2026-05-01\n- Tax\n## v1 (released)\n- d",
    ["Tax"],
    4,
  ],
  [
    "a word of done that is set off",
    "- (done) a\n- Completed: b\n- c (ok)\n- d // done\n- e (done by Sam)\n- Step 2: ✅ f\n- ~~g~~.\n- Position: fixed\n- Complete: the form",
    ["Position: fixed", "Complete: the form"],
    7,
  ],
  ["round boxes", "() Tax\n(x) Logo\n() Maps", ["Tax", "Maps"], 1],
  ["an open box that ends in DONE", "- [ ] New logo DONE\n- [ ] Move cards to DONE", ["Move cards to DONE"], 0],
  ["addresses under a list", "- Tax\n\nhttps://a.test\nhttps://b.test\nhttps://c.test", ["Tax"], 0],
  ["a tag that the item is about", "- [ ] <br> is doubled", ["<br> is doubled"], 0],
  ["kinds of boxes", "- [✓] e\n- [-] f\n- [~] Half\n- [/] Begun\n- ⬜ Drawn", ["Half", "Begun", "Drawn"], 2],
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
    "- Fix `a_b_c` in __init__.py, __str__, 2 * 3 * 4\n- [x](http://x.test) it",
    ["Fix a_b_c in __init__.py, __str__, 2 * 3 * 4", "x it"],
    0,
  ],
  [
    "notes beside boxes",
    "# TODO\n## Why\n- Speed\n## Steps\n- [ ] Index\n- see the wiki\n## Later\n### UI\n- Themes",
    ["Index", "Themes"],
    0,
  ],
  ["bullets right under the title", "# TODO\n* Zip viewer\n\n[x] Linter", ["Zip viewer"], 1],
  ["a contents list", "- [Shop](#shop)\n## Legend\n- [ ] open\n- [x] done\n## Shop\n- [ ] Tax", ["Tax"], 0],
  [
    "phases, listed and described",
    "- [x] Phase 1: Login\n- [ ] **Phase 2: Feed**\n## Phase 1: Login\n- [ ] Members sign in\n## Phase 2: Feed\n- [ ] RSS",
    ["Phase 2: Feed"],
    1,
  ],
  [
    "criteria",
    "## Phase 1 ✅\n- [x] Login\n\n**Exit criteria:**\n- [ ] It is fast\n## Phase 2\n- [ ] Feed",
    ["Feed"],
    1,
  ],
  [
    "tasks with criteria",
    "## Task 1: Login\nAcceptance criteria:\n- [x] a\n## Task 2: Feed\nAcceptance criteria:\n- [ ] b",
    ["Task 2: Feed"],
    1,
  ],
  [
    "tasks with fields",
    "## Slow search\n- Status: open\n- Priority: high\n## Bad logo\n- Status: fixed",
    ["Slow search"],
    1,
  ],
  ["a group with steps", "- [ ] Search\n  - [ ] Index\n  - [ ] Typos", ["Search"], 0],
  [
    "bullets that are labels",
    "- Backend:\n  - Cache\n- Add support for:\n  - PNG\n- Done\n  - Logo",
    ["Cache", "Add support for:"],
    1,
  ],
  ["a label right under a list", "- Cache\nFrontend\n- Themes", ["Cache", "Themes"], 0],
  ["an indented list", "Plans\n\n\t- Cache\n\t- Themes", ["Cache", "Themes"], 0],
  ["a list in HTML", "<details>\n<summary>Done</summary>\n- Logo\n</details>\n\n## Open\n- Tax", ["Tax"], 1],
  ["code that is not indented", "- Run it\n  ```\n- a\n  ```\n- Ship", ["Run it", "Ship"], 0],
  ["notes in a list without boxes", "## Shop\n- Tax\n## Notes\n- Runs on port 80", ["Tax"], 0],
  [
    "labels with bullets over bare lines",
    "- Prio 1\nCache the tiles\nLog the errors",
    ["Cache the tiles", "Log the errors"],
    0,
  ],
  ["an open box that was dropped", "- [ ] Fax — DROPPED in May\n- [ ] Log dropped frames", ["Log dropped frames"], 0],
  [
    "a ranking beside boxes",
    "## Cache\n- [ ] Add it\n## High priority\n1. The cache\n## Milestones\n- 🚧 Beta",
    ["Add it"],
    0,
  ],
  [
    "described headings with details",
    "## Print\nFor A4.\n## Share\nBy link.\n- No login\n## Export\nAs GPX.",
    ["Print", "Share", "Export"],
    0,
  ],
  ["a strike over two lines", "- ~~Cache the\n  tiles~~ **Done** in May\n- Tax", ["Tax"], 1],
  [
    "tagged headings under their legend",
    "- **[P0]** Stops the launch\n- **[P1]** Soon after\n## Mail\n### [P0] Keys are logged\nIn main.go.\n### [P1] No retries\n- Mails get lost\n### [P1] No alarm\nWe find out late.",
    ["[P0] Keys are logged", "[P1] No retries", "[P1] No alarm"],
    0,
  ],
  ["ranked tasks, which are no legend", "- P0: Fix the cart\n- P1: Add tax", ["P0: Fix the cart", "P1: Add tax"], 0],
  [
    "states before tasks, which are no legend",
    "- [ ] Blocked: tax\n- [ ] Pending: logo",
    ["Blocked: tax", "Pending: logo"],
    0,
  ],
  ["a legend without a heading", "- [ ] Not started\n- [x] Done\n## Shop\n- [ ] Tax", ["Tax"], 0],
  ["a milestone that says it is complete", "- 🚧 v1.2 Maps (complete 2026-06-16)\n- Tax", ["Tax"], 1],
  ["done in other languages", "- Logo (hecho)\n- Tax\n## Сделано\n- Cart\n## 已完成\n- Maps", ["Tax"], 3],
  ["bullets right under a number", "1) Search\n- Index\n- Typos\n2) Maps\n\n- Tax", ["Search", "Maps", "Tax"], 0],
  [
    "mostly bare headings",
    "# Check the forms\n# Add a sitemap\n# Fix the menu\n# Shop\n- Tax",
    ["Check the forms", "Add a sitemap", "Fix the menu", "Tax"],
    0,
  ],
  ["list items in HTML", "<ul>\n<li>Tax</li>\n<li><s>Logo</s></li>\n</ul>", ["Tax"], 1],
  ["bugs beside boxes", "- [ ] Tax\n## Known bugs\n- The total is wrong", ["Tax", "The total is wrong"], 0],
  ["an empty box among bullets", "- Tax\n- Marks\n  - []", ["Tax", "Marks"], 0],
  [
    "a phase that is not broken down yet",
    "### Phase 1: Login\n- [x] 01-01: Forms\n### Phase 2: Feed\n**Goal:** People subscribe\n**Plans:** 0 plans\n\nPlans:\n- [ ] TBD",
    ["Phase 2: Feed"],
    1,
  ],
  [
    "labels over ticked lines",
    "- Login:\n    ✔ Checks the mail\n    ✔ Checks the name\n- Add tax:\n    ✔ Norway",
    ["Add tax:"],
    2,
  ],
  ["a label over such a label", "- News\n  - Editor:\n    ✔ Checks the title\n- Tax", ["Tax"], 0],
  ["stars for nesting", "* Rework the parser\n** One node each\n* Tax", ["Rework the parser", "Tax"], 0],
  ["two bullets for nesting", "* Build a bench\n* * Count the hits", ["Build a bench"], 0],
  ["one space for nesting", "* Styling\n * Edges\n  * Round\n * Loader\n* Tax\n * Norway", ["Styling", "Tax"], 0],
  ["one space as a slip", "* Styling\n * Logo\n* Tax", ["Styling", "Logo", "Tax"], 0],
  [
    "boxes in HTML",
    '<div>\n  <input type="checkbox">\n  <span>Tax</span>\n</div>\n<label><input type="checkbox" checked> Logo</label>\n- <input type="checkbox"> Maps',
    ["Tax", "Maps"],
    1,
  ],
  [
    "a box in a sentence",
    '- Style the <input type="checkbox" checked>',
    ['Style the <input type="checkbox" checked>'],
    0,
  ],
  [
    "other spellings of a box",
    "( ) Tax\n(x) Logo\n- \\[ \\] Maps\n- **[x]** Cart\n- **[ ] Fees**",
    ["Tax", "Maps", "Fees"],
    2,
  ],
  ["other spellings of a tick", "v -- Logo\n-- Tax\n- :white_check_mark: Cart\n~~- Fax~~", ["Tax"], 3],
  ["a box above its words", "- [ ]\n  Tax\n- [ ] Maps", ["Tax", "Maps"], 0],
  ["a heading in a bullet", "* ### Tax\n* ### [x] Logo", ["Tax"], 1],
  ["numbers without a space", "1.Tax\n2)Maps\n3. Fees", ["Tax", "Maps", "Fees"], 0],
  ["a list that is all one quote", "# TODO\n> - Tax\n> - ~~Logo~~", ["Tax"], 1],
  [
    "headings that ask for a change",
    "# TODO Add a sitemap\n# Fix the menu\n# Shop\n- Tax\n# Maps\n# Build system\n# Cart\n- ~~Logo~~\n# Fax",
    ["Add a sitemap", "Fix the menu", "Tax"],
    1,
  ],
  ["nothing", "# TODO\n\n- [ ]\n- Nothing yet.", [], 0],
])("%s", (_, text, open, skipped) => {
  expect(titles(text)).toEqual(open);
  expect(parseTodo(text).skipped).toBe(skipped);
});

test.each([
  ["notes-beside-boxes.md", ["Cache the tiles"]],
  ["finished-phase.md", ["Phase 2: Routes"]],
  ["label-line.md", ["Water reminders", "Seed calendar", "Move to a new host"]],
])("%s, however it was saved", (name, open) => {
  for (const save of [String, ...Object.values(SAVED_AS)]) expect(titles(save(sample(name)))).toEqual(open);
});

test("what is passed over has a reason, and a guess has a note", () => {
  expect(readTasks("## Aim\n- Speed\n## Steps\n- [ ] Index").items[0].passedOver).toBe("a note beside boxes");
  expect(parseTodo("- One\n\nTwo").drafts.map(({ notes }) => notes.length)).toEqual([0, 1]);
  expect(parseTodo("## Design\n- One queue", "PLAN.md").drafts[0].notes).toHaveLength(1);
  expect(parseTodo("## Design\n- One queue\n## Next\n- Build it", "PLAN.md").drafts).toMatchObject([
    { title: "Build it", notes: [] },
  ]);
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

test.each([
  ["a numbered step without a box", "## Cart\n- [ ] Tax\n## Demo\n1. [x] Slides\n2. Film", ["Tax", "Film"]],
  [
    "a line after indented ones",
    "Show the sums for:\n    Days\n    Years\n\nAdd tax",
    ["Show the sums for:", "Add tax"],
  ],
  ["a drawn box under a finished item", "- ✅ Cart\n  - ✅ Totals\n  - ⬜ Coupons", ["Coupons"]],
  ["bug fixes beside boxes", "- [ ] Tax\n\nCart bug fixes:\n\n- Rounding", ["Tax", "Rounding"]],
  ["a wrapped line with a colon", "- Add a demo\nof how it is done in loops:\n- Tax", ["Add a demo", "Tax"]],
])("the tasks of %s", (_, text, expected) => {
  expect(titles(text)).toEqual(expected);
});

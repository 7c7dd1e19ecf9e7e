import { expect, test } from "vitest";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

test.each([
  ["a heading that describes", "## Architecture\n- One queue\n- Split the worker", ["Split the worker"], ["One queue"]],
  [
    "faults, which are statements too",
    "## Cart\n- The total is wrong\n- It crashes",
    ["The total is wrong", "It crashes"],
    [],
  ],
  ["the end of a sentence", "This choice lets us:\n1. Test alone\n## Cart\n- Tax", ["Tax"], ["Test alone"]],
  ["a sentence about work", "These are the things we need:\n- Tax", ["Tax"], []],
  ["a list beside the tasks", "## Servers\n- Paris\n## Bugs\n- Logo\n## Tasks\n- Tax", ["Logo", "Tax"], ["Paris"]],
  ["subjects alone", "## Cart\n- Tax\n## Later\n- Logo", ["Tax", "Logo"], []],
  ["code without a fence", 'Add tax\n\nkey = 1\n"a": 2,\n"b": 3\n\n- the token', ["Add tax"], ["the token"]],
  [
    "described headings",
    "# TODO\n## Add search\nPeople ask.\n## Hosting\nIt runs in Paris.\n## Summary\nAll is well.",
    ["Add search"],
    ["Hosting"],
  ],
  [
    "a table beside a list",
    "- Add tax\n## Parts\n| Part | Status |\n|--|--|\n| Cart | Pending |",
    ["Add tax"],
    ["Cart"],
  ],
  ["instructions", "- Add tax\n## How to deploy\n1. Run make", ["Add tax"], []],
  [
    "links",
    "- Add tax\n## Charts\n- https://a.test\n- https://b.test",
    ["Add tax"],
    ["https://a.test", "https://b.test"],
  ],
  [
    "a command in another language",
    "## Architecture\n- Agregar una cola\n- Una cola",
    ["Agregar una cola"],
    ["Una cola"],
  ],
  [
    "a flow chart",
    `## Test path\n${["A pupil signs up", ..."abcdef"].map((step, at) => `${"  ".repeat(at)}- ${step}`).join("\n")}\n## Later\n- Docs`,
    ["Docs"],
    ["A pupil signs up"],
  ],
  ["limitations", "- Add tax\n## Known limitations\n- One currency", ["Add tax"], ["One currency"]],
  ["commands that are rules", "- Add tax\n## Best practices\n- Write tests first", ["Add tax"], []],
  ["estimates", "- Add tax\n## Timeline estimate\n- Phase 1: two days", ["Add tax"], ["Phase 1: two days"]],
  ["a list of files", "## Cart\n- `a.ts` - Totals\n- `b.ts` - Rates", [], ["a.ts - Totals", "b.ts - Rates"]],
  ["what a command will do", "- Add tax\n\nThis will:\n1. Build the app", ["Add tax"], []],
  ["a note among tasks", "- Add tax\n- **Note**: rates vary", ["Add tax"], []],
  ["labels with a bullet", "* Todo:\n- Tax\n* Done:\n- Logo", ["Tax"], []],
  ["a statement that its list finishes", "The app should be:\n- fast\n- small", [], ["The app should be:"]],
  ["lines that say they are over", "- Tax\n- Fax (wontfix)\n- Coins -- not needed\n- Sort -> ok", ["Tax"], []],
  [
    "a command before the first label",
    "fix the header\nadd a footer\n\nbugs:\n- Logo",
    ["fix the header", "add a footer", "Logo"],
    [],
  ],
  ["a goal beside the steps", "## Objective\n- Quick search\n## Steps\n1. Index\n2. TBD", ["Index"], ["Quick search"]],
  ["a log", "# Bugs\n- Logo\n# Log\n- 11.12.2025:\n  1. New cart", ["Logo"], []],
  ["a command that its list finishes", "Add support for:\n- Norway\n- Peru", ["Add support for:"], []],
  ["a command over tasks", "Fix these bugs:\n- Logo\n- Tax", ["Logo", "Tax"], []],
  ["a tick as an ornament", "## ✅ Part 1: Cart\n- [ ] Tax", ["Tax"], []],
  [
    "other marks of finished work",
    "- [ok] Cart\n- ~Old logo~\n- **BUG** DONE rounding\n- NOT DONE tax",
    ["NOT DONE tax"],
    [],
  ],
  ["a dash that the legend explains", "- [ ] means open\n- [-] means started\n## Cart\n- [-] Tax", ["Tax"], []],
  ["a fence on a bullet", "- [ ] Tax\n  - ```js\n    rate()\n    ```\n- [ ] Logo", ["Tax", "Logo"], []],
  ["a doubled bullet", "- Add tax\n- - in Norway", ["Add tax"], []],
  ["a signed file", "- [ ] Tax\n## Reading\n- Rates\n\n**Last updated:** May\n**Status:** Pending", ["Tax"], []],
  [
    "Spec Kit's boxes without an id",
    "- [ ] Phase 1: Cart\n- [ ] Phase 2: Launch\n## Phase 1: Cart\n- [ ] T001 Add tax\n## Review\n- [ ] All have paths",
    ["Phase 2: Launch", "T001 Add tax"],
    ["All have paths"],
  ],
  ["requirements", "- Add tax\n## System requirements\n- Node 22", ["Add tax"], ["Node 22"]],
  ["a story under a title", "# Game description\n1. The clock starts", [], ["The clock starts"]],
  [
    "a linter's output",
    "lint?\nsrc/cart.ts:4:2: unused total\nconst total\nfix the logo",
    ["lint?", "fix the logo"],
    ["src/cart.ts:4:2: unused total", "const total"],
  ],
  ["a TODO in a comment", "//TODO: round the totals\n// FIXME logo", ["round the totals", "logo"], []],
  ["the name of the list", "TODO list\n\n1. Add tax", ["Add tax"], []],
  ["a line that only names the list", "fix the tax\n\ntodo list", ["fix the tax"], []],
  ["a label with a bullet", "- Left over:\n- Tax", ["Tax"], []],
  ["versions as labels", "v1\nround the totals\n\nv2\nnew logo", ["round the totals", "new logo"], []],
  [
    "a short line that wraps",
    "Move the prices to one file\nand read them from the\ncart",
    ["Move the prices to one file and read them from the cart"],
    [],
  ],
  ["a subject whose one step is done", "- Tooling\n  - ~~Run the tests in CI~~\n- Tax", ["Tax"], []],
  ["work after the release, beside boxes", "- [ ] Tax\n## Post-v1\n- Coupons", ["Tax", "Coupons"], []],
  [
    "a paragraph that is the whole list",
    "# To do\nTotals are off. They round twice.",
    ["Totals are off. They round twice."],
    [],
  ],
  [
    "planned features with their details",
    "## Planned\n### Coupons\nCodes for a discount.\n\n**Kinds:**\n- Fixed\n### Saved carts\nSaves a cart.",
    ["Coupons", "Saved carts"],
    [],
  ],
  ["an open box under a finished heading", "## Cart (done)\n- [x] Totals\n- [ ] Coupons", ["Coupons"], []],
  ["only described subjects", "# TODO\n## Search\nPeople ask.\n## Maps\nTiles are slow.", ["Search", "Maps"], []],
  [
    "a sentence that asks, beside a list",
    "- Tax\n\nThe footer needs a link.\n\nThat is all.",
    ["Tax", "The footer needs a link."],
    [],
  ],
  ["the state before the steps", "## Current state analysis\n- No roles\n## Steps\n1. Roles", ["Roles"], ["No roles"]],
  [
    "a short first line among its like",
    "Logo\n\ntax for Norway\n\nnew map tiles",
    ["Logo", "tax for Norway", "new map tiles"],
    [],
  ],
  ["rejected work", "- [ ] Tax\n## Not doing\n- [ ] Fax\n## Rejected ideas\n- Coins", ["Tax"], []],
])("what is sure and what is a guess: %s", (_, text, sure, guesses) => {
  const open = readTasks(text).items.filter(isOpenItem);
  const titles = (guessed) => open.filter(({ guess }) => guess === guessed).map(({ draft }) => draft.title);
  expect([titles(false), titles(true)]).toEqual([sure, guesses]);
  for (const { guess, draft } of open) expect(draft.notes.length > 0).toBe(guess);
});

test.each(["# TODO", "TODO\n====", "## TODO", "TODO:", "# Backlog"])(
  "a plain bullet among boxes under %j is a note",
  (title) => {
    expect(readTasks(`${title}\n- [ ] Tax\n- Stripe takes the payments`, "TODO.md").items).toMatchObject([
      { passedOver: null, guess: false },
      { passedOver: "a note beside boxes" },
    ]);
  },
);

test("a list without boxes under the title is a guess where the file's other tasks have them", () => {
  expect(readTasks("# TODO\n- Use Stripe\n## Later\n- [ ] Tax\n- Maps", "TODO.md").items).toMatchObject([
    { guess: true },
    { guess: false },
    { passedOver: null, guess: false },
  ]);
});

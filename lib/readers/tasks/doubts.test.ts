import { expect, test } from "vitest";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

test.each([
  ["a heading that describes", "## Architecture\n- One queue\n- Split the worker", ["Split the worker"], ["One queue"]],
  [
    "statements",
    "## Cache\n- The cache is a map\n- We keep it in Redis",
    [],
    ["The cache is a map", "We keep it in Redis"],
  ],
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
    "# TODO\n## Add search\nPeople ask.\n## Hosting\nIt runs in Paris.",
    ["Add search"],
    ["Hosting"],
  ],
  [
    "a table beside a list",
    "- Add tax\n## Parts\n| Part | Status |\n|--|--|\n| Cart | Pending |",
    ["Add tax"],
    ["Cart"],
  ],
  ["instructions", "- Add tax\n## How to deploy\n1. Run make", ["Add tax"], ["Run make"]],
  [
    "links",
    "- Add tax\n## Charts\n- https://a.test\n- https://b.test",
    ["Add tax"],
    ["https://a.test", "https://b.test"],
  ],
  ["standing rules", "## Git\n- Never push\n- Always rebase", [], ["Never push", "Always rebase"]],
  [
    "a text with a few lists",
    `## Sizes\n${"It began as a toy.\n\n".repeat(6)}- Small cups\n## Next\n- Tax`,
    ["Tax"],
    ["Small cups"],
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
  ["commands that are rules", "- Add tax\n## Best practices\n- Write tests first", ["Add tax"], ["Write tests first"]],
  ["estimates", "- Add tax\n## Timeline estimate\n- Phase 1: two days", ["Add tax"], ["Phase 1: two days"]],
  ["a dated report", "- Add tax\n## Update 2026-03-01\n- New cart", ["Add tax"], ["New cart"]],
  ["a list of files", "## Cart\n- `a.ts` - Totals\n- `b.ts` - Rates", [], ["a.ts - Totals", "b.ts - Rates"]],
  [
    "a walkthrough",
    "## Keys\n1. Go to Settings\n2. Click Keys\n3. Add one",
    [],
    ["Go to Settings", "Click Keys", "Add one"],
  ],
  ["what a command will do", "- Add tax\n\nThis will:\n1. Build the app", ["Add tax"], ["Build the app"]],
  ["a note among tasks", "- Add tax\n- **Note**: rates vary", ["Add tax"], []],
  ["labels with a bullet", "* Todo:\n- Tax\n* Done:\n- Logo", ["Tax"], []],
  ["a statement that its list finishes", "The app should be:\n- fast\n- small", [], ["The app should be:"]],
  [
    "one rule among tasks",
    "- Add tax\n- Add fees\n- Always show the total\n- Add a logo\n- Never push to main",
    ["Add tax", "Add fees", "Always show the total", "Add a logo"],
    ["Never push to main"],
  ],
  ["lines that say they are over", "- Tax\n- Fax (wontfix)\n- Coins -- not needed\n- Sort -> ok", ["Tax"], []],
  ["shell commands", "## Setup\n1. npm install\n2. npm start", [], ["npm install", "npm start"]],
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
  ["rejected work", "- [ ] Tax\n## Not doing\n- [ ] Fax\n## Rejected ideas\n- Coins", ["Tax"], []],
])("what is sure and what is a guess: %s", (_, text, sure, guesses) => {
  const open = readTasks(text).items.filter(isOpenItem);
  const titles = (guessed) => open.filter(({ guess }) => guess === guessed).map(({ draft }) => draft.title);
  expect([titles(false), titles(true)]).toEqual([sure, guesses]);
  for (const { guess, draft } of open) expect(draft.notes.length > 0).toBe(guess);
});

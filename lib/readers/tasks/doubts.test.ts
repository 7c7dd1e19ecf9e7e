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
  ["rejected work", "- [ ] Tax\n## Not doing\n- [ ] Fax\n## Rejected ideas\n- Coins", ["Tax"], []],
])("what is sure and what is a guess: %s", (_, text, sure, guesses) => {
  const open = readTasks(text).items.filter(isOpenItem);
  const titles = (guessed) => open.filter(({ guess }) => guess === guessed).map(({ draft }) => draft.title);
  expect([titles(false), titles(true)]).toEqual([sure, guesses]);
  for (const { guess, draft } of open) expect(draft.notes.length > 0).toBe(guess);
});

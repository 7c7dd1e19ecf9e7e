import { expect, test } from "vitest";
import { warningAbout } from "./evidence";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

const ticked = (text, file) => readTasks(text, file).items.filter((item) => isOpenItem(item) && !item.guess);

test.each([
  ["boxes", "notes.md", "## Cart\n- [ ] Tax"],
  ["a TODO mark", "notes.md", "TODO: tax"],
  ["a heading of future work", "notes.md", "## Later\n- Tax"],
  ["a heading of a kind of work", "notes.md", "## Small fixes\n- Tax"],
  ["an open row", "notes.md", "| Task | Status |\n|--|--|\n| Tax | Pending |"],
  ["a plain list in a to-do file", "TODO.md", "- Tax\n- Logo"],
  ["plain lines in a to-do file", "todo.txt", "tax\nnew logo"],
  ["a list that was pasted as one", "", "- Tax\n- Logo"],
  ["changes under a subject", "TODO.md", "## Cart\n- Add tax\n- Coupons"],
  ["bullets that a to-do list sorts by subject", "TODO.md", "# TODO\n## Cart\n- Tax\n## Maps\n- Tiles"],
  ["the format of a tool", "todo.txt", "(A) Tax +shop"],
])("no warning where the file shows open work: %s", (_, file, text) => {
  const items = ticked(text, file);
  expect(items.length).toBeGreaterThan(0);
  expect(warningAbout(items)).toBeNull();
});

test.each([
  ["a file of another name", "notes.md", "- Tax", ["Tax"]],
  ["statements", "TODO.md", "- Add tax\n## Cache\n- The cache is a map", ["The cache is a map"]],
  ["a walkthrough", "TODO.md", "## Keys\n1. Go to Settings\n2. Click Keys", ["Go to Settings", "Click Keys"]],
  ["a tutorial", "TODO.md", "## Laptop\n1. Install Node\n2. Run the server", ["Install Node", "Run the server"]],
  [
    "a tutorial with code",
    "TODO.md",
    "## Laptop\n1. Create a database\n```\ncreatedb shop\n```",
    ["Create a database"],
  ],
  ["a subject under future work", "TODO.md", "## Next\n- Add tax\n### Cart fields\n- Total", ["Total"]],
  ["a list before the tasks", "TODO.md", "- Paris\n## Tasks\n- Tax", ["Paris"]],
  ["lines in uneven groups", "TODO.md", "fix the tax\nfix the logo\n\nso much to do", ["so much to do"]],
  ["output of no known kind", "TODO.md", "ok 12/40 [==>] 31%", ["ok 12/40 [==>] 31%"]],
])("a warning where it does not: %s", (_, file, text, titles) => {
  const unmarked = ticked(text, file).filter((item) => item.unmarked);
  expect(unmarked.map(({ draft }) => draft.title)).toEqual(titles);
});

test("the warning names the items", () => {
  expect(warningAbout(ticked("- Paris\n- Oslo", "notes.md"))).toBe(
    'No box or heading marks 2 items as open work: "Paris" and "Oslo". Check that they are tasks.',
  );
});

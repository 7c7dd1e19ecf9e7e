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
  ["boxes without bullets under a name", "TODO", "Garden (Kim)\n    ☐ Seeds\n    ☐ Beds"],
  ["bullets under the title", "TODO.md", "# TODO\n- Changelog\n- Next button\n- Nested lists\n- Need a logo"],
  ["a heading of two known parts", "notes.md", "## Bugs / Ideas (low priority)\n- Tax"],
  ["a heading in another language", "notes.md", "## Próximos pasos\n- Impuestos"],
  ["open work under a subject", "notes.md", "## Cart\n### Next steps\n- Tax"],
  ["a box under a heading that is nearly done", "TODO.md", "## Drone\n- [ ] Tax"],
  ["the format of a tool", "todo.txt", "(A) Tax +shop"],
])("no warning where the file shows open work: %s", (_, file, text) => {
  const items = ticked(text, file);
  expect(items.length).toBeGreaterThan(0);
  expect(warningAbout(items)).toBeNull();
});

test.each([
  ["a file of another name", "notes.md", "- Tax", ["Tax"]],
  ["statements", "TODO.md", "- Add tax\n## Cache\n- The cache is a map", ["The cache is a map"]],
  ["the only subject", "TODO.md", "## Cart\n- Add tax\n- Coupons", ["Add tax", "Coupons"]],
  ["an outline of subjects", "TODO.md", "# TODO\n## Cart\n- Tax\n## Maps\n- Tiles", ["Tax", "Tiles"]],
  ["an emoji for a box", "PROGRESS.md", "## Cart\n- 🔄 Live prices\n- ⬜ Tax", ["🔄 Live prices"]],
  ["a numbered heading without a state", "PROGRESS.md", "## Task 1: Tax\nIt took a day.", ["Task 1: Tax"]],
  ["the next steps of a finished part", "PROGRESS.md", "## Cart ✅\n### Next steps\n- Add tax", ["Add tax"]],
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
  ["commands under an unknown heading", "TODO.md", "# TODO\n- Tax\n## Last year\n- Add a logo", ["Add a logo"]],
  [
    "commands under two subjects",
    "TODO.md",
    "## Cart\n- Add tax\n## Habits\n- Write tests",
    ["Add tax", "Write tests"],
  ],
  ["an unknown label under open work", "TODO.md", "## Next\n- Tax\n\nHouse style:\n- Write tests", ["Write tests"]],
  ["a heading that only has a word of open work", "TODO.md", "- 运费\n\n后续约定：\n- 保持同一风格", ["保持同一风格"]],
  ["a label that only says what follows", "TODO.md", "- 运费\n\n后续：\n- 保持同一风格", ["保持同一风格"]],
  ["a remark on a known heading", "TODO.md", "# TODO\n- Tax\n## Next steps (from 2019)\n- Add a logo", ["Add a logo"]],
  ["a date as a heading", "TODO.md", "- Tax\n## 2026-05-01\n- Add a logo", ["Add a logo"]],
  ["a kind of work under a version", "TODO.md", "## 1.2\n### Fixes\n- Rounding", ["Rounding"]],
  ["a label among bullets", "TODO.md", "# TODO\n- Tax\n- **Last year**\n- Add a logo", ["Last year", "Add a logo"]],
  ["bullets after a remark", "TODO.md", "# TODO\n- Tax\n\nSam took care of the rest.\n\n- Add a logo", ["Add a logo"]],
  ["a label among lines", "TODO.md", "fix the tax\nlast year\nadd a logo", ["last year", "add a logo"]],
  ["a report and a rule", "TODO.md", "# TODO\n- Added a logo\n- Never push\n- Tax", ["Added a logo", "Never push"]],
  ["a described subject under open work", "TODO.md", "## Next\n### Hosting\nIt runs in Paris.", ["Hosting"]],
  ["a plus among dashes", "TODO.md", "- Tax\n+ Cart", ["Cart"]],
  ["output of no known kind", "TODO.md", "ok 12/40 [==>] 31%", ["ok 12/40 [==>] 31%"]],
])("a warning where it does not: %s", (_, file, text, titles) => {
  const unmarked = ticked(text, file).filter((item) => item.unmarked);
  expect(unmarked.map(({ draft }) => draft.title)).toEqual(titles);
});

test.each(["## DOEN", "## Complited tasks", "Finnished:", "DONEEE", "Dnoe", "## Done ones", "## Doen\n### Bugs"])(
  "what stands under %j is a guess",
  (heading) => {
    for (const bullet of ["- ", ""]) {
      const { items } = readTasks(`# TODO\n${bullet}Add tax\n\n${heading}\n${bullet}Add a logo`, "TODO.md");
      expect(items.filter(isOpenItem).map(({ draft, guess }) => [draft.title, guess])).toEqual([
        ["Add tax", false],
        ["Add a logo", true],
      ]);
    }
  },
);

test("what is indented under a misspelt done is a guess", () => {
  expect(readTasks("- Doen\n  - Add a logo").items).toMatchObject([{ draft: { title: "Add a logo" }, guess: true }]);
});

test.each([
  ["memory-bank/progress.md", ["The shop is open", "No faults so far", "Happy customers"]],
  ["TODO.md", ["The shop is open", "No faults so far"]],
])("under a heading of future work in %s, what may be a remark has a note", (file, titles) => {
  const text = "## Next steps\n- The shop is open\n- No faults so far\n- Happy customers\n- Add tax\n- [ ] Logo";
  const noted = ticked(text, file).filter(({ draft }) => draft.notes.length > 0);
  expect(noted.map(({ draft }) => draft.title)).toEqual(titles);
});

test("the warning names the items", () => {
  expect(warningAbout(ticked("- Paris\n- Oslo", "notes.md"))).toBe(
    'No box or heading marks 2 items as open work: "Paris" and "Oslo". Check that they are tasks.',
  );
});

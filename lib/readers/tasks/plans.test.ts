import { expect, test } from "vitest";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

function read(text, file) {
  const open = readTasks(text, file).items.filter(isOpenItem);
  const titles = (waits) =>
    open.filter(({ guess, unsure }) => Boolean(guess || unsure) === waits).map(({ draft }) => draft.title);
  return { orders: titles(false), guesses: titles(true) };
}

test.each(["MVP (must-haves)", "Must-haves", "MVP: must have"])("a plan's list under %s is work", (heading) => {
  expect(read(`# Plan\n## ${heading}\n- User login\n## Nice-to-have\n- Dark mode`, "PLAN.md")).toEqual({
    orders: ["User login", "Dark mode"],
    guesses: [],
  });
});

test("a heading of extras does not hide the rest of a plan", () => {
  expect(read("# Plan\n## Core\n- User login\n## Nice-to-have\n- Dark mode", "PLAN.md")).toEqual({
    orders: ["Dark mode"],
    guesses: ["User login"],
  });
});

const STEPS = "# TODO\n## Steps\n1. Add the table\n2. Wire the form\n";

test.each([
  ["Review (done)", "## Review (done)\n- All tests pass", []],
  ["a ticked outcome with parts", "## Outcome ✅\n### Checks\nAll pass.", []],
  ["a review after follow-ups", "## Follow-ups\n- Add Norway\n## Review — done\nFine.", ["Add Norway"]],
])("a plan without boxes that ends in %s is carried out", (_, end, orders) => {
  expect(read(STEPS + end, "tasks/todo.md")).toEqual({ orders, guesses: [] });
});

test.each([
  ["is not done", "## Review\nTo be written."],
  ["is not last", "## Review (done)\nFine.\n## Cart\n- Tax"],
  ["is of one part", "## Cart\n### Review (done)\nFine."],
  ["is a subject", "## Review page (done)\nFine."],
  ["follows a step that is marked as open", "3. Ship it (pending)\n## Review (done)\nFine."],
])("a plan stays open if its review %s", (_, end) => {
  expect(read(STEPS + end, "tasks/todo.md").orders).toContain("Wire the form");
});

test.each([
  ["none — all shipped in May", false],
  ["**Nothing.** All shipped in May", false],
  ["Keine – alles im Mai geliefert", false],
  ["None, except the tax page", true],
  ["None values crash the parser", true],
  ["No tests — the cart has none", true],
  ["TBD — the database", true],
])("whether %s is an item", (line, isItem) => {
  expect(read(`## Open\n- ${line}`, "TODO.md").orders).toHaveLength(Number(isItem));
});

test.each(["TODO.md", "ROADMAP.md"])("in %s, what describes the vision is no item", (file) => {
  const text = "# Shop\n## Product vision\n- A fast shop for small makers\n- Make selling easy\n## Next\n- Add tax";
  expect(read(text, file)).toEqual({ orders: ["Add tax"], guesses: ["Make selling easy"] });
});

test("a box under Vision is a task", () => {
  expect(read("## Vision\n- [ ] Depth camera", "TODO.md").orders).toEqual(["Depth camera"]);
});

import { expect, test } from "vitest";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

const titlesOf = (text, file = "TODO.md") =>
  readTasks(text, file)
    .items.filter((item) => isOpenItem(item) && !item.guess && !item.unsure)
    .map(({ draft }) => draft.title);

test.each([
  ["The search is slow. Options:\n- Add an index\n- Use a cache", ["Search"]],
  ["The search is slow.\n\nOptions:\n- Add an index\n- Use a cache", ["Search"]],
  ["Raise the limit to 50. Update in:\n- `api.ts`\n- `web.ts`", ["Search"]],
  ["The search is slow.\n\nTasks:\n- Add an index\n- Use a cache", ["Add an index", "Use a cache"]],
])("the ways and places of one task are its text: %j", (text, titles) => {
  expect(titlesOf(`# TODO\n## Search\n${text}`)).toEqual(titles);
});

test("prose is no task in a file that says it has none", () => {
  const text = "# Current task\n\nNo active plan.\n\nEach machine has a copy of its own.";
  expect(titlesOf(text)).toEqual([]);
  expect(titlesOf(`${text}\n\n## Later\n- Tax`)).toEqual(["Tax"]);
});

test("a line that opens with 'of' goes on from the one above", () => {
  const text = "add tax\nshrink the size\nof the logo\nadd a map";
  expect(titlesOf(text, "TODO")).toEqual(["add tax", "shrink the size", "add a map"]);
  expect(readTasks(text, "TODO").items[1].draft.body).toContain("of the logo");
});

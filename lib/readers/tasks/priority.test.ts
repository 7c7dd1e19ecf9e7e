import { expect, test } from "vitest";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

test.each([
  [
    "headings",
    "## High priority\n### Cart\n- A1\n## Medium\n- B2\n## Low Priority / Nice-to-Have\n- C3",
    "high medium low",
  ],
  ["ranks", "## P0 – Critical\n- A1\n## Priority 2\n- B2\n## P3\n- C3", "high medium low"],
  ["tags", "- [P1] Tax\n- Logo (low priority)\n- URGENT: Maps", "high low high"],
  ["an item's own over its heading's", "## Urgent\n- Tax\n- [low] Logo", "high low"],
  ["a field", "- [ ] Tax\n  - **Priority:** High", "high"],
  ["a column", "| Task | Priority |\n|--|--|\n| Tax | 🔴 High |\n| Logo | Low |", "high low"],
  ["other languages", "## Prioridad alta\n- A1\n## 低优先级\n- B2\n## Критические задачи\n- C3", "high low high"],
  ["a label over indented items", "Top prio:\n  - Tax\n\n- Logo", "high medium"],
  [
    "words that only sound alike",
    "## High scores\n- Show high priority mail first\n## Low level API\n- P2P sync\n## Critical path\n- Top: a banner",
    "medium medium medium",
  ],
])("a priority from %s", (_, text, prios) => {
  const open = readTasks(text).items.filter(isOpenItem);
  expect(open.map(({ draft }) => draft.prio).join(" ")).toBe(prios);
});

test.each([
  ["High priority (core)", "high"],
  ["IV Lowest importance", "low"],
  ["Low priority UI work", "low"],
])("the heading %s gives a priority", (heading, prio) => {
  expect(readTasks(`## ${heading}\n- Tax`).items[0].draft.prio).toBe(prio);
});

test("a heading's priority field holds for the boxes under it", () => {
  const { items } = readTasks("## Cart\n**Priority**: High\n\n### Totals\n- [ ] Tax\n## Looks\n- [ ] Logo");
  expect(items.filter(({ passedOver }) => !passedOver).map(({ draft }) => draft.prio)).toEqual(["high", "medium"]);
});

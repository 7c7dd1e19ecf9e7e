import { expect, test } from "vitest";
import { parseStatus } from "./parse";

test.each([
  "An at-a-glance status of the shop and its parts.",
  "Tick tasks when they are done. A script counts the boxes each night.",
  "Estado del proyecto, en orden cronológico. Actualizado tras cada sesión.",
])("%s is no summary", (notice) => {
  expect(parseStatus(`# Shop\n${notice}\n## Parts\n- [x] Cart\n- [ ] Tax`).summary).toBe("1 of 2 done. Open: Tax");
});

test("a summary that tells of a fault keeps the sentence on its fix", () => {
  const story = "The till showed the wrong sum to each customer who paid by card. ".repeat(8);
  const { summary } = parseStatus(`# Shop\n## Status\nThe cart lost its items. ${story}This is fixed in 1.2.`);
  expect(summary).toMatch(/^The cart lost its items\..* … This is fixed in 1\.2\.$/);
});

test("what was deleted or given up is not counted as done", () => {
  const text = "# Shop\n## Parts\n- ✅ Cart\n- ✅ Logo\n## Files\n- ❌ fax.md (obsolete)\n## Next\n- Tax";
  expect(parseStatus(text).summary).toContain("2 done. Open: Tax");
});

test("marks are not counted where finished work has none", () => {
  const text = "# Shop\n## Done\n- The cart\n- The logo\n## Next\n- Slow search (fixed)\n- Tax";
  expect(parseStatus(text).summary).toMatch(/· Open: Tax$/);
});

test("the open boxes of the current phase are not told as its state", () => {
  const text = "# Shop\n## Phase 1: Cart\n- [ ] Sums checked by hand\n- [ ] Tax rates filled in\n- [x] Logo drawn";
  expect(parseStatus(text).summary).toMatch(/^Phase 1: Cart · 1 of 3 done/);
});

test("a part that is only marked as not started is a step by its name", () => {
  expect(parseStatus("# Shop\n## Phase 1: Cart\n- [ ] Sums\n## Phase 2: Tax\n- [ ] Not started").next).toEqual([
    "Sums",
    "Phase 2: Tax",
  ]);
});

import { expect, test } from "vitest";
import { parseStatus } from "./parse";

const FILLER = "A line.\n\n".repeat(8);

test.each([
  [
    "a numbered step that is reported as done",
    "## Done\n- ✅ Task 2: Round the totals\n## Next\n- Task 2: Round the totals\n- Task 3: Add tax",
    ["Task 3: Add tax"],
  ],
  [
    "the lists beside the entries of a log",
    "## Update 1\n- Cart\n## TODO\n- Maps\n## Update 2\n- Drew the maps\n## TODO\n- Tax",
    ["Tax"],
  ],
  [
    "a closing line that repeats the plan",
    `## Next\n- Tax\n- Logo\n## Summary\n${FILLER}Next action: launch`,
    ["Tax", "Logo"],
  ],
  ["weaknesses beside a plan", "## Next steps\n- Tax\n- Logo\n## Areas for improvement\n- Few tests", ["Tax", "Logo"]],
  ["a finished part that is named like a list", "## Done\n### 1. Cart\n- Totals\n### 2. Wishlist\n- Hearts", []],
  ["a share of what remains", "Remaining: ~20% — mostly the mails and the checks of the bank\n## Next\n- Tax", ["Tax"]],
  ["a warning among results", "## Test results\n| Test | Status |\n|--|--|\n| Unit | ✅ |\n| Lint | ⚠️ |", []],
  ["a column of ids", "| Part | Tasks | Status |\n|--|--|--|\n| Tax | T1.2-T1.4 | Planned |", ["Tax"]],
  [
    "rows that head others",
    "| Part | Size | Status |\n|--|--|--|\n| **Shop** | | |\n| Cart | S | 🟢 |\n| Tax | M | ⭕ |",
    ["Tax"],
  ],
  [
    "a cross that its row explains",
    "## Next\n- Logo\n## Parts\n| Part | Status | Note |\n|--|--|--|\n| Tax | ❌ | Not started |",
    ["Logo", "Tax"],
  ],
  [
    "paragraphs that open in bold",
    "## Next\nIn no order.\n\n**Tax** first.\n\n**Maps** then.\n\n**Ads** last.",
    ["Tax first.", "Maps then.", "Ads last."],
  ],
  ["a pointer", "## Next\n- Tax\n- Refer to PLAN.md", ["Tax"]],
  ["work that was put off", "## Deferred to v2\n- Coupons", ["Coupons"]],
  ["a question as a heading", "## What have we not done yet?\nThe tax is missing.", ["The tax is missing."]],
])("the next steps, with %s", (_, text, next) => {
  expect(parseStatus(text).next).toEqual(next);
});

test.each([
  ["an instruction", "Tick off each line as you complete it.\n- [x] Cart\n- [ ] Tax", /1 of 2 done/, /Tick/],
  [
    "a row under way",
    "## Summary\n| Part | Status |\n|--|--|\n| Cart | Done |\n| Tax | In progress |",
    /Tax: In progress/,
    /Cart/,
  ],
  ["a heading over a list", "Status: Beta for all\n## All completed steps\n- Cart", /^Beta/, /steps/],
  [
    "the status of a finished part",
    "## Cart (complete)\nStatus: 100% complete\n## Summary\nHalf of the shop works.",
    /^Half/,
    /100/,
  ],
  ["a legend", "🟢 Done · 🔴 Not started\n## Next\n- Tax", /Open: Tax/, /🟢/],
  ["ticked boxes as the status", "## Status\n- [x] Draw the cart\n- [x] Add tax", /^Done: Draw/, /Open/],
  ["finished parts", "## Done\n### 1. Cart page\n- a.ts\n### 2. Map tiles\n- b.ts", /Cart page; Map tiles/, /a\.ts/],
])("the summary, with %s", (_, text, has, lacks) => {
  expect(parseStatus(text).summary).toMatch(has);
  expect(parseStatus(text).summary).not.toMatch(lacks);
});

test("a column of blockers names them", () => {
  const table = "| Part | Status | Blocker |\n|--|--|--|\n| Tax | Planned | No rates yet |\n| Maps | Planned | None |";
  expect(parseStatus(table).blockers).toEqual(["Tax: No rates yet"]);
});

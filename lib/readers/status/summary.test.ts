import { expect, test } from "vitest";
import { parseStatus } from "./parse";

const EMPTY = { summary: "", next: [], blockers: [], owner: [] };

test.each([
  [
    "wrapped prose after badges and a date",
    "# Shop\n[![CI](a.svg)](b)\n\n_Last updated: 2026-11-15_\n\nThe shop is **live**, and\nsells well.\n\nMore.",
    { summary: "The shop is live, and sells well." },
  ],
  [
    "a status section after an introduction",
    "# Shop\nRead this first.\n## Current status (week 46)\n- Live\n- Slow\n## Done\n- Logo",
    { summary: "Live; Slow" },
  ],
  [
    "a notice over prose",
    "> This file is written by a script.\n\nThe maps are live.",
    { summary: "The maps are live." },
  ],
  [
    "one word, and a focus",
    "---\nstatus: executing\n---\n## Project Reference\n**Current focus:** Caching tiles",
    { summary: "Caching tiles" },
  ],
  [
    "the state of a finished part",
    "## Done\n- **State**: kept in a store\n## In progress\n- Tax",
    { summary: "In progress: Tax · Done: State: kept in a store", next: ["Tax"] },
  ],
  [
    "a status among the fields that close a report",
    "# Shop\n## Links\n- Docs\n\n**Updated**: May\n**Status**: Checkout is live\n**Version**: 2",
    { summary: "Checkout is live" },
  ],
  [
    "the project's own status over that of its parts",
    "## Status\n### Backend\n- Starts\n- Logs\n## Summary\nReady for testers.",
    { summary: "Ready for testers." },
  ],
  [
    "a phase and its status",
    "**Current phase:** Maps and routes\n**Status:** All plans have run\nNext: All 6 phases complete",
    { summary: "Maps and routes · All plans have run" },
  ],
  [
    "what a project is, and how far",
    "## Overview\nA shop for seeds. It is small.\n## Parts\n- ✅ Cart\n- ❌ Tax",
    { summary: "A shop for seeds. It is small. · 1 of 2 done. Open: ❌ Tax", next: ["❌ Tax"] },
  ],
  [
    "a share in a heading",
    "# Shop\n## Overall progress: 70%\n## Next\n- Tax",
    { summary: "Overall progress: 70%", next: ["Tax"] },
  ],
  [
    "a summary that opens with a notice",
    "## Summary\nThis report sums it up. The cart works.",
    { summary: "The cart works." },
  ],
  [
    "a status, the focus and what is under way",
    "Status: Beta with 40 users\n## Current focus\nMoving uploads to object storage.\n## In progress\n- Resize the photos",
    {
      summary: "Beta with 40 users · Moving uploads to object storage. · In progress: Resize the photos",
      next: ["Resize the photos"],
    },
  ],
  [
    "a notice and a date over what is done",
    "Running status of the shop.\n\nПоследнее обновление: 2026-03-13\n## Done\n- The cart and its tests\n## Not started\n- Tax",
    { summary: "Done: The cart and its tests · Open: Tax", next: ["Tax"] },
  ],
  ["a title that states it", "# The MVP is ready!\n## Links\n- Docs", { summary: "The MVP is ready!" }],
  [
    "a state at the end of a long report",
    "# Shop\n## Setup\nCopy the env file.\n## Wrapping up\nThe app is ready for testers.",
    { summary: "The app is ready for testers." },
  ],
  [
    "what is ruled out, which is not done",
    "## Out of scope\n- Faxes and telegrams\n## Next\n- Tax",
    { summary: "Open: Tax", next: ["Tax"] },
  ],
  ["a drawn bar", "# Shop\n## Overall progress\n[███░░░░░] 40%", { summary: "Overall progress: 40%" }],
])("%s", (_, text, status) => {
  expect(parseStatus(text)).toMatchObject({ ...EMPTY, ...status });
});

test.each([
  ["a count under a summary", "# Shop\n## Parts summary\nTotal parts: 32.", { summary: "Total parts: 32." }],
  [
    "a count under Progress",
    "## Progress\n**Completed:** 3 / 14 steps\n**In progress:** 0",
    { summary: "Completed: 3 / 14 steps" },
  ],
  [
    "a legend over the status of a version",
    "# Shop\nLegend: [ ] open, [x] done\n## v1 status: all three parts are live",
    { summary: "all three parts are live" },
  ],
  [
    "a focus that leads up to a list",
    "## Focus\nCurrent focus is speed first:\n- cache the cart",
    { summary: expect.stringContaining("speed first: cache the cart") },
  ],
  [
    "finished work that is described",
    "## What works\n### Cart and tax\nSee a.ts.\n### Search by name\nSee b.ts.",
    { summary: expect.stringContaining("Done: Cart and tax; Search by name") },
  ],
  [
    "a project that has ended",
    "# Shop\nThe project ended in May.\n\nIt sold maps to walkers.",
    { summary: expect.stringContaining("ended in May") },
  ],
  [
    "the opening before what is finished",
    "# Shop\n## Idea\nThe shop sells seeds from a small van.\n## Done\n- ✅ The cart and its tests\n- ⚠️ Half a feed\n## Next\n- Tax",
    { summary: "The shop sells seeds from a small van. · Done: The cart and its tests · 1 done. Open: Tax" },
  ],
  [
    "one statement in two wordings",
    "Status: Ready for beta testing\n## Summary\nReady for testing!",
    { summary: "Ready for beta testing" },
  ],
  [
    "steps by their names",
    "## Next\n- Round the totals — the bank wants cents\n- Translate the mails (German first)",
    { summary: "Open: Round the totals and Translate the mails" },
  ],
  [
    "a table of finished work that has no column for the state",
    "# Shop\n## Done\n| Part | Where |\n|--|--|\n| Cart | web |\n| Feed | api |\n## Next\n- Tax",
    { summary: expect.stringContaining("2 done. Open: Tax") },
  ],
  [
    "barriers as blockers",
    "Status: Beta\n## Barriers\n- The bank has not answered",
    { blockers: ["The bank has not answered"] },
  ],
  [
    "a table of counts",
    "# Shop\n## Tally\n| State | Parts |\n|--|--|\n| Done | 7 |\n| Blocked | 0 |\n| Planned | 2 |",
    { summary: "Done: 7; Planned: 2" },
  ],
  [
    "the last line of one day",
    "- 2026-05-01 09:00 Drew the cart page\n- 2026-05-01 17:30 Wired up the bank",
    { summary: "2026-05-01 17:30 Wired up the bank" },
  ],
  [
    "a long list, up to a whole item",
    `## Status\n${["carts", "maps", "mails", "feeds"].map((part) => `- The ${part} work${" very".repeat(22)} well`).join("\n")}`,
    { summary: expect.stringMatching(/mails work[ a-z]+ well$/) },
  ],
])("reads %s", (_, text, reading) => {
  expect(parseStatus(text)).toMatchObject(reading);
});

test("a long first passage leaves room for the second", () => {
  const { summary } = parseStatus(`Status: ${"The cart is live. ".repeat(40)}\n## Current focus\nMoving the uploads.`);
  expect(summary).toMatch(/^The cart is live.*live\. · Moving the uploads\.$/);
  expect(summary.length).toBeLessThanOrEqual(400);
});

test("rows under a heading of finished work count as done", () => {
  const text = "## Done\n| Part | Status |\n|-|-|\n| Cart | Merged |\n| Maps | Uses tiles |\n## Next\n- Tax";
  expect(parseStatus(text).summary).toContain("2 done. Open: Tax");
});

test("the summary is not the focus of one part", () => {
  const text = "## Status\nThe shop is live.\n## Parts\n### Maps\nCurrent focus: new tiles for Oslo";
  expect(parseStatus(text).summary).toBe("The shop is live.");
});

test.each([
  "To resume, start with the first unchecked item below and run the tests.",
  "When resuming work, check the git log first and continue from the last completed step.",
  "If a session is interrupted, pick up from the last completed step.",
  "New session? Start here, then work through the list until all is done.",
  "On resume: run the tests, then continue with the first step that is not done.",
  "Start by reading the plan, then continue with the first task that is not done.",
  "Use it to resume work after a context reset.",
])("a word on how to resume is no summary: %s", (aside) => {
  for (const opening of [`> ${aside}\n## Cart`, `## Status\n${aside}\n`])
    expect(parseStatus(`# Progress\n${opening}\nThe cart works on staging.`).summary).toBe(
      "The cart works on staging.",
    );
});

test.each(["Resume upload works on staging.", "Work will resume in May, and the cart is live."])(
  "%s is a summary",
  (state) => {
    expect(parseStatus(`## Status\n${state}`).summary).toBe(state);
  },
);

import { expect, test } from "vitest";
import { parseStatus } from "./parse";

const EMPTY = { summary: "", next: [], blockers: [], owner: [] };

test.each([
  [
    "a log with its newest entry last",
    "# Log\n## 2026-11-02\nStarted.\n### Blockers\n- DNS\n## 15 Nov 2026\nLive.\nNext: Tax\n## Open questions\n- Name?",
    { summary: "Live.", next: ["Tax"], owner: ["Name?"] },
  ],
  [
    "a log under a dated title",
    "# Status 2026-11-15\n## 2026-11-14\nLive.\nNext: Tax\n## 2026-11-10\nNext: Logo\n## Blockers (2026-11-01)\n- DNS\n\nNote: asked",
    { summary: "Live.", next: ["Tax"], blockers: ["DNS"] },
  ],
  ["a log of bullets", "- 2026-11-02: started\n- 2026-11-15: live", { summary: "2026-11-15: live" }],
  ["a log of lines", "2026-11-02 started\n2026-11-15 live", { summary: "2026-11-15 live" }],
  [
    "dated plans",
    "Live.\n## Next\n### 2026-12-01\n- Tax\n### 2026-12-08\n- Logo",
    { summary: "Live.", next: ["Tax", "Logo"] },
  ],
  [
    "a notice over a log",
    "# Journal\nPut the newest entry on top.\n## 2026-11-02\n**Done:**\n- Added maps",
    { summary: "Added maps" },
  ],
  ["numbered sessions", "## Session 1\nBegan.\nNext: Logo\n## Session 2\nMaps work.", { summary: "Maps work." }],
  [
    "the next steps of an earlier phase",
    "Live.\n## Phase 1 (done)\n### Next steps\n- Build the cart\n## Phase 2 (done)\n### Next steps\n- Tax",
    { summary: "Live.", next: ["Tax"] },
  ],
  [
    "phases without dates or marks",
    "## Batch 1\nWrote the cart.\n\nNext: Maps\n## Batch 2\nDrew the maps.\n\nNext: Tax",
    { summary: "Batch 2: Drew the maps. · Open: Tax", next: ["Tax"] },
  ],
  [
    "a dated status over a dated log",
    "## Where things stand (2026-05-01)\nThe cart is live.\n## 2026-05-03\nTidied.\n## 2026-05-02\nNext: Logo\n## 2026-04-30\nBegan.",
    { summary: "The cart is live." },
  ],
  [
    "an entry that names its work in headings",
    "## 2026-05-02\n### Offline map tiles\nThey were slow.\n### New search box\nOn top.\n## 2026-05-01\nBegan.",
    { summary: "Offline map tiles; New search box" },
  ],
  [
    "weeks as labels",
    "Week-1:\nWe drew the pages.\n\nWeek-2:\nWe built the cart.",
    { summary: "Week-2: We built the cart." },
  ],
  [
    "a log of two entries that open alike",
    "## Work of today (2026-05-02)\nThe maps are live.\n## Work of yesterday (2026-05-01)\nNext: Maps",
    { summary: "Work of today (2026-05-02): The maps are live." },
  ],
])("%s", (_, text, status) => {
  expect(parseStatus(text)).toMatchObject({ ...EMPTY, ...status });
});

test.each([
  [
    "a plan, whose last phase is not the present",
    "The cart is live.\n## Phase 1\n- Add tax\n## Phase 2\n- Add search to all pages",
    { summary: "The cart is live." },
  ],
  [
    "a log in a table",
    "| Date | Work | Next |\n|--|--|--|\n| 2026-03-01 | Built the cart | Add tax |\n| 2026-03-05 | Added tax for Norway | Deploy |",
    { next: ["Deploy"], summary: expect.stringContaining("Added tax for Norway") },
  ],
  [
    "a log of days",
    "## Day 1\nBuilt the cart.\nNext: add tax\n## Day 2\nAdded tax.\nTomorrow: deploy",
    { next: ["deploy"] },
  ],
  [
    "entries of one day, which were appended",
    "## 2026-03-01 Setup\nMade the repo.\n## 2026-03-01 Cart\nBuilt the cart.\n## 2026-03-01 Tax\nAdded tax for Norway.",
    { summary: expect.stringContaining("Added tax") },
  ],
  [
    "entries of one day that say the newest is first",
    "Newest first.\n## 2026-03-01 Tax\nAdded tax for Norway.\n## 2026-03-01 Setup\nMade the repo.",
    { summary: expect.stringContaining("Added tax") },
  ],
  [
    "phases of one day",
    "## [2026-03-01] Setup\nMade the repo.\n## [2026-03-01] Phase 3: Tax\nAdded tax for Norway.\n## [2026-03-01] Phase 2: Cart\nBuilt the cart.\n## [2026-03-01] Phase 4: Search\nSearch finds maps.",
    { summary: expect.stringContaining("Search finds maps") },
  ],
  [
    "an iteration under way",
    "## Iteration 1 ✅\n- [x] Cart\n## Iteration 2 (in progress)\nTax is half built.\n- [ ] Norway",
    { summary: expect.stringContaining("Tax is half built") },
  ],
])("reads %s", (_, text, reading) => {
  expect(parseStatus(text)).toMatchObject(reading);
});

test.each([
  ["10/28/2025", "11/2/2025"],
  ["24/3/2026", "1/4/2026"],
  ["20/04/22", "09/05/22"],
  ["March 1", "March 5"],
  ["Dec 28", "Jan 3"],
  ["3/4/2026", "1/5/2026"],
  ["4/3/2026", "5/1/2026"],
])("in a log, %s comes before %s", (older, newer) => {
  const entries = [`## ${older}\nThe cart is half built.`, `## ${newer}\nThe cart is live now.`];
  for (const log of [entries, entries.toReversed()])
    expect(parseStatus(log.join("\n")).summary).toBe("The cart is live now.");
});

const TIDIED = "Removed old branches, and all is merged.";

test.each([
  ["The shop is live in Norway.", "## 2026-05-02 housekeeping"],
  ["We are building the checkout for Norway.", "## Housekeeping (2026-05-02)"],
  ["The shop is live in Norway.", "## 2026-05-01 Cart\nBuilt it.\n## 2026-05-02 Cleanup"],
  ["The shop is live in Norway.", "## 2026-05-02"],
])("the state at the top comes before a dated note: %#", (state, heading) => {
  expect(parseStatus(`# Shop\n${state}\n${heading}\n${TIDIED}`).summary).toBe(`${state} · ${TIDIED}`);
});

test("housekeeping is the summary of a file that says nothing else", () => {
  expect(parseStatus(`# Log\n## 2026-05-02 housekeeping\n${TIDIED}`).summary).toBe(TIDIED);
});

import { expect, test } from "vitest";
import { SAVED_AS, sample } from "@/test/samples";
import { parseStatus } from "./parse";

const EMPTY = { summary: "", next: [], blockers: [], owner: [] };

const SAMPLES = {
  "status-sections.md": {
    summary: "Search works on staging; the import is half done.",
    next: ["Finish the CSV import", "Turn on search in production"],
    owner: ["Choose between the two logo drafts"],
  },
  "status-pairs.md": {
    summary: "🟡 Sending is paused",
    next: ["Warm up the new sender domain"],
    blockers: ["DNS records not live yet"],
  },
  "status-table.md": { summary: "Beta, 40 users", next: ["Add team invitations"] },
};

test.each(Object.entries(SAMPLES))("%s, however it was saved", (name, status) => {
  for (const save of [String, ...Object.values(SAVED_AS)]) {
    expect(parseStatus(save(sample(name)))).toMatchObject({ ...EMPTY, ...status });
  }
});

test.each([
  ["an empty file", "", {}],
  ["only a title", "# Shop", { summary: "Shop" }],
  [
    "front matter",
    "---\ntitle: Shop\nstatus: Paused\nnextSteps: [Tax, Logo]\nblocked_by: none\n---\nText",
    { summary: "Paused", next: ["Tax", "Logo"] },
  ],
  [
    "labels over lists",
    "Status: Live\n\n**Next**\n\n- Tax\n- Logo\n\nBlockers:\n- No API key yet\n\nThanks.",
    { summary: "Live", next: ["Tax", "Logo"], blockers: ["No API key yet"] },
  ],
  [
    "labels over bare lines",
    "STATUS\nLive\n\nNEXT\nTax\nLogo\n\nBLOCKERS\nNone",
    { summary: "Live", next: ["Tax", "Logo"] },
  ],
  [
    "pairs in a list",
    "- **Status:** Live\n- **Next:**\n  - Tax\n  - Logo\n- **Blocked:** no\n- **Waiting on you:** the name",
    { summary: "Live", next: ["Tax", "Logo"], owner: ["the name"] },
  ],
  ["a pair in a heading", "# Status: Shop\n## Status: Live\n## Next: Tax", { summary: "Live", next: ["Tax"] }],
  [
    "a table with a column each",
    "| Status | Next | Blocker |\n|--|--|--|\n| Live | Tax<br>Logo | n/a |",
    { summary: "Live", next: ["Tax", "Logo"] },
  ],
  [
    "front matter that a tool has written twice",
    "---\nstatus: Checkout is live\n---\n\n---\nstatus: Checkout is planned\nnext: Plan it\n---\n# Shop",
    { summary: "Checkout is live" },
  ],
  [
    "fields on one line",
    "> **Updated:** May | **Status:** In testing | **Next:** Tax",
    { summary: "In testing", next: ["Tax"] },
  ],
])("%s", (_, text, status) => {
  expect(parseStatus(text)).toMatchObject({ ...EMPTY, ...status });
});

test("a long file gives a short status", () => {
  const steps = Array.from({ length: 2000 }, (_, n) => `- Step ${n}`).join("\n");
  const status = parseStatus(`${"Words. ".repeat(5000)}\n## Next\n${steps}`);
  expect(status.summary.length).toBeLessThanOrEqual(400);
  expect(status.next).toHaveLength(50);
});

test("says whether the file has a structure, and whether it speaks of blockers", () => {
  expect(parseStatus("We met and talked about maps.")).toMatchObject({ structured: false, statesBlockers: false });
  expect(parseStatus("## Next\n- Tax")).toMatchObject({ structured: true, statesBlockers: false });
  expect(parseStatus("## Blockers\nNone.")).toMatchObject({ structured: true, statesBlockers: true, blockers: [] });
});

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
    "wrapped prose after badges and a date",
    "# Shop\n[![CI](a.svg)](b)\n\n_Last updated: 2026-11-15_\n\nThe shop is **live**, and\nsells well.\n\nMore.",
    { summary: "The shop is live, and sells well." },
  ],
  [
    "front matter",
    "---\ntitle: Shop\nstatus: Paused\nnextSteps: [Tax, Logo]\nblocked_by: none\n---\nText",
    { summary: "Paused", next: ["Tax", "Logo"] },
  ],
  [
    "a status section after an introduction",
    "# Shop\nRead this first.\n## Current status (week 46)\n- Live\n- Slow\n## Done\n- Logo",
    { summary: "Live; Slow" },
  ],
  [
    "details, subheadings and ticked steps",
    "Live.\n## 🚀 2. Next Steps\nIn this order:\n- [x] Logo\n- [ ] Tax for\n  the EU\n  - VAT\n### Later\n- Version: bump it\n## Links\n- Docs",
    { summary: "Live.", next: ["Tax for the EU", "Version: bump it"] },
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
    "a table of steps",
    "Live.\n## Next\n| ID | Task | Status |\n|--|--|--|\n| T-1 | Tax | open |\n| T-2 | Logo | ✅ |",
    { summary: "Live.", next: ["Tax"] },
  ],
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
    "German",
    "Stand: 15.11.2026\n\nLäuft.\n## Nächste Schritte\n- Steuer\n## Blocker\nKeine.",
    { summary: "Läuft.", next: ["Steuer"] },
  ],
  [
    "French",
    "État : en ligne\n## Prochaines étapes\n- TVA\n## Blocages\nAucun",
    { summary: "en ligne", next: ["TVA"] },
  ],
  ["Chinese", "当前状态：已上线\n下一步：税\n阻塞：无", { summary: "已上线", next: ["税"] }],
  ["Korean", "## 현재 상태\n운영 중\n## 다음 단계\n- 세금\n## 블로커\n없음", { summary: "운영 중", next: ["세금"] }],
  ["Russian", "Статус: работает\n## Следующие шаги\n- Налог", { summary: "работает", next: ["Налог"] }],
  [
    "headings that only sound alike",
    "Live.\n## Next.js upgrade\n- a\n## Non-blockers\n- b\n## Resolved blockers\n- c\n```\n## Blockers\n- d\n```",
    { summary: "Live." },
  ],
  [
    "blockers that are over",
    "Live.\n## Blockers\n- ~~DNS~~ fixed\n- None of the mails arrive\n### Resolved\n- Key\n## Blockers (resolved)\n- Old",
    { summary: "Live.", blockers: ["None of the mails arrive"] },
  ],
  [
    "a heading with a slash",
    "Status: Adding maps\n## Blockers/Concerns\n- No key",
    { summary: "Adding maps", blockers: ["No key"] },
  ],
  [
    "headings by their meaning",
    "It runs.\n## Next milestones\n- A1\n## What's left to build\n- B2\n## In progress\n- C3\n## What works\n- D4",
    { summary: "It runs.", next: ["A1", "B2", "C3"] },
  ],
  [
    "a notice over a log",
    "# Journal\nPut the newest entry on top.\n## 2026-11-02\n**Done:**\n- Added maps",
    { summary: "Added maps" },
  ],
  [
    "a notice over prose",
    "> This file is written by a script.\n\nThe maps are live.",
    { summary: "The maps are live." },
  ],
  ["numbered sessions", "## Session 1\nBegan.\nNext: Logo\n## Session 2\nMaps work.", { summary: "Maps work." }],
  [
    "one word, and a focus",
    "---\nstatus: executing\n---\n## Project Reference\n**Current focus:** Caching tiles",
    { summary: "Caching tiles" },
  ],
  [
    "a table of parts",
    "| Area | State |\n|--|--|\n| Login | ✅ |\n| Maps | Done |\n| Tax | 40% |\n| Feed | Blocked |",
    { summary: "2 of 4 done. Open: Tax and Feed", next: ["Tax", "Feed"], blockers: ["Feed: Blocked"] },
  ],
  [
    "boxes under any heading",
    "## Status\n- [x] Login\n## Maps\n- [ ] Tiles\n  - [ ] Cache",
    { summary: "1 of 2 done. Open: Tiles", next: ["Tiles"] },
  ],
  [
    "parts with a status each",
    "## Login\nStatus: done\n## Maps\nStatus: not started",
    { summary: "1 of 2 done. Open: Maps", next: ["Maps"] },
  ],
  [
    "steps as headings",
    "It runs.\n## Not yet built\n### 1. Maps\n- **Status**: stub\n- **Where**: map.ts",
    { summary: "It runs.", next: ["Maps"] },
  ],
  [
    "a row that is only partly done",
    "| Part | Status |\n|--|--|\n| Maps | Built; review pending |\n| Tax | Built |",
    { summary: "1 of 2 done. Open: Maps", next: ["Maps"] },
  ],
  [
    "steps without marks beside ticks",
    "## Maps\n- ✅ Tiles\n- ✅ Pins\n- ⏳ Routes\n## Next\n- Tax",
    { summary: "2 done. Open: Tax and ⏳ Routes", next: ["Tax", "⏳ Routes"] },
  ],
  [
    "rows with an id for a name",
    "Keep STATUS.md under 60 lines.\n\n| ID | Status | Notes |\n|--|--|--|\n| P0-A1 | TODO | Add logs |",
    { summary: "Open: Add logs", next: ["Add logs"] },
  ],
  [
    "front matter that a tool has written twice",
    "---\nstatus: Checkout is live\n---\n\n---\nstatus: Checkout is planned\nnext: Plan it\n---\n# Shop",
    { summary: "Checkout is live" },
  ],
  [
    "a green light beside a finished step",
    "Live.\n## Next\n- 🟢 Maps complete!\n- 🟢 Tax",
    { summary: "Live.", next: ["🟢 Tax"] },
  ],
  [
    "the state of a finished part",
    "## Done\n- **State**: kept in a store\n## In progress\n- Tax",
    { summary: "In progress: Tax · Done: State: kept in a store", next: ["Tax"] },
  ],
  [
    "none, with an exception",
    "Live.\n## Blockers\nNone (except DNS)",
    { summary: "Live.", blockers: ["None (except DNS)"] },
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
    "remarks among steps",
    "Live.\n## Next\n- Tax\n- Effort: 2 days\n### Benefits\n- Happy buyers\n## Work\n- [ ] tax\n## Decisions\n- [Roadmap]: Five phases\n\nNext review: May",
    { summary: "Live.", next: ["Tax"] },
  ],
  [
    "the next steps of an earlier phase",
    "Live.\n## Phase 1 (done)\n### Next steps\n- Build the cart\n## Phase 2 (done)\n### Next steps\n- Tax",
    { summary: "Live.", next: ["Tax"] },
  ],
  [
    "results and targets",
    "Live.\n## Tests\n| Suite | Status |\n|--|--|\n| Unit | ✅ 31/34 pass |\n| Load | ⚠️ Basic |\n## Success metrics\n- ⏳ 100 users",
    { summary: "Live.", next: ["Load"] },
  ],
  [
    "a share in a heading",
    "# Shop\n## Overall progress: 70%\n## Next\n- Tax",
    { summary: "Overall progress: 70%", next: ["Tax"] },
  ],
  [
    "a legend and counts",
    "Live.\n- 🚧 = In progress\n## Numbers\n| Kind | Count |\n|--|--|\n| Pending | 5 |\n| Blocked | 0 |\n## Blockers\nNo blockers in this phase.",
    { summary: "Live." },
  ],
  [
    "a phase with a status",
    "Live.\n## Phase 4: Launch\nStatus: planned",
    { summary: "Live.", next: ["Phase 4: Launch"] },
  ],
  [
    "fields on one line",
    "> **Updated:** May | **Status:** In testing | **Next:** Tax",
    { summary: "In testing", next: ["Tax"] },
  ],
  [
    "a summary that opens with a notice",
    "## Summary\nThis report sums it up. The cart works.",
    { summary: "The cart works." },
  ],
  [
    "features and farewells that sound like lists",
    "Live.\n## Pending orders page\n- Shows orders\n## Questions?\nWrite to us.\n## Contributing\n- [ ] Fork it",
    { summary: "Live." },
  ],
  [
    "a skipped task",
    "Live.\n\n| Task | Status |\n|--|--|\n| Fax | Skipped |\n| Tax | New |",
    { summary: "Live.", next: ["Tax"] },
  ],
  ["none, with a remark", "Live.\n## Blockers\nNone. DNS was fixed on 3 May.", { summary: "Live." }],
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
    "steps with their instructions, tips and measures",
    "Live.\n## Next\n### Step 1: Get a key\n1. Sign up\n2. Copy it\n## Tips for next phase\n- Start small\n## Goals\n- [ ] Signups: 0",
    { summary: "Live.", next: ["Step 1: Get a key"] },
  ],
  [
    "an entry that names its work in headings",
    "## 2026-05-02\n### Offline map tiles\nThey were slow.\n### New search box\nOn top.\n## 2026-05-01\nBegan.",
    { summary: "Offline map tiles; New search box" },
  ],
  [
    "what is ruled out, which is not done",
    "## Out of scope\n- Faxes and telegrams\n## Next\n- Tax",
    { summary: "Open: Tax", next: ["Tax"] },
  ],
  [
    "Chinese after a Latin word",
    "**当前阶段**: MVP开发完成\n## 更新日志\n### 2026-01-01\n- 需求",
    { summary: "MVP开发完成" },
  ],
  [
    "weeks as labels",
    "Week-1:\nWe drew the pages.\n\nWeek-2:\nWe built the cart.",
    { summary: "Week-2: We built the cart." },
  ],
  ["a drawn bar", "# Shop\n## Overall progress\n[███░░░░░] 40%", { summary: "Overall progress: 40%" }],
  [
    "instructions and ratings beside a list of steps",
    "Live.\n## Next\n- Tax\n## How to test\n- [ ] Open the cart\n## Confidence\n| Area | Status |\n|--|--|\n| Speed | 80% |\n| Maps | Not started |",
    { summary: "Live.", next: ["Tax", "Maps"] },
  ],
  [
    "a roadmap over the steps at hand",
    "Live.\n## Roadmap\n- Apps\n## Next steps\n- Tax",
    { summary: "Live.", next: ["Tax", "Apps"] },
  ],
  [
    "labels that only sound like lists",
    "Live.\n## Decisions\n- Roadmap: five phases\n## Stack\n- Queue: Redis\n- User input: blue\n## Not planned\n- Fax",
    { summary: "Live." },
  ],
  [
    "a part in a table and under a heading",
    "| Task | Status | Name |\n|--|--|--|\n| T1 | Done | Cart |\n| T2 | Pending | Tax |\n### Stage 2: Tax\nStatus: pending",
    { summary: "1 of 2 done. Open: Tax", next: ["Tax"] },
  ],
  [
    "subheadings with fields",
    "Live.\n## Pending\n### Mail client\n- **Purpose**: Send receipts\n- **Language**: Go\n### UI\n- **Themes**: Dark and light",
    { summary: "Live.", next: ["Mail client", "Themes: Dark and light"] },
  ],
  [
    "steps under a heading that names their phase, and their benefits",
    "Live.\n## Next: Phase 2\n### Tasks\n1. Sign-up form\n2. Role checks\n### What you'll get\n- Safe sessions",
    { summary: "Live.", next: ["Sign-up form", "Role checks"] },
  ],
  [
    "weak sources beside a list of next steps",
    "Live.\n## Maps\n- ⏳ Load tests\n\nRemaining edge: slow tiles\n## Next steps\n- Tax\n- Logo\n## Feed\n- [ ] RSS",
    { summary: "Live.", next: ["Tax", "Logo", "RSS"] },
  ],
  [
    "sections that say they are complete",
    "Live.\n## Remaining five pages (100%)\n- About us\n## Nothing left to do\nEnjoy it.",
    { summary: "Live." },
  ],
  [
    "a step whose name is repeated",
    "Live.\n## Next\n- Tax - for the EU\n- Build the feed\n## Parts\n| Part | Status |\n|--|--|\n| Tax | Todo |\n| Feed | Todo |",
    { summary: "Live.", next: ["Tax - for the EU", "Build the feed"] },
  ],
  [
    "open items that say they are over",
    "Live.\n## Next\n- [ ] PDF export - ✅ IMPLEMENTED\n- [2026-05-01 10:15:00] Fixed the cart\n- Tax\n## Blockers\n- (Resolved in 2.1) DNS\n- Phase 1 is complete but untested",
    { summary: "Live.", next: ["Tax"], blockers: ["Phase 1 is complete but untested"] },
  ],
  [
    "goals that are worded as done",
    "Live.\n## Next steps after phase 1 complete\n- Beta completed\n## Launch\n- [ ] Audit completed\n## No implementado\n- Tax",
    { summary: "Live.", next: ["Beta completed", "Tax", "Audit completed"] },
  ],
  [
    "numbered groups of steps",
    "Live.\n## Next\n### 1. Today\n- Tax\n### 2. Low priority\n- Logo",
    { summary: "Live.", next: ["Tax", "Logo"] },
  ],
  [
    "a heading that calls itself next in a remark",
    "Live.\n## Best bets (next session)\n1. Tax",
    { summary: "Live.", next: ["Tax"] },
  ],
  [
    "a log of two entries that open alike",
    "## Work of today (2026-05-02)\nThe maps are live.\n## Work of yesterday (2026-05-01)\nNext: Maps",
    { summary: "Work of today (2026-05-02): The maps are live." },
  ],
  [
    "a lead-in with the word for next",
    "Estado: En pruebas\n## Avances\nSe han completado las siguientes fases:\n- Carrito",
    { summary: "En pruebas" },
  ],
  [
    "a memory bank's current tasks",
    "2026-05-01 10:00:00 - Log of updates made.\n\n*\n## Current Tasks\n* Tax\n## Next Steps\n* Logo",
    { summary: "In progress: Tax", next: ["Tax", "Logo"] },
  ],
])("%s", (_, text, status) => {
  expect(parseStatus(text)).toMatchObject({ ...EMPTY, ...status });
});

test.each([
  [
    "Spanish",
    "Estado actual del proyecto",
    "Tareas pendientes del backend",
    "Bloqueos actuales",
    "Ninguno",
    "Tareas completadas",
  ],
  ["Portuguese", "Situação atual", "O que ainda falta", "Bloqueios", "Nenhum no momento", "O que foi feito"],
  ["French", "État actuel", "Ce qu'il reste à faire", "Points bloquants", "Aucun", "Tâches terminées"],
  ["Italian", "Stato attuale", "Prossimi passi consigliati", "Problemi bloccanti", "Nessuno", "Lavori completati"],
  ["Romanian", "Starea curentă", "Ce trebuie făcut mâine", "Blockers", "None", "Ce s-a făcut"],
  ["German", "Aktueller Stand", "Was noch fehlt", "Hindernisse", "Keine", "Erledigte Aufgaben"],
  ["Dutch", "Huidige status", "Volgende stappen", "Blokkades", "Geen", "Afgerond"],
  ["Russian", "Текущее состояние", "ЧТО НУЖНО ПРОВЕРИТЬ", "Блокеры", "— нет —", "Что сделано"],
  ["Polish", "Aktualny stan", "Co zostało do zrobienia", "Blokery", "Brak", "Zrobione"],
  ["Turkish", "Mevcut durum", "YAPILACAKLAR", "Engeller", "Yok", "Tamamlananlar"],
  ["Indonesian", "Status saat ini", "Langkah selanjutnya", "Kendala", "Tidak ada", "Sudah selesai"],
  ["Vietnamese", "Trạng thái hiện tại", "Các bước tiếp theo", "Vướng mắc", "Không có", "Đã hoàn thành"],
  ["Chinese", "一、当前成果", "四、下一步建议", "当前阻塞项", "暂无", "已完成的功能"],
  ["Japanese", "現在の状況", "今後の予定", "ブロッカー", "特になし", "完了した作業"],
  ["Korean", "현재 진행 상황", "앞으로 할 일", "블로커", "없음", "완료된 작업"],
])("headings in %s", (_, status, next, blockers, none, done) => {
  const text = `# Shop\n## ${done}\n- Logo\n## ${status}\nAlpha beta gamma\n## ${next}\n- Tax\n## ${blockers}\n${none}`;
  expect(parseStatus(text)).toEqual({
    ...EMPTY,
    summary: "Alpha beta gamma",
    next: ["Tax"],
    structured: true,
    statesBlockers: true,
  });
});

test("a long first passage leaves room for the second", () => {
  const { summary } = parseStatus(`Status: ${"The cart is live. ".repeat(40)}\n## Current focus\nMoving the uploads.`);
  expect(summary).toMatch(/^The cart is live.*… · Moving the uploads\.$/);
  expect(summary.length).toBeLessThanOrEqual(400);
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

test.each([
  ["a kind of blocker that there is none of", "## Blockers\nNo release-level tax blockers.", { blockers: [] }],
  ["a blocker that opens with no", "## Blockers\nNo fix for the blockers", { blockers: ["No fix for the blockers"] }],
  ["a count under a summary", "# Shop\n## Parts summary\nTotal parts: 32.", { summary: "Total parts: 32." }],
  [
    "finished statements among steps",
    "## Next\n- The import is finished.\n- 🎉 專案完成。\n- Confirm that tax is done",
    { next: ["Confirm that tax is done"] },
  ],
  [
    "a register",
    "# Status – open items\n## Cart\n| Item | Who |\n|--|--|\n| Round the totals | Sam |",
    { next: ["Round the totals"] },
  ],
  [
    "a label over numbered headings",
    "**Next steps:**\n\nHere they are.\n\n### 1. Add the tax\n- Rates",
    { next: ["Add the tax"] },
  ],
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
    "what blocks no more",
    "## Blockers\n- Bank key\n- Quota (resolved 3 May)\n- Non-blocking: the logo",
    { blockers: ["Bank key"] },
  ],
  ["lettered steps", "## Next\n### A. Buy a domain\n- It is cheap", { next: ["A. Buy a domain"] }],
  [
    "a column that only sorts the rows",
    "| Track | Scope | Status |\n|--|--|--|\n| Web | Cart | Todo |\n| Web | Search | Todo |",
    { next: ["Cart", "Search"] },
  ],
  [
    "the answers to a question",
    "## Hosting decisions needed\n1. Region:\n   - [ ] Paris\n   - [ ] Oslo",
    { next: [], owner: ["Region: Paris; Oslo"] },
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

import type { DemoProject } from "../types";
import { testFile } from "./test-file";

export const habits: DemoProject = {
  name: "habits",
  briefing: "A day is the user's local day. The app works offline.",
  daysIdle: 6,
  probe: "names-commit",
  files: {
    "STATUS.md": `# Status

In testing with 25 people, who ask most for reminders.

## Up next
1. Remind people at a time of their choice
2. A first-run screen

## Waiting on you
- Choose between the two icon drafts
`,
    // Its preview has a guess: the last line describes the app, and may be no task. It warns of the widget.
    "TODO.md": `# To do

## High priority
- Keep a streak across a change of time zone

## Later
- Export the days as CSV

## Widgets
- This week on the lock screen

## Architecture
- Streaks are worked out on the phone
`,
    "src/streak.js": `/** Days are booleans, and today is the last. */
export function streak(days) {
  return days.length - 1 - days.lastIndexOf(false);
}
`,
    "src/week.js": `export const FIRST_DAY = "Sunday";
`,
    // It fails the first time that it runs, so that the demo has a flaky check.
    "test/sync.test.js": `import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { test } from "node:test";

test("the sync stub answers in time", () => {
  const started = execSync("git rev-parse --git-common-dir").toString().trim() + "/sync-stub";
  const warm = existsSync(started);
  writeFileSync(started, "");
  assert.ok(warm, "no answer within 200 ms");
});
`,
    "test/streak.test.js": testFile("streak", "streak", {
      "counts back to the last gap": "assert.equal(streak([true, false, true, true]), 2)",
    }),
  },
  orders: {
    "week-starts-monday": {
      title: "Start the week on Monday",
      body: "All testers so far are in Europe, and read the first column as Monday.",
      prio: "low",
      daysOld: 4,
      history: { was: "run", nightsAgo: 1 },
      edits: [["src/week.js", "Sunday", "Monday"]],
    },
    "keep-streak-today": {
      title: "Keep a streak alive until the day is over",
      body: "Every morning the streak shows 0, because today is not ticked yet. Today counts once it is ticked, and breaks nothing before.",
      summary: "A day that is not ticked yet no longer ends the streak.",
      prio: "high",
      daysOld: 1,
      history: { was: "run", nightsAgo: 0 },
      edits: [
        [
          "src/streak.js",
          "  return days.length - 1 - days.lastIndexOf(false);",
          "  const counted = days.at(-1) ? days : days.slice(0, -1);\n  return counted.length - 1 - counted.lastIndexOf(false);",
        ],
        [
          "test/today.test.js",
          testFile("streak", "streak", {
            "an open day breaks nothing": "assert.equal(streak([true, true, false]), 2)",
          }),
        ],
      ],
    },
    reminders: {
      title: "Remind people at a time of their choice",
      body: "One reminder per habit, and none once it is ticked. Ask for permission when the first one is set, not at first start.",
      art: "dialog",
      prio: "high",
      daysOld: 6,
      edits: [
        ["src/reminders.js", "export const isDue = (habit, time) => !habit.doneToday && habit.remindAt === time;\n"],
      ],
    },
    "longest-streak": {
      title: "Show the longest streak",
      body: "After a missed day people see only a 0. Show their best run beside it.",
      daysOld: 2,
      edits: [
        [
          "src/streak.js",
          "\nexport const longest = (days) => Math.max(0, ...days.map((_, day) => streak(days.slice(0, day + 1))));\n",
        ],
      ],
    },
  },
};

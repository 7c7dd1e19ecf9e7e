import { expect, test } from "vitest";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

/** A guess ends in "?". */
const titles = (text) =>
  readTasks(text, "TODO")
    .items.filter(isOpenItem)
    .map(({ draft, guess }) => draft.title + (guess ? "?" : ""));

test.each([
  ["a title that starts with TODO", "TODO for the shop:\nround the totals\nnew logo", ["round the totals", "new logo"]],
  ["a title without a colon", "Seed shop to-do list\nround the totals", ["round the totals"]],
  ["a task that starts with TODO", "TODO round the totals", ["round the totals"]],
  ["a cross as a bullet", "x Cart\nx Logo\n* Tax\nx Maps", ["Tax"]],
  ["stars as weights", "**** Tax\n*** Logo\n* Maps", ["Tax", "Logo", "Maps"]],
  ["a bullet with a rule behind it", "- Bugs ----------\n- Rounding", ["Rounding"]],
  ["a priority as a bullet", "* Critical\n** Backups\n* Tax", ["Backups", "Tax"]],
  ["a kind of work as a bullet", "- Cart improvements\n  - Coupons\n- Tax", ["Coupons", "Tax"]],
  ["an outline of subjects", "- Cart\n  - Add coupons\n- Maps\n  - Tiles", ["Add coupons", "Tiles"]],
  ["numbered steps with details", "1. Cart\n   - Add coupons\n2. Maps\n   - Tiles", ["Cart", "Maps"]],
  ["an adverb before the verb", "- cleanly split:\n  - views\n  - models", ["cleanly split:"]],
  ["a command over its details", "Build the coupon form\n  - one field\n  - a hint", ["Build the coupon form"]],
  ["shell commands", "round the totals\ndocker run -p 80:80 shop\ngit support", ["round the totals", "git support"]],
  ["a log among lists", "## Cart\n- Tax\n## May\n- Added a logo\n- Fixed the totals", ["Tax"]],
  ["a dated update", "- Tax\n## Team update 2026-05-01\n- Two reviews", ["Tax"]],
  ["what a part does", "- Tax\n## Worker\n- Reads the queue\n- Sends mail", ["Tax", "Reads the queue?", "Sends mail?"]],
  [
    "a sentence that only tells",
    "We moved the shop to Paris.\n\nAdd a logo.",
    ["We moved the shop to Paris.?", "Add a logo."],
  ],
  ["prose beside boxes", "## Next\nThe launch waits for the bank.\n## Cart\n- [ ] Tax", ["Tax"]],
  ["empty headings of one word", "## Cart\n## Maps", ["Cart?", "Maps?"]],
  [
    "a narrow paragraph",
    "Move all prices and rates to one file that can\nbe edited by hand.",
    ["Move all prices and rates to one file that can"],
  ],
  [
    "a heading over its task",
    "## 1. Coupons\n- **Task**: add a field\n## 2. Maps\n- **Task**: cache",
    ["Coupons", "Maps"],
  ],
  [
    "sprints with their tasks",
    "## Sprint 1\nGoal: sell\n\nTasks:\n- Tax\n## Sprint 2\nGoal: grow\n\nTasks:\n- Ads",
    ["Tax", "Ads"],
  ],
  [
    "a phase that the table calls finished",
    "| Phase | Status |\n|--|--|\n| 1 | Done |\n## Phase 1: Cart\n- Totals\n## Phase 2: Maps\n- Tiles",
    ["Tiles"],
  ],
])("%s", (_, text, open) => {
  expect(titles(text)).toEqual(open);
});

test.each(["## May\n- TODO: tax", "PDF export\nDark map tiles\nCoupon codes for schools"])(
  "%j needs no warning",
  (text) => {
    expect(readTasks(text, "TODO").items.map(({ unmarked }) => unmarked)).not.toContain(true);
  },
);

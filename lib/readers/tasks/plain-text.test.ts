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
  ["a name after TODO", "TODO: Backend\n- Tax\n\nTODO: Frontend\n- Menu", ["Tax", "Menu"]],
  ["a remark after TODO", "TODO (in no order)\n\nround the totals", ["round the totals"]],
  [
    "tasks that start with TODO",
    "TODO: tax\nTODO: logo\nTODO: maps\n\nthe bank is slow",
    ["tax", "logo", "maps", "the bank is slow?"],
  ],
  ["other underlines", "Cart\n~~~~\n\n* Tax\n\nMaps\n^^^^\n\n* Tiles", ["Tax", "Tiles"]],
  ["releases as labels", "Release 1.2\nadd tax\n\nRelease 1.3\nfix the logo", ["add tax", "fix the logo"]],
  ["lines about the file", "Copyright 2026 Sam\nAdd new items at the bottom.\n\n- Tax\n- etc.", ["Tax"]],
  ["an introduction", "a shop for seeds and small tools of all kinds\n\nTODO\n\n- Tax", ["Tax"]],
  ["done as the last word", "- map tiles done\n- mail when export is done", ["mail when export is done"]],
  ["numbered names with a colon", "1. Saved carts:\n   - Add a table\n2. Tax", ["Saved carts:", "Tax"]],
  ["files in the introduction", "# Roadmap\nSee also these.\n- NOTES.md\n## Cart\n- [ ] Tax", ["Tax"]],
  ["a plus as the only tick", "[+] Cart\n[ ] Tax", ["Tax"]],
  ["a dash after the box", "- [ ] - Tax", ["Tax"]],
  [
    "bullets right under a command",
    "build one map with all the shops in it,\n- maybe by town\n\nadd tax",
    ["build one map with all the shops in it,", "add tax"],
  ],
  [
    "headings of one form beside boxes",
    "- [ ] Tax\n## Slow bank\nChance: low\nCost: high\n## Lost mail\nChance: low\nCost: low",
    ["Tax"],
  ],
  ["the settings of Org mode", "Shop -*- mode: org -*-\n#+ARCHIVE: old::\n\n* TODO Add tax", ["Add tax"]],
  ["an address alone", "https://a.test/1\nadd tax", ["add tax"]],
  ["a placeholder", "- [ ] Task 1\n- [ ] Tax", ["Task 1?", "Tax"]],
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

test("one stray mark does not make notes a todo.txt", () => {
  expect(readTasks("Cart:\nadd tax\nask @sam\nnew logo\nnew maps", "todo.txt").format).toBe("todo");
});

test("a tag gives a priority", () => {
  expect(readTasks("- Tax !important\n- Logo #low").items.map(({ draft }) => draft.prio)).toEqual(["high", "low"]);
});

import { expect, test } from "vitest";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

/** A guess has a question mark. */
const read = (text) =>
  readTasks(text, "todo.txt")
    .items.filter(isOpenItem)
    .map(({ draft, guess }) => `${draft.title}${guess ? "?" : ""}`);

const LIST = "\n\n! Renew the key\n- Tax\n/ Logo\n+ Cart";

test.each([
  ["comment lines", "# ! important\n# - todo\n# / in progress\n# + done"],
  ["signs of equality", "! = important\n- = todo\n/ = in progress\n+ = done"],
  ["one line", "Legend: ! important, - todo, / in progress, + done"],
  ["quotes", "// '!' - urgent\n// '-' - not started\n// '/' - started\n// '+' - finished"],
  ["meanings first", "# important: !\n# todo: -\n# in progress: /\n# done: +"],
])("a file's own marks are read from its legend in %s", (_, legend) => {
  expect(read(legend + LIST)).toEqual(["Renew the key (high priority)", "Tax", "Logo"]);
});

test("a legend gives a priority, and the meaning of a box", () => {
  expect(readTasks(`# ! important\n# + done${LIST}`).items.find(isOpenItem).draft.prio).toBe("high");
  expect(read("# + done\n# ? maybe\n\n+ Cart\n- Tax")).toEqual(["Tax"]);
  expect(read("[+] done\n[-] todo\n[~] dropped\n\n[+] Cart\n[-] Tax\n[~] Fax")).toEqual(["Tax"]);
});

test("labels with a bullet are no legend", () => {
  expect(read("- Todo\n  - Tax\n- Done\n  - Cart")).toEqual(["Tax"]);
});

test.each([
  ["pluses alone", "+ Cart\n+ Map", ["Cart", "Map"]],
  ["an open box among ticked ones under Done", "## Done\n- [x] Cart\n- [ ] Tax", ["Tax?"]],
  ["open work under Done", "# Done\n- Cart\n## Bugs\n- Font\n## Still to do\n- Tax", ["Tax"]],
  ["a misspelt Done", "## Todo\n- Tax\n## Compeleted features\n- Cart\n## DONEE!\n- Map", ["Tax", "Cart?", "Map?"]],
  ["arrows for bullets", "-->tax\n-> logo\n=> map", ["tax", "logo", "map"]],
  ["arrows under a label", "Later\n-> tax\n-> logo", ["tax", "logo"]],
  ["a sign for a bullet", ":: tax\n:: logo\n:: map", ["tax", "logo", "map"]],
  ["a list that is all comment", "# TODO\n# - tax\n#   - for Norway\n# - logo", ["tax", "logo"]],
  ["a list that is all code", "```markdown\n# TODO\n- tax\n```\n", ["tax"]],
  ["a space before a colon", "TODO : tax\nTODO - logo", ["tax", "logo"]],
  ["things that are done", "- Tax\n\nDONE THINGS:\n- Cart", ["Tax"]],
  [
    "a list beside tasks with ids",
    "## T1 Tax\n## T2 Map\n## T3 Logo\n## Team\n- Sam",
    ["T1 Tax", "T2 Map", "T3 Logo", "Sam?"],
  ],
  ["a label that opens with TODO", "TODO list for the shop:\n1. Tax\n2. Logo", ["Tax", "Logo"]],
  ["a remark in brackets", "Add tax\n(ask Sam first)\nFix the logo\n\n(more to come)", ["Add tax", "Fix the logo"]],
  ["a remark in brackets among bullets", "- Tax\n\n(ask Sam first)\n\n- Logo", ["Tax", "Logo"]],
  [
    "a bracket that closes below",
    "add tax (for the\nwhole union)\nfix logo",
    ["add tax (for the whole union)", "fix logo"],
  ],
  ["a line that breaks off", "move the cart to\nits own page\nfix logo", ["move the cart to its own page", "fix logo"]],
  ["an example", "add more coins\ne.g. yen\nfix logo", ["add more coins e.g. yen", "fix logo"]],
  [
    "an arrow under a line",
    "Fix the logo\n-> it is blurred\nAdd tax\nAdd a map",
    ["Fix the logo", "Add tax", "Add a map"],
  ],
  ["rules under a Chinese label", "开发规则：\n- 不要提交密钥\n\n待办：\n- 退款", ["退款"]],
  [
    "rules under a German heading",
    "## Wichtige Regeln\n- Nie pushen\n## Nicht im Scope\n- Fax\n## Offen\n- Steuer",
    ["Steuer"],
  ],
])("%s", (_, text, expected) => {
  expect(read(text)).toEqual(expected);
});

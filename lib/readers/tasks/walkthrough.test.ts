import { expect, test } from "vitest";
import { readTasks } from "./read";
import { isOpenItem } from "./types";

const ordersOf = (text, file = "NEXT_STEPS.md") =>
  readTasks(text, file).items.filter((item) => isOpenItem(item) && !item.guess && !item.unsure);
const titlesOf = (text, file) => ordersOf(text, file).map(({ draft }) => draft.title);

test.each([
  ["1. Set up the till", "2. Open the doors", "3. Test a sale"],
  ["1️⃣ Get a till", "2️⃣ Test a sale", "3️⃣ Ship it"],
  ["Step 1: The till", "Step 2: The doors", "Step 3: A sale"],
  ["第1步：收银台", "第2步：大门", "第3步：试卖"],
])("%s is a task, and what is under it is its text", (a, b, c) => {
  const text = `# Shop\n## Launch\n### ${a}\nThere are two:\n- Front\n- Back\n### ${b}\n\`\`\`\nunlock\n\`\`\`\n### ${c}\nSee that:\n- ✅ It prints`;
  expect(titlesOf(text)).toEqual([a, b, c].map((name) => expect.stringContaining(name.replace(/^\d\. /, ""))));
  expect(ordersOf(text)[0].draft.body).toContain("- Back");
});

const STEPS = "### 1. Buy a till\n- Any will do\n### 2. Test a sale\n- With a card\n";

test.each([
  ["subjects", "## 1. Backend\n- Add tax\n## 2. Frontend\n- Add a logo", ["Add tax", "Add a logo"]],
  ["boxes", "## 1. Add tax\n- [ ] Rates\n## 2. Add a logo\n- [ ] Colours", ["Rates", "Colours"]],
  ["a finished step", "## 1. Add tax ✅\n- Rates\n## 2. Add a logo\n- Colours", ["2. Add a logo"]],
  ["ticked lines", "## 1. Add tax\n- ✅ Rates\n## 2. Add a logo\n- Colours", ["2. Add a logo"]],
  ["finished work", `## Done\n${STEPS}`, []],
  ["a guide", `## Quick start\n${STEPS}## Later\n- Tax`, ["Tax"]],
])("numbered headings with %s", (_, text, titles) => {
  expect(titlesOf(`# Shop\n${text}`, "TODO.md")).toEqual(titles);
});

test.each([
  "## Troubleshooting\n### 1. Check the plug\n- Push it in\n### 2. Check the fuse\n- Replace it",
  "## 如果遇到问题\n### 问题1：没有电\n**原因**：插头\n**解决**：插上",
  "## Getting help\n- Call the maker",
  "## Costs\n- Till: 40 a year",
  "## Reference documents\n1. TILL.md - the manual",
])("beside steps, %j has no tasks", (aside) => {
  expect(titlesOf(`# Shop\n## Quick start\n${STEPS}${aside}`)).toEqual(["1. Buy a till", "2. Test a sale"]);
});

test("other work beside the steps is kept", () => {
  const text = `# Shop\n## Launch\n${STEPS}## Add a sign\n1. Paint\n2. Hang\n## Website\n- Add a map\n## Later\n- Fax`;
  expect(titlesOf(text).slice(2)).toEqual(["Add a sign", "Add a map", "Fax"]);
});

import { expect, test } from "vitest";
import { sample } from "@/test/samples";
import { MAX_IMPORT_BYTES, readDrafts } from "./read-drafts";

test.each([
  [sample("orders.md"), "orders", 9],
  [sample("todo-boxes.md"), "todo", 3],
  ["## Order tidy-up\n\nRemove the old pages.", "orders", 1],
  ["## Order history\n- [ ] Paginate\n- [ ] Export", "todo", 2],
  ["- Document this:\n```\n## ORDER x\n```", "todo", 1],
  ["", "todo", 0],
])("tells the format: %#", (text, format, orders) => {
  expect(readDrafts(text).format).toBe(format);
  expect(readDrafts(text).drafts).toHaveLength(orders);
});

test("a fence that hides every order is an error, not a to-do list", () => {
  expect(() => readDrafts("```markdown\n## ORDER a\nart: dialog")).toThrow("line 1 is not closed");
});

test("holds 5,000 orders or items", () => {
  const many = (write) => readDrafts(Array.from({ length: 5000 }, (_, n) => write(n)).join("\n")).drafts;
  const body = "A sentence that says what is wanted, and why.\n".repeat(20);
  expect(many((n) => `## ORDER o${n}\ntitle: Order ${n}\nart: autonomous\n\n${body}`)).toHaveLength(5000);
  const items = many((n) => `- [ ] Move the newsletter sign-up form from the footer of page ${n}`);
  expect(new Set(items.map(({ slug }) => slug)).size).toBe(5000);
});

test("names the limit that a text is over", () => {
  expect(() => readDrafts("x".repeat(MAX_IMPORT_BYTES + 1))).toThrow("the limit is 8 MB");
  expect(() => readDrafts("x\n".repeat(200_001))).toThrow("200,000 lines");
  expect(() => readDrafts(Array.from({ length: 20_001 }, (_, n) => `- a${n}`).join("\n"))).toThrow("20,000 orders");
});

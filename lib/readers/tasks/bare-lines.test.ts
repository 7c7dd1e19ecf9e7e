import { expect, test } from "vitest";
import { readTasks } from "./read";

const drafts = (text) => readTasks(text).items.map(({ draft }) => draft);
const FIRST = "Catch the errors of the payment form, so that no trace reaches the";

test.each([`- [ ] ${FIRST}\n      buyer. Ask Sam.`, `${FIRST}\nbuyer. Ask Sam.`])(
  "a title goes on to the end of its wrapped sentence: %s",
  (text) => {
    expect(drafts(text)).toMatchObject([{ title: `${FIRST} buyer.`, body: `${FIRST}\nbuyer. Ask Sam.` }]);
  },
);

test("the wrapped lines are no part of what an item is known by", () => {
  expect(drafts(`- ${FIRST}\n  buyer`)[0].slug).toBe(drafts(`- ${FIRST}`)[0].slug);
});

test("the line under a short one is its text", () => {
  expect(drafts("- Add tax\n  only in Norway")).toMatchObject([{ title: "Add tax", body: "only in Norway" }]);
});

test("each indented line under a label is an order, however long", () => {
  const { items } = readTasks(
    [
      "High priority:",
      "    BUG [CART]: totals are off. They round twice.",
      "    DOCS [CART]: the rounding rules of each country, as in https://example.test/rules",
      "    BUG [TAX]: Norway is missing.",
    ].join("\n"),
  );
  expect(items.map(({ guess, passedOver, draft }) => [guess, passedOver, draft.prio])).toEqual(
    Array(3).fill([false, null, "high"]),
  );
});

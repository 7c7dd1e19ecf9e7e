import { expect, test } from "vitest";
import { parseStatus } from "./parse";

const read = (text) => parseStatus(`# Shop\n## Status\nLive.\n## Next\n- Tax\n${text}`);

test.each(["Foto ancora da scattare", "Textos aún por escribir", "おすすめの次のアクション"])(
  "%s heads next steps",
  (heading) => {
    expect(read(`## ${heading}\n- Logo`).next).toEqual(["Tax", "Logo"]);
  },
);

test.each([
  ["## Before the fair\n- Print the flyers\n- Buy a tent", ["Before the fair"]],
  ["## Still with the printer\n- Flyers", ["Still with the printer"]],
  ["## Cart\n- Adds up", undefined],
  ["## Before the fair\n- [ ] Print the flyers", undefined],
])("beside next steps, an unknown heading is named if it hints at work: %j", (text, unread) => {
  expect(read(text).unread).toEqual(unread);
});

test.each(["Questions to Resolve", "Key questions to be answered", "Outstanding questions"])(
  "%s are for the owner",
  (heading) => {
    expect(read(`## ${heading}\n1. Which bank?`)).toMatchObject({ next: ["Tax"], owner: ["Which bank?"] });
  },
);

test("the files that work in progress has touched are no steps", () => {
  const files = "- `src/cart.ts`\n- `src/till/` — sums and receipts";
  expect(read(`## In progress\nNew parts:\n${files}`).next).toEqual(["Tax"]);
  expect(read(`## In progress\nRewrite:\n${files}`).next).toHaveLength(3);
});

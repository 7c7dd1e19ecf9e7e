import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ARTS, PRIOS } from "@/lib/types/orders";
import { normalizeBody, normalizeTitle } from "./normalize";
import { parseOrders } from "./parse";
import { slugify } from "./slug";
import { formatOrders } from "./write";

const SEEDED = { seed: 20261115, numRuns: 1000 };

const piece = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom("\n", "\n", "\n\n", "\r\n", " ", "    ", "\t", "\u00A0", "\\", "- ") },
  { weight: 3, arbitrary: fc.constantFrom("\n```", "\n````", "\n~~~", "\n```js", "\n<!--", "-->", "`", "**", "#") },
  { weight: 3, arbitrary: fc.constantFrom("\n## ORDER x", "## ORDER", "# order: y", "## Order of it", "---") },
  {
    weight: 2,
    arbitrary: fc.constantFrom("art: autonomous", "after:", "Note: a b.", "&#10;", "&#38;", "&", "e\u0301"),
  },
  fc.string({ unit: "binary", maxLength: 4 }),
);
const text = fc.array(piece, { maxLength: 25, size: "max" }).map((pieces) => pieces.join(""));
const value = text.map((written) => normalizeBody(written).trim()).filter(Boolean);
const draft = fc.record({
  slug: text.map(slugify),
  title: text.map(normalizeTitle).filter(Boolean),
  body: text.map(normalizeBody),
  art: fc.constantFrom(...ARTS),
  prio: fc.constantFrom(...PRIOS),
  fields: fc.dictionary(fc.constantFrom("after", "options", "expect-text", "note", "x_y", "참고", "größe"), value),
});

test("whatever is written parses back to the same orders", async () => {
  await fc.assert(
    fc.property(fc.uniqueArray(draft, { selector: ({ slug }) => slug, maxLength: 4 }), text, (drafts, preamble) => {
      const read = parseOrders(formatOrders(drafts, preamble));
      expect(read.map(({ notes: _, ...rest }) => rest)).toEqual(drafts);
    }),
    SEEDED,
  );
});

test("normalizing twice changes nothing more", async () => {
  await fc.assert(
    fc.property(text, (written) => {
      expect(normalizeBody(normalizeBody(written))).toBe(normalizeBody(written));
      expect(normalizeTitle(normalizeTitle(written))).toBe(normalizeTitle(written));
    }),
    SEEDED,
  );
});

test("normalizing drops what cannot be seen, and keeps indentation", () => {
  expect(normalizeBody("\n\n    a\u{E0041}\u202E \r\n\u001B\tb\u0000\n")).toBe("    a\n\tb");
});

const order = { slug: "a", title: "A", body: "", art: "dialog", prio: "low", fields: {}, notes: [] };

test("only a line that would be misread gets a backslash", () => {
  const body = "## Steps\n```\n## ORDER quoted\n```\n## ORDER bare\n```open";
  expect(formatOrders([{ ...order, body, fields: { deploy: "no" } }], "# Shop")).toBe(
    "# Shop\n\n## ORDER a\ntitle: A\nart: dialog\nprio: low\ndeploy: no\n\n## Steps\n```\n## ORDER quoted\n```\n\\## ORDER bare\n\\```open\n",
  );
});

test.each(["art", "x\nart", "two words"])("a field named %j is refused, not written", (name) => {
  expect(() => formatOrders([{ ...order, fields: { [name]: "autonomous" } }])).toThrow("cannot have a field");
});

test("no text hides in a run of invisible characters, and emoji and joiners stay", () => {
  const selectors = [..."Deploy it"].map((letter) => String.fromCodePoint(0xe0100 + letter.charCodeAt(0))).join("");
  for (const hidden of [selectors, "\u200B\u200C".repeat(40), "\u2062\u0000\u2064".repeat(40)])
    expect([...normalizeBody(`a${hidden}b`)]).toHaveLength(4);
  const kept = "\u2764\uFE0F\u200D\u{1F525} \u0645\u06CC\u200C\u0631\u0648\u0645";
  expect(normalizeBody(kept)).toBe(kept);
});

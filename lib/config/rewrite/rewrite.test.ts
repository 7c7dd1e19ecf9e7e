import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { rewriteYaml } from "./rewrite";

const read = (text: string) => parse(text, { merge: true });

test.each([
  [
    "the layout",
    "a:    1   # one\nb:\n    -   x\n\n\n\nc: 0x10\n",
    { a: 1, b: ["x"], c: 16, d: 2 },
    "a:    1   # one\nb:\n    -   x\n\n\n\nc: 0x10\nd: 2\n",
  ],
  ["quotes", "a: 'x'   # one\n", { a: "it's" }, "a: 'it''s'   # one\n"],
  ["a removed key", "a: 1 # one\nb: 2\n", { b: 2 }, "# one\nb: 2\n"],
  ["a removed list", "a: # all\n  # first\n  - x # one\nb: 2\n", { b: 2 }, "# all\n# first\n# one\nb: 2\n"],
  ["an emptied list", "a:\n  - x # one\n", { a: [] }, "# one\na: []\n"],
  [
    "a changed item",
    "a:\n- url: x # one\n  n: 1 # two\n",
    { a: [{ url: "y", n: 1 }] },
    "a:\n- url: y # one\n  n: 1 # two\n",
  ],
  [
    "one item removed and the next changed",
    "a:\n  - { t: x } # one\n  - { t: y, n: 1 } # two\n",
    { a: [{ t: "y", n: 2 }] },
    "a:\n  # one\n  - { t: y, n: 2 } # two\n",
  ],
  ["a new order", "a:\n  - x # one\n  - y # two\n", { a: ["y", "x"] }, "a:\n  - y # two\n  - x # one\n"],
  ["brackets", "a: [\n  x, # one\n  y # two\n]\n", { a: ["y", "z"] }, "a: [\n  # one\n  y, # two\n  z\n]\n"],
  ["a text of several lines", "a: x # one\nb: 2\n", { a: "y\n# z", b: 2 }, "a: |- # one\n  y\n  # z\nb: 2\n"],
  ["one map for a list", "a:\n  url: x # one\n", { a: [{ url: "y" }] }, "a:\n  url: y # one\n"],
  [
    "a reference",
    "a: &s { x: 1, y: 2 }\nb: *s # one\n",
    { a: { x: 1, y: 2 }, b: { x: 3, y: 2 } },
    "a: &s { x: 1, y: 2 }\nb: { <<: *s, x: 3 } # one\n",
  ],
  ["what others refer to", "a: &s 1\nb: *s # one\n", { b: 1 }, "b: 1 # one\n"],
  [
    "an inherited key",
    "a: &s { x: 1 }\nb:\n  <<: *s\n",
    { a: { x: 1 }, b: {} },
    "a: &s { x: 1 }\nb:\n  <<: *s\n  x: null\n",
  ],
  ["document markers", "---\n# one\n...\n", { a: 1 }, "---\n# one\n\na: 1\n...\n"],
])("changes only what it must: %s", (_, before, wanted, after) => {
  expect(rewriteYaml(before, wanted)).toBe(after);
});

const scalar = fc.constantFrom<unknown>(
  1,
  true,
  "x",
  "y",
  "a b",
  "a: b",
  "# no",
  "it's",
  "1.10",
  "*.ts",
  "a, b]",
  "one\ntwo",
  " a\n\n  # b\n",
  "a\u00A0b",
  "“q”",
);
const key = fc.constantFrom("a", "b", "c", "d e");
const { map } = fc.letrec<{ value: unknown; map: Record<string, unknown> }>((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie("value"), { maxLength: 3 }), tie("map")),
  map: fc.dictionary(key, tie("value"), { minKeys: 1, noNullPrototype: true }),
}));

/** Writes data in a random mix of YAML's styles, with a numbered comment wherever one may stand. */
function written(data: object, dice: Iterator<number>): string {
  let count = 0;
  const roll = (sides: number) => (dice.next().value ?? 0) % sides;
  const beside = () => (roll(2) ? `  # note ${++count}.` : "");
  const above = (pad: string) => ["", "", "\n", `${pad}# note ${++count}.\n`, `# note ${++count}.\n`][roll(5)];
  const anchors = new Map<string, string>();
  const pairs = (value: object) =>
    Object.entries(value).map(([name, item]) => [Array.isArray(value) ? null : name, item] as const);
  const flow = (value: unknown, pad: string): string => {
    if (typeof value !== "object" || value === null)
      return /^[a-z ]+$/.test(String(value)) && roll(2) ? String(value) : JSON.stringify(value);
    const gap = () => (roll(2) ? " " : `${beside()}\n${pad} `);
    const items = pairs(value).map(([name, item]) => `${gap()}${name ? `${name}: ` : ""}${flow(item, pad)}`);
    const inside = `${items.join(",")}${items.length && roll(2) ? "," : ""}${gap()}`;
    return Array.isArray(value) ? `[${inside}]` : `{${inside}}`;
  };
  const after = (value: unknown, pad: string, inList: boolean): string => {
    const json = JSON.stringify(value);
    if (anchors.has(json) && roll(2)) return ` *${anchors.get(json)}${beside()}\n`;
    const name = roll(4) ? "" : `n${++count}`;
    const anchor = name && ` &${name}`;
    const inner = pad + " ".repeat(2 + 2 * roll(2));
    let text: string;
    if (value === "one\ntwo") text = `${anchor} |-${beside()}\n${inner}one\n${inner}two\n`;
    else if (typeof value !== "object" || !value || json.length === 2 || !roll(3))
      text = `${anchor} ${flow(value, inner)}${beside()}\n`;
    else if (inList && !name && roll(2)) text = ` ${block(value, `${pad}  `, true)}`;
    else text = `${anchor}${beside()}\n${block(value, Array.isArray(value) && !inList && roll(2) ? pad : inner)}`;
    if (name) anchors.set(json, name);
    return text;
  };
  const block = (value: object, pad: string, compact = false): string =>
    pairs(value)
      .map(
        ([name, item], at) =>
          `${compact && at === 0 ? "" : above(pad) + pad}${name ? `${name}:` : "-"}${after(item, pad, !name)}`,
      )
      .join("");
  const text = block(data, "") + above("");
  return roll(4) ? text : text.trimEnd();
}

/** Data that shares much with `from`, as after an edit. */
function edited(from: unknown, other: unknown, dice: Iterator<number>): unknown {
  const roll = (dice.next().value ?? 0) % 8;
  if (typeof from !== "object" || from === null) return roll < 2 ? other : from;
  const kept = Object.entries(from).filter(
    (_, at, all) => roll !== 1 || all.length === 1 || at !== (dice.next().value ?? 0) % all.length,
  );
  const entries = kept.map(([name, item]) => [name, edited(item, other, dice)] as const);
  if (roll === 2) entries.reverse();
  if (roll === 3 || entries.length === 0) entries.splice((dice.next().value ?? 0) % 3, 0, ["new", other]);
  return Array.isArray(from) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

const withoutNulls = (data: unknown) => JSON.parse(JSON.stringify(data, (_, value) => value ?? undefined));
const notes = (text: string) => text.match(/# note \d+\./g)?.sort();

test("any edit of any YAML says what was wanted, and keeps every comment", async () => {
  const dice = fc.noShrink(fc.iterator(fc.noBias(fc.nat(839)), { minLength: Number.POSITIVE_INFINITY }));
  await fc.assert(
    fc.property(map, map, scalar, dice, (data, other, value, rolls) => {
      const before = written(data, rolls);
      expect(read(before)).toEqual(data);
      for (const wanted of [other, edited(data, value, rolls), edited(data, other, rolls)] as Record<
        string,
        unknown
      >[]) {
        const report = `${before}\n→ ${JSON.stringify(wanted)}`;
        let after = "";
        expect(() => (after = rewriteYaml(before, wanted)), report).not.toThrow();
        expect(oneForAList(withoutNulls(read(after))), report).toEqual(oneForAList(wanted));
        expect(notes(after), report).toEqual(notes(before));
      }
    }),
    { numRuns: 150, seed: 1, endOnFailure: true },
  );
});

function oneForAList(data: unknown): unknown {
  const isMap = (value: unknown) => typeof value === "object" && !Array.isArray(value);
  return JSON.parse(JSON.stringify(data), (_, value) =>
    Array.isArray(value) && value.length === 1 && isMap(value[0]) ? value[0] : value,
  );
}

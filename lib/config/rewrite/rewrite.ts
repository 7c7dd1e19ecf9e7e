import { isAlias, isCollection, isMap, isNode, isSeq, type YAMLMap, type YAMLSeq } from "yaml";
import { ChiefError } from "@/lib/errors";
import { readDocument } from "../document";
import { type Entry, entriesOf, type Source, tokensOf } from "./source";
import { asBlock, insertEntries, removeEntry, replaceValue, swapEntries } from "./splice";

type Settings = Record<string, unknown>;

const MAX_STEPS = 2000;

export const isSettings = (value: unknown): value is Settings =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Makes a YAML text say `wanted`, one small splice at a time. What needs no change stays byte for byte, and so does every
 * comment. Printing the parsed document anew would lay the file out in the library's way, and lose the comments of replaced nodes.
 */
export function rewriteYaml(before: string, wanted: Settings): string {
  const comments = (text: string) =>
    tokensOf(text, "comment")
      .map(({ source }) => source.trim())
      .sort()
      .join("\n");
  let text = before;
  for (let step = 0; step < MAX_STEPS; step++) {
    const source = parse(text);
    if (!source) break;
    const next = stepInFile(source, wanted);
    if (next === null && comments(text) === comments(before)) return text;
    if (next === null || next === text) break;
    text = next;
  }
  throw new ChiefError(
    "config",
    "Chief cannot make this change and keep the rest of config.yaml as it is written. Edit the file itself.",
  );
}

function parse(text: string): Source | null {
  try {
    return { text, document: readDocument(text).document };
  } catch {
    return null;
  }
}

/** A key without a value is as good as none, and as an empty map. */
function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => same(item, b[at]));
  const [one, two] = [a ?? {}, b ?? {}];
  if (!isSettings(one) || !isSettings(two)) return Object.is(a, b);
  return Object.keys({ ...one, ...two }).every((key) => sameKey(one, two, key));
}

const sameKey = (a: Settings, b: Settings, key: string) =>
  Object.hasOwn(a, key) === Object.hasOwn(b, key)
    ? !Object.hasOwn(a, key) || same(a[key], b[key])
    : (a[key] ?? b[key]) == null;

const dataOf = ({ document }: Source, node: unknown): unknown => (isNode(node) ? node.toJS(document) : null);

/** Each `stepIn…` returns the text after the next splice, or null if none is needed. */
function stepInFile(source: Source, wanted: Settings): string | null {
  const { text, document } = source;
  const { contents } = document;
  if (isMap(contents)) return stepInMap(source, contents, wanted);
  if (same(null, wanted)) return null;
  const at = text.search(/^\.\.\.(\s|$)|(?![\s\S])/m);
  const above = text
    .slice(0, at)
    .replace(/^(~|null)(?=\s|$)/m, "")
    .trimEnd();
  return `${above && `${above}\n\n`}${asBlock("", 0, 0, wanted)}\n${text.slice(at)}`;
}

function stepInEntry(source: Source, entry: Entry, wanted: unknown): string | null {
  const { node, flow } = entry;
  const had = dataOf(source, node);
  if (same(had, wanted)) return null;
  if (isAlias(node) && isSettings(had) && isSettings(wanted))
    return replaceValue(source, entry, null, `{ <<: *${node.source} }`);
  if (!isCollection(node) || !node.srcToken || (node.items.length === 0 && !flow))
    return replaceValue(source, entry, wanted);
  // One map stands for a list of one.
  const [only] = Array.isArray(wanted) && wanted.length === 1 ? wanted : [wanted];
  if (isMap(node) && isSettings(only)) return stepInMap(source, node, only);
  if (isSeq(node) && Array.isArray(wanted) && wanted.length > 0) return stepInList(source, node, wanted);
  return replaceValue(source, entry, wanted);
}

function stepInMap(source: Source, map: YAMLMap, wanted: Settings): string | null {
  const had = dataOf(source, map) as Settings;
  const entries = entriesOf(source.text, map);
  const differing = Object.keys({ ...had, ...wanted }).filter((key) => !sameKey(had, wanted, key));
  // Removals come last, so that a map never goes away before its new keys are in.
  for (const key of differing.sort((a, b) => Number(!(a in wanted)) - Number(!(b in wanted)))) {
    const entry = entries.find((each) => each.key === key);
    // A key that `<<` brings in is overridden, if need be with no value.
    if (!entry)
      return insertEntries(source, map.range?.[0] ?? 0, entries, entries.length, { [key]: wanted[key] ?? null });
    const next = key in wanted ? stepInEntry(source, entry, wanted[key]) : removeEntry(source, entries, entry);
    if (next !== null) return next;
  }
  return null;
}

function stepInList(source: Source, list: YAMLSeq, wanted: unknown[]): string | null {
  const had = dataOf(source, list) as unknown[];
  const entries = entriesOf(source.text, list);
  const insert = (at: number, items: unknown[]) => insertEntries(source, list.range?.[0] ?? 0, entries, at, items);
  for (const [at, entry] of entries.entries()) {
    if (at >= wanted.length) return removeEntry(source, entries, entry);
    if (same(had[at], wanted[at])) continue;
    const stays = wanted.slice(at).some((item) => same(item, had[at]));
    const later = entries.find((_, index) => index > at && same(had[index], wanted[at]));
    if (stays && !later) return insert(at, [wanted[at]]);
    const movable =
      !entry.flow && !/[&*]/.test(source.text.slice(entry.start, later?.end).replace(/#.*|\S[&*]+|[&*](?!\w)/g, ""));
    if (stays && later && movable) return swapEntries(source, entry, later);
    const nextIsCloser =
      had.length > wanted.length && likeness(had[at + 1], wanted[at]) > likeness(had[at], wanted[at]);
    if (!stays && (later || nextIsCloser)) return removeEntry(source, entries, entry);
    const next = stepInEntry(source, entry, wanted[at]);
    if (next !== null) return next;
  }
  return wanted.length > had.length ? insert(had.length, wanted.slice(had.length)) : null;
}

function likeness(a: unknown, b: unknown): number {
  return isSettings(a) && isSettings(b) ? Object.keys(a).filter((key) => same(a[key], b[key])).length : 0;
}

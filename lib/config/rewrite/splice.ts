import { type Alias, isScalar, type Scalar, stringify, visit } from "yaml";
import { columnOf, type Entry, lineEnd, lineStart, type Source, tokensOf } from "./source";

const LAYOUT = { lineWidth: 0, flowCollectionPadding: false, aliasDuplicateObjects: false };

/** Outside straight quotes, reading the config changes these or refuses them. */
const needsQuotes = (value: unknown) => /\u00A0|"[“„‘]/.test(JSON.stringify(value));

function asFlow(value: unknown): string {
  const text = stringify([value], { ...LAYOUT, collectionStyle: "flow" })
    .trim()
    .slice(1, -1);
  return text.includes("\n") || needsQuotes(value) ? JSON.stringify(value) : text;
}

/** A map or a list as lines that go on at `column`, written to stand before `at`. */
export function asBlock(text: string, at: number, column: number, value: object): string {
  const nextComment = /^\s*\n( *)#/.exec(text.slice(at))?.[1]?.length ?? 0;
  // A text of several lines would take in a comment that is indented below it.
  const blockQuote = nextComment <= column;
  const quotes = needsQuotes(value) ? ({ defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" } as const) : {};
  const lines = stringify(value, { ...LAYOUT, ...quotes, blockQuote }).replace(/\n$/, "");
  return lines.replace(/\n(?=.)/g, `\n${" ".repeat(column)}`);
}

/** Replaces a stretch of the text. The comments in it move to lines of their own above it. */
function splice({ text, document }: Source, start: number, end: number, written: string, kept?: number): string {
  const inside = ({ offset }: { offset: number }) => offset >= start && offset < end;
  const anchors = tokensOf(text, "anchor").filter(inside);
  const aliases: Alias[] = [];
  visit(document, { Alias: (_, alias) => void aliases.push(alias) });
  const orphan = aliases.find(
    ({ source, range }) => range && range[0] >= end && anchors.some((anchor) => anchor.source === `&${source}`),
  );
  // What refers to an anchor that is about to go gets its value first. The next step comes back here.
  if (orphan?.range)
    return text.slice(0, orphan.range[0]) + asFlow(orphan.toJS(document)) + text.slice(orphan.range[1]);

  const line = lineStart(text, start);
  const indent = /^ */.exec(text.slice(line))?.[0];
  const comments = tokensOf(text, "comment").filter((comment) => inside(comment) && comment.offset !== kept);
  const above = comments.map(({ source }) => `${indent}${source}\n`).join("");
  return text.slice(0, line) + above + text.slice(line, start) + written + text.slice(end);
}

/** `inline` is the YAML to write in place of the value's own. */
export function replaceValue(source: Source, entry: Entry, value: unknown, inline?: string): string {
  const { text } = source;
  const { node, key, start, valueStart, end, flow } = entry;
  const one = inline ?? (isScalar(node) ? inQuotesOf(node, value) : null);
  if (flow) {
    const lead = key === null ? "" : text[valueStart - 1] === ":" ? " " : ": ";
    return splice(source, valueStart, end, lead + (one ?? asFlow(value)));
  }
  const last = lineEnd(text, end);
  const block = asBlock(text, last, columnOf(text, start), key === null ? [value] : { k: value });
  const [head = "", ...rest] = (one ? ` ${one}` : block.slice(key === null ? 1 : 2)).split("\n");
  const beside = tokensOf(text, "comment").find(
    ({ offset }) => offset >= valueStart && offset < lineEnd(text, valueStart),
  );
  const gap = beside && /[ \t]*$/.exec(text.slice(0, beside.offset))?.[0];
  // A plain or quoted text that goes on in the next line has no room for a comment.
  const stays = beside && (rest.length === 0 || /^$|[|>][\d+-]*$/.test(head)) ? beside : undefined;
  const first = stays ? `${head}${gap || " "}${stays.source}` : head;
  return splice(source, valueStart, last, [first, ...rest].join("\n"), stays?.offset);
}

function inQuotesOf({ type }: Scalar, value: unknown): string | null {
  if (typeof value !== "string" || /[\p{C}\u2028\u2029]/u.test(value)) return null;
  if (type === "QUOTE_SINGLE") return `'${value.replaceAll("'", "''")}'`;
  return type === "QUOTE_DOUBLE" ? JSON.stringify(value) : null;
}

/** Adds the entries of a map or a list before `entries[index]`. `opening` is where the collection begins. */
export function insertEntries(
  { text }: Source,
  opening: number,
  entries: Entry[],
  index: number,
  added: object,
): string {
  const put = (at: number, written: string) => text.slice(0, at) + written + text.slice(at);
  const [previous, first] = [entries[index - 1], entries[0]];
  if (!first || first.flow) {
    const written = asFlow(added).slice(1, -1);
    if (!previous) return first ? put(first.start, `${written}, `) : put(opening + 1, written);
    // A comment beside the previous entry stays beside it.
    const beside = /^(\s*,)?[ \t]+#.*/.exec(text.slice(previous.end, lineEnd(text, previous.end)));
    if (!beside) return put(previous.end, `, ${written}`);
    const [line, comma] = beside;
    const indent = " ".repeat(columnOf(text, previous.start));
    const longer = put(previous.end + line.length, `\n${indent}${written}${comma ? "," : ""}`);
    return comma ? longer : `${longer.slice(0, previous.end)},${longer.slice(previous.end)}`;
  }
  const column = columnOf(text, first.start);
  const newLine = `\n${" ".repeat(column)}`;
  if (!previous) return put(first.start, asBlock(text, first.start, column, added) + newLine);
  const at = lineEnd(text, previous.end);
  return put(at, newLine + asBlock(text, at, column, added));
}

export function removeEntry(source: Source, entries: Entry[], entry: Entry): string {
  const { text } = source;
  const index = entries.indexOf(entry);
  const [previous, next] = [entries[index - 1], entries[index + 1]];
  const line = lineStart(text, entry.start);
  const beginsLine = text.slice(line, entry.start).trim() === "";
  if (entry.flow) {
    const comma = entry.end + (/^(\s|#.*\n)*,/.exec(text.slice(entry.end))?.[0].length ?? 0);
    const alone = beginsLine && /^\s*(#.*)?$/.test(text.slice(comma, lineEnd(text, comma)));
    if (alone) return splice(source, line, lineEnd(text, comma) + 1, "");
    if (next) return splice(source, entry.start, next.start, "");
    return splice(source, previous?.end ?? entry.start, previous ? entry.end : comma, "");
  }
  const last = lineEnd(text, entry.end);
  if (beginsLine) return splice(source, line, last + 1, "");
  return splice(source, entry.start, next?.start ?? last, next ? "" : "{}");
}

/** In a list of lines, each takes the comment beside it along. */
export function swapEntries({ text }: Source, first: Entry, second: Entry): string {
  const [one, two] = [lineEnd(text, first.end), lineEnd(text, second.end)];
  return (
    text.slice(0, first.start) +
    text.slice(second.start, two) +
    text.slice(one, second.start) +
    text.slice(first.start, one) +
    text.slice(two)
  );
}

import { startsWithDate } from "../dates";
import { isEntry } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import type { Block, Entry, Outline, Section } from "../markdown/types";
import { type Topic, topicOf } from "../topics";
import { readPair, wordCount } from "../words";

/** Short lines, one under the other, are a list without bullets. Long ones are a paragraph. */
export function joinWrapped(blocks: Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const open = joined.at(-1);
    if (block.kind === "text" && block.adjoins && open?.kind === "text" && wraps(open, block))
      open.wrapped.push(block.text);
    else joined.push(block.kind === "text" ? { ...block, wrapped: [] } : block);
  }
  return joined.flatMap(splitFields);
}

function wraps(open: Entry, { text, indent, box }: Entry): boolean {
  const above = open.wrapped.at(-1) ?? open.text;
  const label = readPair(text.replaceAll("*", ""))?.label;
  const startsPair =
    label !== undefined &&
    !(above.length > 60 && /^\p{Ll}/u.test(text)) &&
    (/^\*\*[^*]+([:：]\*\*|\*\*[:：])/.test(text) ||
      topicOf(label) !== null ||
      /^\p{Lu}\p{L}+( \p{L}+)?$/u.test(label));
  if (startsPair || box !== null || startsWithDate(text) || /^\p{Extended_Pictographic}/u.test(text)) return false;
  return indent > open.indent + 1 || above.length > 60 || /[.,;。，；、]$/.test(above) || /^\p{Ll}/u.test(text);
}

/** "Updated: May | Status: live" */
function splitFields(block: Block): Block[] {
  if (block.kind !== "text" || block.wrapped.length > 0 || block.text.length > 400) return [block];
  const fields = block.text.split(/ [|·•] /);
  const areFields = fields.length > 1 && fields.every((field) => readPair(field.replaceAll("*", ""))?.value);
  return areFields ? fields.map((text) => ({ ...block, text })) : [block];
}

export function textOf({ text, wrapped }: Entry): string {
  return plainText([text, ...wrapped].join(" "));
}

/** "Next: tax", or "Next" over its bullets. */
export function fieldOf(
  text: string,
  { text: written, children }: Entry,
): { label: string; value: string; topic: Topic | null } {
  const { label = children.length > 0 ? text : "", value = "" } = readPair(text) ?? {};
  // "[Phase 2]: …" and "Roadmap: …" tag a line with where it comes from, and "Queue: Redis" or a word in code names a part.
  const isTag = (/^\[|roadmap$|^(queue|open)$/i.test(label) || written.startsWith("`")) && value !== "";
  return { label, value, topic: wordCount(label) <= 4 && !isTag ? topicOf(label) : null };
}

export function fieldsOfMatter({ matter }: Outline): { text: string; topic: Topic }[] {
  return Object.entries(matter).flatMap(([key, value]) => {
    const topic = topicOf(key.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
    return [value]
      .flat()
      .flatMap((text) => (topic && typeof text === "string" ? { text: plainText(text), topic } : []));
  });
}

/** A label has the paragraph under it, and not the rest of the file. */
export function splitAfterLabel({ level, children }: Section): [own: Block[], rest: Block[]] {
  const gap = children.findIndex((child, at) => at > 0 && child.kind === "text" && !child.adjoins);
  const end = level === null && gap > 0 ? gap : children.length;
  return [children.slice(0, end), children.slice(end)];
}

/** The lines that close a file speak of all of it, whatever heading stands over them. */
export function closingLines(blocks: Block[]): Entry[] {
  const last = blocks.at(-1);
  if (last?.kind === "section") return closingLines(last.children);
  return joinWrapped(blocks.slice(blocks.findLastIndex(({ kind }) => kind !== "text") + 1)).filter(isEntry);
}

/** The value of a section's own "Status:" line. */
export function stateOf({ name, children }: Section): string | null {
  if (topicOf(name) !== null) return null;
  const pairs = children
    .slice(0, 6)
    .flatMap(
      (child) =>
        (child.kind !== "table" &&
          (child.kind !== "section" || child.level === null) &&
          readPair(child.text.replaceAll("*", ""))) ||
        [],
    );
  return (
    pairs.find(({ label }) => wordCount(label) === 1 && topicOf(label) === "summary" && !/current/i.test(label))
      ?.value ?? null
  );
}

/** A line that leads up to a list, with the first of its items. */
export function withItems(lead: string, items: Entry[]): string {
  return items.length > 0 ? `${lead.replace(/[:：]$/, "")}: ${joinItems(items.slice(0, 3).map(textOf))}` : lead;
}

export function joinItems(texts: string[]): string {
  return texts.map((text) => text.replace(/[:：.。;；]$/, "")).join("; ");
}

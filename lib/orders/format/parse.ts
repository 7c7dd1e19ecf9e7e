import { ChiefError } from "@/lib/errors";
import { blockAt, clip } from "@/lib/text";
import type { OrderDraft } from "@/lib/types";
import { type OrderSection, toDraft } from "./draft";
import { readField, readFieldLines } from "./field-lines";
import { readHeading } from "./heading";
import { normalizeLines } from "./normalize";
import { looksUnclosed, unescapeLine } from "./quoting";

/** The orders in a text; none if it has no ORDER heading. Throws where reading on would lose an order. */
export function parseOrders(text: string): OrderDraft[] {
  const seen = new Map<string, number>();
  return split(normalizeLines(text)).map((section) => {
    const draft = toDraft(section);
    const first = seen.get(draft.slug);
    if (first !== undefined) {
      throw new ChiefError(
        "invalid",
        `Two orders are named "${draft.slug}", on lines ${first} and ${section.line}. Rename or remove one.`,
      );
    }
    seen.set(draft.slug, section.line);
    return draft;
  });
}

/** Whether the text is in the ORDER format. "## Order history" alone is not enough: a shop's to-do list has such headings. */
export function hasOrders(text: string): boolean {
  const lines = normalizeLines(text);
  let named = false;
  let listed = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const heading = readHeading(line);
    if (heading && readFieldLines(lines, at + 1).fields.some((field) => field.known)) return true;
    if (heading?.capitals) return true;
    named ||= looksLikeOrder(line);
    listed ||= /^\s*([-*+] |\d+\. |\[.?\])/.test(line) || (!heading && line.startsWith("## "));
    const block = blockAt(lines, at);
    // What an open block hides is for `parseOrders` to report.
    if (block && !block.closed) return lines.slice(at).some(looksLikeOrder) || (named && !listed);
    if (block && looksUnclosed(lines, at, block.end)) return true;
    if (block) at = block.end;
  }
  return named && !listed;
}

function split(lines: string[]): OrderSection[] {
  const sections: OrderSection[] = [];
  let level = 2;
  let hiding: Hiding | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const current = sections.at(-1);

    const block = blockAt(lines, at);
    if (block) {
      const inner = lines.slice(at, block.end + 1);
      const hidden = inner.findIndex((text) => looksLikeOrder(text));
      const here = hidden < 0 ? undefined : { block: at, heading: at + hidden };
      if (here && (!block.closed || looksUnclosed(lines, at, block.end))) throw unclosed(lines, here);
      // A forgotten fence pairs up with the next one, so it shows only as the last one being left over.
      if (hiding && !block.closed) throw unclosed(lines, hiding, at);
      hiding = here ?? hiding;
      current?.body.push(inner.join("\n"));
      at = block.end;
      continue;
    }

    const heading = readHeading(line);
    if (heading) {
      const { fields, end } = readFieldLines(lines, at + 1);
      const expected = heading.named && (heading.level === 2 || heading.level === level);
      if (heading.capitals || expected || fields.some((field) => field.known)) {
        sections.push({ line: at + 1, name: heading.name, fields, body: [], notes: strayField(lines, end) });
        level = heading.level;
        at = end - 1;
        continue;
      }
      if (heading.level === level) {
        current?.notes.push(
          `"${clip(line, 60)}" on line ${at + 1} was read as text. ORDER in capitals starts an order.`,
        );
      }
    }
    current?.body.push(unescapeLine(line));
  }
  return sections;
}

function looksLikeOrder(line: string): boolean {
  const heading = readHeading(line);
  return heading !== null && (heading.capitals || (heading.named && heading.level === 2));
}

/** A `deploy: no` that slipped below an empty line does nothing, and its writer should hear of that. */
function strayField(lines: string[], start: number): string[] {
  for (let at = start, begun = false; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if ((begun && !line) || readHeading(line) || blockAt(lines, at)) break;
    begun ||= line !== "";
    if (readField(line)?.known) {
      return [`"${clip(line.trim(), 60)}" on line ${at + 1} was read as text. Fields go right under the heading.`];
    }
  }
  return [];
}

interface Hiding {
  block: number;
  heading: number;
}

function unclosed(lines: string[], { block, heading }: Hiding, leftOver?: number): ChiefError {
  const kind = lines[block]?.trimStart().startsWith("<!--") ? "comment" : "code fence";
  const where = leftOver === undefined ? `line ${block + 1}` : `line ${block + 1} or ${leftOver + 1}`;
  return new ChiefError(
    "invalid",
    `The ${kind} on ${where} is not closed, and may hide "${clip(lines[heading]?.trim() ?? "", 60)}" on line ${heading + 1}. Close it and try again.`,
  );
}

import { blockAt, opensBlock } from "@/lib/text";
import { readHeading } from "./heading";

/**
 * A block that holds an ORDER heading and then the start of another block was most likely left open by mistake,
 * and closed by a later order's fence.
 */
export function looksUnclosed(lines: string[], start: number, end: number): boolean {
  const inner = lines.slice(start + 1, end);
  const heading = inner.findIndex((line) => readHeading(line));
  const mark = opensBlock(lines[start] ?? "") ?? "";
  return heading >= 0 && inner.slice(heading).some((line) => opensBlock(line)?.startsWith(mark));
}

/** Puts a backslash before each line that would start an order, or hide the orders after it. */
export function escapeText(text: string): string {
  const lines = text.split("\n");
  // Remembered, or each of a thousand open fences would search the whole text for its end.
  const neverClosed = new Set<string | null>();
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const mark = opensBlock(line);
    const block = neverClosed.has(mark) ? null : blockAt(lines, at);
    if (!block?.closed) neverClosed.add(mark);
    if (block?.closed && !looksUnclosed(lines, at, block.end)) at = block.end;
    else if (isStructure(line)) lines[at] = line.replace(/^\s*/, "$&\\");
  }
  return lines.join("\n");
}

/** Undoes `escapeText` for a line outside any block. */
export function unescapeLine(line: string): string {
  return /^\s*\\/.test(line) && isStructure(line) ? line.replace("\\", "") : line;
}

function isStructure(line: string): boolean {
  const [, indent = "", rest = ""] = /^(\s*)\\*(.*)$/.exec(line) ?? [];
  return !/^\s/.test(rest) && (readHeading(indent + rest) !== null || opensBlock(rest) !== null);
}

/** A field has one line, so a line break in its value is written as Markdown's character reference. */
export function escapeValue(value: string): string {
  return value.replace(/&(?=#(10|38);)/g, "&#38;").replaceAll("\n", "&#10;");
}

export function unescapeValue(value: string): string {
  return value.replace(/&#(10|38);/g, (_, code) => String.fromCharCode(Number(code)));
}

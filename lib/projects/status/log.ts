import type { MarkdownLine } from "@/lib/text";
import { isList, topicOf } from "./topics";

/**
 * In a dated log only the newest entry is the status: the blockers of last month are gone.
 * Sections without a date stay, and so do dates in the title and in lists such as "Next" or "Blockers".
 */
export function withoutOldEntries(lines: MarkdownLine[]): MarkdownLine[] {
  const entries: { start: number; end: number; level: number; date: number }[] = [];
  let open: (typeof entries)[number] | undefined;
  let listLevel = Infinity;
  const [title, ...otherTitles] = lines.filter((line) => line.kind === "heading" && line.level === 1);
  for (const [at, line] of lines.entries()) {
    if (line.kind !== "heading" || (open && line.level > open.level)) continue;
    if (open) open.end = at;
    open = undefined;
    if (line.level > listLevel || (line === title && otherTitles.length === 0)) continue;
    listLevel = isList(topicOf(line.text)) ? line.level : Infinity;
    const date = listLevel === Infinity ? dateIn(line.text) : null;
    if (date === null) continue;
    open = { start: at, end: lines.length, level: line.level, date };
    entries.push(open);
  }
  const newest = entries.reduce((latest, { date }) => Math.max(latest, date), 0);
  const old = new Set(entries.filter(({ date }) => date < newest).flatMap(({ start, end }) => lines.slice(start, end)));
  return lines.filter((line) => !old.has(line));
}

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

/** A number that sorts by date. 01/02/2026 is not read, since it may be either of two days. */
export function dateIn(heading: string): number | null {
  const text = heading.slice(0, 200).toLowerCase();
  const parts = (
    /(?<year>\d{4})[-/.年년] ?(?<month>\d{1,2})[-/.月월] ?(?<day>\d{1,2})/.exec(text) ??
    /(?<day>\d{1,2})\. ?(?<month>\d{1,2})\. ?(?<year>\d{4})/.exec(text) ??
    /(?<day>\d{1,2})(?:st|nd|rd|th|\.)? (?<month>[a-z]{3})[a-z]*\.?,? (?<year>\d{4})/.exec(text) ??
    /\b(?<month>[a-z]{3})[a-z]*\.? (?<day>\d{1,2})(?:st|nd|rd|th)?,? (?<year>\d{4})/.exec(text)
  )?.groups;
  if (!parts) return null;
  const month = Number(parts.month) || MONTHS.indexOf(parts.month ?? "") + 1;
  return month > 0 ? Number(parts.year) * 10_000 + month * 100 + Number(parts.day) : null;
}

import { descendants } from "../markdown/outline";
import type { Block, Section } from "../markdown/types";
import { progressAfterName, progressOfHeading } from "../progress";
import { isList, topicOf } from "../topics";
import { wordCount } from "../words";

/**
 * In a log only the newest entry is the status: the blockers of last month are gone.
 * Sections without a date stay, and so do dates in the title and in lists such as "Next" or "Blockers".
 */
export function logOf(blocks: Block[], title: Section | null): { newest: Section | null; old: Set<Section> } {
  const all = [...entriesIn(blocks, title)];
  const dated = all.filter(({ name }) => dateIn(name) !== null);
  const several = dated.length > 0 ? dated : all;
  // A heading or two with a date at the end are no log.
  const entries =
    several.length > 2
      ? several
      : several.filter(({ name }) => wordCount(name) <= 2 || /^\P{L}*(\d|session|update|status|week|day)/iu.test(name));
  const ranks = entries.map(({ name }) => dateIn(name) ?? numberIn(name) ?? 0);
  const top = ranks.reduce((a, b) => Math.max(a, b), 0);
  const ofTheDay = entries.filter((_, at) => ranks[at] === top);
  const [first, last] = [ofTheDay[0], ofTheDay.at(-1)];
  const direction = (ranks.at(-1) ?? 0) - (ranks[0] ?? 0) || (numberIn(last?.name) ?? 0) - (numberIn(first?.name) ?? 0);
  return { newest: (direction > 0 ? last : first) ?? null, old: new Set(entries.filter((_, at) => ranks[at] !== top)) };
}

/** The finished phases that a later finished phase has followed. What they name as next has been done since. */
export function overtakenPhases(blocks: Block[]): Set<Section> {
  const phases = [...descendants(blocks)].flatMap((block) => {
    if (block.kind !== "section" || block.level === null) return [];
    const number = /^\P{L}*(?:phase|sprint|milestone|stage|week|day) (\d+)/iu.exec(block.name)?.[1];
    return number && progressOfHeading(block.name) === "done" ? { block, number: Number(number) } : [];
  });
  const last = phases.reduce((most, { number }) => Math.max(most, number), 0);
  return new Set(phases.filter(({ number }) => number < last).map(({ block }) => block));
}

function* entriesIn(blocks: Block[], title: Section | null): Generator<Section> {
  for (const block of blocks) {
    if (block.kind !== "section") continue;
    const { name } = block;
    if (block !== title && isList(topicOf(name))) continue;
    const isPlan =
      progressAfterName(name) === "open" || /^\P{L}*(phase|milestone)\b|\b(due|target|deadline)\b/iu.test(name);
    const isHeading = block.level !== null || /^\P{L}*(\d|session|update)/iu.test(name);
    if (block !== title && isHeading && !isPlan && (dateIn(name) ?? numberIn(name)) !== null) yield block;
    else yield* entriesIn(block.children, title);
  }
}

function numberIn(heading = ""): number | null {
  const number = /\b(?:session|iteration|entry|update) #?(\d{1,3})\b(?![-./])/i.exec(heading)?.[1];
  return number ? Number(number) : null;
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

import { type DailySpan, nextAt } from "@/lib/config";
import type { NightSpan } from "@/lib/store";

export interface Period {
  start: number;
  end: number;
}

/** A night and the day after it, so that every moment belongs to exactly one page of the log. */
export interface LogDay extends Period {
  /** The local date on which the night began, as 2027-01-31. */
  date: string;
  /** "Fri 1 Jan" */
  name: string;
  span: DailySpan;
  /** When its window closed. */
  nightEnd: number;
}

/** `spans` is `nightSpans`. */
export function logDayAt(spans: NightSpan[], at: number): LogDay {
  let days = 0;
  let night = nightOn(spans, at, days);
  while (!night || night.start > at) night = nightOn(spans, at, --days);
  let next = nightOn(spans, at, ++days);
  while (!next) next = nightOn(spans, at, ++days);
  const began = new Date(night.start);
  const name = began.toLocaleDateString("en-GB", { weekday: "short", day: "numeric", month: "short" });
  const limits = { start: night.start, nightEnd: Math.min(night.end, next.start), end: next.start };
  return { date: began.toLocaleDateString("sv"), name, span: night.span, ...limits };
}

export function logDayOn(spans: NightSpan[], date: string): LogDay {
  return logDayAt(spans, new Date(`${date}T23:59:59`).getTime());
}

/**
 * The night that began so many days after the date of `at`. It keeps the window that it began under, and no window reaches
 * back before it was set, so the date of a change may have none.
 */
function nightOn(spans: NightSpan[], at: number, days: number) {
  const date = new Date(at);
  for (const [index, { from, to, since }] of spans.entries()) {
    const opens = new Date(date.getFullYear(), date.getMonth(), date.getDate() + days, 0, from).getTime();
    const [start, end] = [index ? Math.max(opens, since) : opens, nextAt(to, opens)];
    if (start < Math.min(end, spans[index + 1]?.since ?? end)) return { start, end, span: { from, to } };
  }
  return null;
}

/** The night is a record of its own, so that what the owner mends in the morning does not change it. */
export function partsOf({ start, nightEnd, end }: LogDay): { night: Period; dayAfter: Period } {
  return { night: { start, end: nightEnd }, dayAfter: { start: nightEnd, end } };
}

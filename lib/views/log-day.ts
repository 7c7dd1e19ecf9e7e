import { type DailySpan, spanOn } from "@/lib/config";
import type { Timetable } from "@/lib/store";
import { DAY } from "@/lib/text";

export interface Period {
  start: number;
  end: number;
}

/** A night and the day after it, so that every moment belongs to exactly one page of the log. */
export interface LogDay extends Period {
  /** The date on which its window opened, in the time zone of then, as 2027-01-31. */
  date: string;
  /** "Fri 1 Jan" */
  name: string;
  span: DailySpan;
  /** When its window closed. */
  nightEnd: number;
}

export function logDayAt(timetables: Timetable[], at: number): LogDay {
  // No zone is more than a day ahead of UTC.
  let day = Math.floor(at / DAY) + 1;
  while ((nightOn(timetables, day)?.start ?? Infinity) > at) day--;
  return logDayOf(timetables, day);
}

export function logDayOn(timetables: Timetable[], date: string): LogDay {
  return logDayOf(timetables, Date.parse(date) / DAY);
}

/** A day without a night belongs to the one before. */
function logDayOf(timetables: Timetable[], day: number): LogDay {
  const night = nightOn(timetables, day);
  if (!night) return logDayOf(timetables, day - 1);
  let next = null;
  for (let later = day + 1; !next; later++) next = nightOn(timetables, later);
  const date = new Date(day * DAY);
  const name = date.toLocaleDateString("en-GB", { timeZone: "UTC", weekday: "short", day: "numeric", month: "short" });
  const limits = { start: night.start, nightEnd: Math.min(night.end, next.start), end: next.start };
  return { date: date.toISOString().slice(0, 10), name, span: night.span, ...limits };
}

/**
 * A night keeps the window that it began under, and no window reaches back before it was set, so the date of a change may
 * have none. One in which the time zone changes ends by the new clock.
 */
function nightOn(timetables: Timetable[], day: number) {
  for (const [index, { from, to, zone, since }] of timetables.entries()) {
    const { start: opens, end } = spanOn({ from, to }, day, zone);
    const start = index ? Math.max(opens, since) : opens;
    if (start >= Math.min(end, timetables[index + 1]?.since ?? end)) continue;
    const moved = timetables.slice(index + 1).find((later) => later.since < end && later.zone !== zone);
    const closes = moved ? Math.max(moved.since, spanOn({ from, to }, day, moved.zone).end) : end;
    return { start, end: closes, span: { from, to } };
  }
  return null;
}

/** The night is a record of its own, so that what the owner mends in the morning does not change it. */
export function partsOf({ start, nightEnd, end }: LogDay): { night: Period; dayAfter: Period } {
  return { night: { start, end: nightEnd }, dayAfter: { start: nightEnd, end } };
}

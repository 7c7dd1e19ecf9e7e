import { createTask } from "node-cron";
import { dayAt, spanOn } from "@/lib/config";
import type { Timetable } from "@/lib/store";
import { MINUTE } from "@/lib/text";

export interface Night {
  start: number;
  end: number;
}

/** The nights that ended in that time, oldest first, each by the window and the zone in force then. None starts before `since`. */
export function nightsEnded(timetables: Timetable[], since: number, now: number): Night[] {
  const nights: Night[] = [];
  /** The start of a night that goes on under the next timetable. */
  let begun: number | null = null;
  for (const [index, timetable] of timetables.entries()) {
    const next = timetables[index + 1];
    const [from, until] = [Math.max(since, timetable.since), Math.min(next?.since ?? now, now)];
    if (until < from) continue;
    for (let day = firstDayAfter(timetable, from); ; day++) {
      const night = spanOn(timetable, day, timetable.zone);
      const start: number = night.start <= from ? (begun ?? from) : night.start;
      begun = null;
      if (night.end <= until) {
        nights.push({ start, end: night.end });
        continue;
      }
      if (!next || next.since > now || start > until) break;
      const nextDay = firstDayAfter(next, until);
      if (spanOn(next, nextDay, next.zone).start <= until) begun = start;
      // A new window ends the night by its own hours. A new zone ends it at once if that date's night is over there, and else puts it off.
      else if (next.zone === timetable.zone) nights.push({ start, end: spanOn(next, nextDay - 1, next.zone).end });
      else if (nextDay > day) nights.push({ start, end: until });
      break;
    }
  }
  return nights.filter(({ start, end }) => start < end);
}

/** The day of the first night that ends after `at`. */
function firstDayAfter(timetable: Timetable, at: number): number {
  let day = dayAt(at, timetable.zone) - 1;
  while (spanOn(timetable, day, timetable.zone).end <= at) day++;
  return day;
}

/** Whether a cycle was due in that time, by the schedule and the zone in force then. */
export function firesBetween(timetables: Timetable[], from: number, to: number): boolean {
  return timetables.some(({ schedule, zone, since }, index) => {
    const [first, last] = [Math.max(from, since), Math.min(to, (timetables[index + 1]?.since ?? Infinity) - 1)];
    if (first > last) return false;
    const task = createTask(schedule, () => {}, { timezone: zone });
    try {
      for (let at = Math.ceil(first / MINUTE) * MINUTE; at <= last; at += MINUTE)
        if (task.match(new Date(at))) return true;
      return false;
    } finally {
      void task.destroy();
    }
  });
}

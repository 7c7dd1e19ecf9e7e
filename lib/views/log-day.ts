import { type DispatchWindow, lastAt, nextAt, nightSpan } from "@/lib/config";
import type { Period } from "./night-totals";

/** A night and the day after it, so that every moment belongs to exactly one page of the log. */
export interface LogDay extends Period {
  /** The local date on which the night began, as 2027-01-31. */
  date: string;
  /** "Fri 1 Jan" */
  name: string;
  /** When its window closed. */
  nightEnd: number;
}

export function logDayAt(window: DispatchWindow, at: number): LogDay {
  const { from, to } = nightSpan(window);
  const start = lastAt(from, at);
  const began = new Date(start);
  const name = began.toLocaleDateString("en-GB", { weekday: "short", day: "numeric", month: "short" });
  return { date: began.toLocaleDateString("sv"), name, start, nightEnd: nextAt(to, start), end: nextAt(from, start) };
}

export function logDayOn(window: DispatchWindow, date: string): LogDay {
  return logDayAt(window, new Date(`${date}T23:59:59`).getTime());
}

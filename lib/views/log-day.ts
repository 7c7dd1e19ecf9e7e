import { type DispatchWindow, lastAt, nextAt, nightSpan } from "@/lib/config";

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

/** The night is a record of its own, so that what the owner mends in the morning does not change it. */
export function partsOf({ start, nightEnd, end }: LogDay): { night: Period; dayAfter: Period } {
  return { night: { start, end: nightEnd }, dayAfter: { start: nightEnd, end } };
}

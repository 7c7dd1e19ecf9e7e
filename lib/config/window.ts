import { HOUR } from "@/lib/text";
import { momentOn } from "./zone";

/** A daily span of local time, in minutes after midnight. It may cross midnight. */
export interface DailySpan {
  from: number;
  to: number;
}

export function parseSpan(text: string): DailySpan | null {
  const match = /^(\d{1,2})(?::([0-5]\d))?\s*[-–—]\s*(\d{1,2})(?::([0-5]\d))?$/.exec(text.trim());
  if (!match) return null;
  const from = Number(match[1]) * 60 + Number(match[2] ?? 0);
  const to = Number(match[3]) * 60 + Number(match[4] ?? 0);
  return from < 1440 && to <= 1440 && from !== to % 1440 ? { from, to: to % 1440 } : null;
}

export function formatSpan(span: DailySpan): string {
  return `${formatClock(span.from)}–${formatClock(span.to)}`;
}

export function formatClock(minutes: number): string {
  return `${String(Math.floor(minutes / 60)).padStart(2, "0")}:${String(minutes % 60).padStart(2, "0")}`;
}

/** The latest moment, not after `now`, at which the local clock showed `minutes`. */
export function lastAt(minutes: number, now: number): number {
  const date = new Date(now);
  const on = (days: number) =>
    new Date(date.getFullYear(), date.getMonth(), date.getDate() + days, 0, minutes).getTime();
  return on(0) <= now ? on(0) : on(-1);
}

/** The first moment after `now` at which the local clock shows `minutes`. */
export function nextAt(minutes: number, now: number): number {
  // 26 hours reach the next day's time even when the clocks change in between.
  return lastAt(minutes, lastAt(minutes, now) + 26 * HOUR);
}

export function inSpan(span: DailySpan, now: number): boolean {
  return lastAt(span.from, now) > lastAt(span.to, now);
}

/** The span that opens on a day, as `dayAt` counts them. */
export function spanOn({ from, to }: DailySpan, day: number, zone?: string): { start: number; end: number } {
  return { start: momentOn(day, from, zone), end: momentOn(to > from ? day : day + 1, to, zone) };
}

export type DispatchWindow = DailySpan | "always";

export function inWindow(window: DispatchWindow, now: number): boolean {
  return window === "always" || inSpan(window, now);
}

/** A window that is always open has the default night. */
export function nightSpan(window: DispatchWindow): DailySpan {
  return window === "always" ? { from: 22 * 60, to: 7 * 60 } : window;
}

/** The most recent night that has ended. */
export function lastNight(window: DispatchWindow, now: number): { start: number; end: number } {
  const span = nightSpan(window);
  const end = lastAt(span.to, now);
  return { start: lastAt(span.from, end), end };
}

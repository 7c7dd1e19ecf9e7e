import { configOrDefaults } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { logDayAt } from "./log-day";
import { totalsOf } from "./night-totals";

export type TrendView = ReturnType<typeof readTrend>;

const NIGHTS = 14;

/** Outcomes and cost of the last two weeks, night by night, oldest first. */
export function readTrend(chief: Chief, project?: string) {
  const { window } = configOrDefaults(chief).config.dispatch;
  let at = chief.now();
  return Array.from({ length: NIGHTS }, () => {
    const day = logDayAt(window, at);
    at = day.start - 1;
    return { date: day.date, name: day.name, ...totalsOf(chief, day, project) };
  }).reverse();
}

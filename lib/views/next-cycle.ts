import { createTask } from "node-cron";
import { type Config, inWindow, localZone, nextAt } from "@/lib/config";
import { MINUTE } from "@/lib/text";

let last:
  | { dispatch: Config["dispatch"]; offset: number; from: number; until: number; cycle: number | null }
  | undefined;

/** When the schedule next fires inside the window, or null if it does not in the near future. */
export function nextCycle(dispatch: Config["dispatch"], now: number): number | null {
  // Every page asks, and node-cron takes milliseconds to answer.
  const offset = new Date(now).getTimezoneOffset();
  if (last?.dispatch !== dispatch || last.offset !== offset || now < last.from || now >= last.until) {
    const cycle = search(dispatch, now);
    last = { dispatch, offset, from: now, until: cycle ?? now + 60 * MINUTE, cycle };
  }
  return last.cycle;
}

function search({ schedule, window }: Config["dispatch"], now: number): number | null {
  const task = createTask(schedule, () => {}, { timezone: localZone() });
  try {
    const soon = task.getNextRuns(3).find((date) => inWindow(window, date.getTime()));
    if (soon || window === "always") return soon?.getTime() ?? null;
    // Stepping through a whole day of ticks is slow, and nearly every schedule fires soon after the window opens.
    for (let at = nextAt(window.from, now); inWindow(window, at); at += MINUTE) if (task.match(new Date(at))) return at;
    return null;
  } finally {
    void task.destroy();
  }
}

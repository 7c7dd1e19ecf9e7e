import { createTask } from "node-cron";
import type { Config } from "@/lib/config/schema";
import { inWindow, nextAt } from "@/lib/config/window";
import { MINUTE } from "@/lib/text/duration";

/** When the schedule next fires inside the window, or null if it does not in the near future. */
export function nextCycle({ schedule, window }: Config["dispatch"], now: number): number | null {
  const task = createTask(schedule, () => {});
  try {
    if (window !== "always" && !inWindow(window, now)) {
      // Stepping through a whole day of ticks is slow, and nearly every schedule fires soon after the window opens.
      const opens = nextAt(window.from, now);
      for (let at = opens; inWindow(window, at); at += MINUTE) if (task.match(new Date(at))) return at;
    }
    const ticks = task.getNextRuns(3).map((date) => date.getTime());
    return ticks.find((at) => inWindow(window, at)) ?? null;
  } finally {
    void task.destroy();
  }
}

import { alarmsOf } from "@/lib/dispatch";
import { isAnswered } from "@/lib/queue";
import { type Chief, recentActions } from "@/lib/store";
import { formatTime } from "@/lib/text";
import { inboxCount } from "./inbox";
import { nextCycle } from "./next-cycle";
import { currentWorld } from "./version";

export type ShellView = ReturnType<typeof readShell>;

/** What every page shows around itself. */
export function readShell(chief: Chief) {
  const world = currentWorld(chief);
  const scheduled = world.dispatcher === "scheduled" && !world.paused && !world.configProblem;
  const cycle = scheduled ? nextCycle(world.config.dispatch, world.now) : null;
  const running = [...world.runs.values()].filter((run) => run.status === "working").length;
  const actions = recentActions(chief);
  /** By the path of the page that they stand beside. */
  const counts: Record<string, number> = {
    "/": world.questions.filter((question) => !isAnswered(question, world)).length,
    "/queue": world.queue.length,
    "/inbox": inboxCount(chief),
    "/projects": world.projects.size,
  };
  return {
    counts,
    actions: actions.map(({ id, state, title, setsOff, dueAt, result }) => {
      /** Not a time of day, as a phone's clock may differ. */
      const leftMs = dueAt - world.now;
      return { id, state, title, setsOff, leftMs, result };
    }),
    alarms: alarmsOf(chief, world),
    dispatcher: world.dispatcher,
    paused: world.paused,
    running: world.dispatcher === "down" ? 0 : running,
    nextCycle: cycle === null ? null : formatTime(cycle, world.now),
    demo: Boolean(chief.env.CHIEF_DEMO),
  };
}

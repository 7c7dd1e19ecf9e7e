import { lt } from "drizzle-orm";
import { backUpDaily, cycles, type DispatchRequest } from "@/db";
import { scanProjects } from "@/lib/changes";
import { inWindow, settingsOf } from "@/lib/config";
import { importMailbox } from "@/lib/intake";
import { waitOf } from "@/lib/queue";
import { projectShips, usesRemote } from "@/lib/release";
import { openRuns, retriesByDay, runsWithOpenPulls } from "@/lib/runs";
import { type Chief, endBackoffs, isAlive } from "@/lib/store";
import { DAY } from "@/lib/text";
import { pruneLogs } from "./prune";
import { projectsToRecheck } from "./recheck";
import { reconcile } from "./reconcile";
import { refreshQueue } from "./refresh-queue";
import type { Task } from "./slots";

/** A cycle lasts until what it started has stopped, and fills freed slots until its allowance is used. */
export interface Cycle {
  /** Null for one that the schedule began. */
  request: DispatchRequest | null;
  /** Orders that it may still start, and decisions that it may still have advised. */
  starts: number;
  advice: number;
  /** Waiting runs that it has yet to try again. */
  retries: Set<number>;
  /** Projects whose main it has yet to look at again. */
  rechecks: Set<string>;
  /** Projects whose production, remote and pull requests it has yet to look at. */
  watches: Set<string>;
  tasks: Task[];
  problems: string[];
}

/** A drain has another cycle after each one in which something moved, for as long as its command waits. */
export function drainGoesOn({ request, tasks }: Cycle): boolean {
  return request?.kind === "drain" && tasks.some((task) => task.moved) && isAlive(request.pid);
}

/** Reconciles with reality and takes in the mailbox. Outside the window the schedule's cycle starts no order. */
export async function beginCycle(
  chief: Chief,
  request: DispatchRequest | null,
  signal: AbortSignal,
  repeated = false,
): Promise<Cycle> {
  const { window, perCycle } = chief.config().dispatch;
  if (!repeated) {
    backUpDaily(chief.sqlite, chief.home, chief.now());
    await pruneLogs(chief);
    await scanProjects(chief);
    if (request) endBackoffs(chief);
  }
  const problems = await reconcile(chief, signal);
  importMailbox(chief);
  const world = refreshQueue(chief);

  const now = chief.now();
  const open = request !== null || inWindow(window, now);
  if (open) {
    chief.write(() => {
      chief.db.insert(cycles).values({ at: now }).onConflictDoNothing().run();
      chief.db
        .delete(cycles)
        .where(lt(cycles.at, now - 7 * DAY))
        .run();
    });
  }
  const waiting = openRuns(chief).filter((run) => {
    const wait = waitOf(run, world);
    return wait && (open || retriesByDay({ ...run, waiting: wait }, window, now));
  });
  const withPulls = new Set(runsWithOpenPulls(chief).map(({ project }) => project));
  const watched = [...world.projects.values()].filter(({ name, problem }) => {
    const settings = settingsOf(world.config, name);
    return !problem && (withPulls.has(name) || projectShips(settings) || usesRemote(settings));
  });
  const allowance = open ? perCycle : 0;
  return {
    request,
    starts: allowance,
    advice: allowance,
    retries: new Set(waiting.map((run) => run.id)),
    rechecks: new Set(repeated ? [] : projectsToRecheck(world)),
    watches: new Set(repeated ? [] : watched.map(({ name }) => name)),
    tasks: [],
    problems,
  };
}

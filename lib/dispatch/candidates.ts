import type { Order, Run } from "@/db";
import { perProjectOf, settingsOf } from "@/lib/config";
import { openProjectContext } from "@/lib/jobs";
import { dueAt, getOrder, likelyFiles, mayContinue, readTerms, wantsRun } from "@/lib/orders";
import { mayGatherMore, releaseTurnOf, type World, whatsNext } from "@/lib/queue";
import { mergeDeploys, projectShips, usesRemote } from "@/lib/release";
import {
  driveRelease,
  driveRun,
  type StageCatalog,
  startRun,
  watchProduction,
  watchPulls,
  watchRemoteMain,
} from "@/lib/runner";
import {
  awaitsRelease,
  getRun,
  isOpen,
  journalOf,
  latestRun,
  moveRun,
  resumesWhenCauseEnds,
  worksAlone,
} from "@/lib/runs";
import { type Chief, listOutages, type Outage } from "@/lib/store";
import { askAdvisor, needingAdvice } from "./advise";
import type { Cycle } from "./cycle";
import { recheckMain } from "./recheck";
import type { Work } from "./slots";

/** Work that could start now, and what it needs from a cycle: a share of an allowance, its turn to retry, or nothing. */
export type Candidate = Work &
  (
    | { needs: "starts" | "advice" | "nothing" }
    | { needs: "retry"; runId: number }
    | { needs: "recheck"; project: string }
    | { needs: "watch"; project: string }
  );

/**
 * Best first: looks at production, releases, a recheck of a main that may have been fixed, runs that have begun, approved orders by rank,
 * releases that may gather more, then advice. Each order is judged on its own.
 */
export function candidates(chief: Chief, world: World, cycles: Cycle[], catalog?: StageCatalog): Candidate[] {
  const delivered: Candidate[] = [];
  const begun: Candidate[] = [];
  const fresh: Candidate[] = [];
  for (const { order, terms } of world.queue) {
    const run = world.runs.get(order.id);
    if (run && (awaitsRelease(run) || run.waiting?.on === "later-release") && run.status !== "ready") continue;
    if ((!run && !wantsRun(order)) || !whatsNext(order, terms, world).ready) continue;
    const shares = perProjectOf(world.config, order.project) > 1;
    const alone = shares && run && worksAlone(journalOf(chief, run.id));
    const work = { ...workOn(chief, order, run, cycles, catalog), files: shares ? likelyFiles(order) : [], alone };
    if (!run) fresh.push({ ...work, isNew: true, needs: "starts" });
    else if (run.status === "waiting" && !resumesWhenCauseEnds(run))
      begun.push({ ...work, needs: "retry", runId: run.id });
    else if (run.landed) delivered.push({ ...work, beside: "run", needs: "nothing" });
    else begun.push({ ...work, needs: "nothing" });
  }
  const advice = needingAdvice(world).map(
    (question): Candidate => ({
      key: `advice:${question.id}`,
      project: null,
      needs: "advice",
      start: (signal) => askAdvisor(chief, question, signal).then(() => true),
    }),
  );
  const rechecks = [...new Set(cycles.flatMap((cycle) => [...cycle.rechecks]))].map((project): Candidate => {
    const byHand = cycles.some((cycle) => cycle.request && cycle.rechecks.has(project));
    return {
      key: `recheck:${project}`,
      project,
      needs: "recheck",
      start: (signal) => recheckMain(chief, project, byHand, signal),
    };
  });
  const watches = [...new Set(cycles.flatMap((cycle) => [...cycle.watches]))].map(
    (project): Candidate => ({
      key: `watch:${project}`,
      project,
      beside: "watch",
      needs: "watch",
      async start(signal) {
        const settings = settingsOf(world.config, project);
        if (usesRemote(settings)) await watchRemoteMain(openProjectContext(chief, project, signal));
        if (projectShips(settings)) await watchProduction(chief, project, signal);
        return watchPulls(chief, project, signal);
      },
    }),
  );
  // One that must work alone would never get its turn while others keep starting.
  const toClear = new Set(begun.flatMap(({ alone, needs, project }) => (alone && needs === "nothing" ? project : [])));
  const starting = fresh.filter(({ project }) => !toClear.has(project));
  const releases = dueReleases(chief, world);
  const later = releases.filter(({ project }) => project !== null && mayGatherMore(project, world));
  const now = releases.filter((release) => !later.includes(release));
  return [...watches, ...delivered, ...now, ...rechecks, ...begun, ...starting, ...later, ...advice];
}

function dueReleases(chief: Chief, world: World): Candidate[] {
  const due = new Map<string, Candidate>();
  const workOnRelease = (project: string): Work => ({
    key: `release:${project}`,
    project,
    beside: "release",
    start: (signal) => driveRelease(chief, project, signal),
  });
  for (const { project, status, underWay } of world.releases.values()) {
    // A deploy that has begun is seen through, whatever has become of its orders.
    if (underWay && status === "ready" && !world.configProblem && !world.projects.get(project)?.problem)
      due.set(project, { ...workOnRelease(project), needs: "nothing" });
  }
  for (const { order, terms } of world.queue) {
    const run = world.runs.get(order.id);
    if (!run || !awaitsRelease(run) || !mayContinue(order, run, world.config)) continue;
    const turn = releaseTurnOf(order, terms, run, world);
    if (turn === "now") due.set(order.project, { ...workOnRelease(order.project), needs: "nothing" });
    else if (turn === "retry" && !due.has(order.project))
      due.set(order.project, { ...workOnRelease(order.project), needs: "retry", runId: run.id });
  }
  return [...due.values()];
}

/** The outages that block approved or started work. */
export function outagesInTheWay(world: World): Outage[] {
  if (listOutages(world.outages).length === 0) return [];
  return world.queue.flatMap(({ order, terms }) =>
    wantsRun(order) || world.runs.has(order.id) ? (whatsNext(order, terms, world).obstacle?.outage ?? []) : [],
  );
}

function workOn(
  chief: Chief,
  { id, project }: Order,
  seen: Run | undefined,
  cycles: Cycle[],
  catalog?: StageCatalog,
): Work {
  return {
    key: `order:${id}`,
    project,
    orderId: id,
    async start(signal) {
      const run = chief.write(() => claim(chief, getOrder(chief, id), seen));
      if (!run) return false;
      const moved = await driveRun(chief, run.id, signal, catalog);
      if (moved && hasDeployedByMerge(chief, run.id)) cycles.at(-1)?.watches.add(project);
      return moved;
    },
  };
}

/** Its merge has changed production, and no release is about to look at that. */
function hasDeployedByMerge(chief: Chief, runId: number): boolean {
  const run = getRun(chief, runId);
  return run.landed !== null && !awaitsRelease(run) && mergeDeploys(settingsOf(chief.config(), run.project));
}

/** Sets the order's run to work, unless the owner has changed something since the dispatcher looked. */
function claim(chief: Chief, order: Order, seen: Run | undefined): Run | null {
  const latest = latestRun(chief, order);
  const open = latest && isOpen(latest) ? latest : undefined;
  if (open?.id !== seen?.id || open?.status !== seen?.status || (!open && !wantsRun(order))) return null;
  // The turn that the dispatcher saw was due may have been taken by hand since.
  if (!open && !order.refine && dueAt(order, readTerms(order), chief.config().dispatch.window) > chief.now())
    return null;
  const run = open ?? startRun(chief, order, "dispatcher");
  moveRun(chief, "dispatcher", run, { from: ["ready", "waiting", "asking"], to: "working" });
  return run;
}

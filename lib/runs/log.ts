import { and, desc, eq, gte, inArray, lt } from "drizzle-orm";
import { jobs, orders, type Run, runs } from "@/db";
import type { Chief } from "@/lib/store";
import { usd } from "@/lib/text";
import type { Delivery } from "@/lib/types";
import { builderNotesOfRuns } from "./builder-notes";
import { currentStage, isRefining, landingOf, onlyReads } from "./flow";
import { previewsOf } from "./preview";
import { describePendingRevert, isStillLive, type PendingRevert, pendingReverts } from "./reverted";
import { commitOf } from "./store";
import { testResultsOf } from "./test-results";
import { awaitsRelease } from "./waiting";

export interface Cost {
  /** The sum of what agents reported; null if none did. */
  costUsd: number | null;
  /** Calls that reported no cost. */
  unknownCalls: number;
}

export function describeCost({ costUsd, unknownCalls }: Cost): string {
  if (costUsd === null) return unknownCalls ? "unknown" : usd(0);
  return unknownCalls ? `${usd(costUsd)} + unknown` : usd(costUsd);
}

export function costOf(calls: { costUsd: number | null; agent: string | null }[]): Cost {
  const ofAgents = calls.filter((call) => call.agent !== null);
  const known = ofAgents.flatMap((call) => call.costUsd ?? []);
  const total = known.length ? Number(known.reduce((a, b) => a + b).toFixed(6)) : null;
  return { costUsd: total, unknownCalls: ofAgents.length - known.length };
}

type RunStanding = Pick<Run, "status" | "flow" | "stage" | "landed" | "delivery" | "revertedBy" | "waiting">;

/** How a run stands now. `revert` is from `pendingReverts`. */
export function describeRun(run: RunStanding, revert?: PendingRevert): string {
  if (!revert || !run.landed) return describeStatus(run);
  return `${revert.landed && !run.revertedBy ? "merged" : describeStatus(run)}; ${describePendingRevert(revert)}`;
}

export function describeDone({ flow, delivery }: Pick<Run, "flow" | "delivery">): string {
  if (delivery) return DELIVERIES[delivery];
  if (onlyReads({ flow })) return isRefining({ flow }) ? "refined" : "reported";
  return landingOf(flow) ? "nothing to change" : "done";
}

function describeStatus(run: RunStanding): string {
  const stage = currentStage(run).label;
  if (run.revertedBy) return `reverted by ${run.revertedBy}${isStillLive(run) ? ", and still live" : ""}`;
  if (run.status === "waiting" && run.waiting?.on === "later-release") return "merged, left for the next release";
  if (awaitsRelease(run)) return run.status === "asking" ? "merged; its release needs you" : "merged, with its release";
  switch (run.status) {
    case "done":
      return describeDone(run);
    case "working":
      return `at ${stage}`;
    case "ready":
    case "waiting":
      return `waiting at ${stage}`;
    case "asking":
      return `needs you at ${stage}`;
    case "with-owner":
      return "taken over by you";
    case "stopped":
      return `stopped at ${stage}`;
    case "replaced":
      return "replaced by a new run";
  }
}

/** The run log, newest first. `since` filters by when a run was last suspended or ended. */
export function listRuns(
  chief: Chief,
  filter: { limit?: number; project?: string; since?: number; before?: number; ids?: number[] } = {},
) {
  const { limit = 100, project, since, before } = filter;
  const rows = chief.db
    .select({ run: runs, title: orders.title })
    .from(runs)
    .innerJoin(orders, eq(orders.id, runs.orderId))
    .where(
      and(
        project === undefined ? undefined : eq(runs.project, project),
        since === undefined ? undefined : gte(runs.restedAt, since),
        before === undefined ? undefined : lt(runs.id, before),
        filter.ids && inArray(runs.id, filter.ids),
      ),
    )
    .orderBy(desc(runs.id))
    .limit(limit)
    .all();
  const ids = rows.map(({ run }) => run.id);
  const spent = chief.db
    .select({ runId: jobs.runId, costUsd: jobs.costUsd, agent: jobs.agent })
    .from(jobs)
    .where(inArray(jobs.runId, ids))
    .all();
  const calls = Map.groupBy(spent, ({ runId }) => runId);
  const listed = rows.map(({ run }) => run);
  const tests = testResultsOf(chief, listed);
  const previews = previewsOf(chief, listed);
  const notesOf = builderNotesOfRuns(chief, ids);
  const reverts = pendingReverts(chief);
  return rows.map(({ run, title }) => ({
    run: run.id,
    order: run.orderId,
    project: run.project,
    title,
    status: run.status,
    stage: run.stage,
    stageKind: currentStage(run).kind,
    outcome: describeRun(run, reverts.get(run.id)),
    delivery: run.delivery,
    branch: run.branch,
    commit: commitOf(run),
    /** Null unless they were looked at. */
    tests: tests.get(run.id) ?? null,
    preview: previews.get(run.id)?.summary ?? null,
    ...notesOf(run.id),
    ...costOf(calls.get(run.id) ?? []),
    startedAt: run.startedAt,
    restedAt: run.restedAt,
  }));
}

export const DELIVERIES: Record<Delivery, string> = {
  merged: "merged, nothing to deploy",
  "ships-later": "merged, not deployed; it ships with the next deploy",
  deployed: "deployed, unverified",
  verified: "live and verified",
  "not-live": "merged, no longer live",
};

import { and, count, eq, gte, isNotNull, lt, sql } from "drizzle-orm";
import { jobs, runs } from "@/db";
import { type Cost, describeCost } from "@/lib/runs";
import type { Chief } from "@/lib/store";

export interface Period {
  start: number;
  end: number;
}

export type Totals = ReturnType<typeof totalsOf>;

/** What became of the runs that were last suspended or ended in a period, and what agents reported for the calls begun in it. */
export function totalsOf(chief: Chief, { start, end }: Period, project?: string) {
  const groups = chief.db
    .select({ status: runs.status, delivery: runs.delivery, reverted: isNotNull(runs.revertedBy), runs: count() })
    .from(runs)
    .where(and(gte(runs.restedAt, start), lt(runs.restedAt, end), project ? eq(runs.project, project) : undefined))
    // The plus keeps SQLite on the index of times; by status it would read every run there ever was.
    .groupBy(sql`+${runs.status}`, runs.delivery, isNotNull(runs.revertedBy))
    .all();
  const outcomes = {
    verified: 0,
    deployed: 0,
    merged: 0,
    "ships-later": 0,
    "not-live": 0,
    reverted: 0,
    asking: 0,
    stopped: 0,
  };
  for (const group of groups) {
    if (group.reverted) outcomes.reverted += group.runs;
    else if (group.status === "done" && group.delivery) outcomes[group.delivery] += group.runs;
    else if (group.status === "asking") outcomes.asking += group.runs;
    else if (group.status === "stopped" || group.status === "replaced") outcomes.stopped += group.runs;
  }
  const cost: Cost = chief.db
    .select({
      costUsd: sql<number | null>`round(sum(${jobs.costUsd}), 6)`,
      unknownCalls: sql<number>`count(${jobs.agent}) - count(${jobs.costUsd})`,
    })
    .from(jobs)
    .where(and(gte(jobs.startedAt, start), lt(jobs.startedAt, end), project ? eq(jobs.project, project) : undefined))
    .get() ?? { costUsd: null, unknownCalls: 0 };
  return { outcomes, ...cost, cost: describeCost(cost) };
}

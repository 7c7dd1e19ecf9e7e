import { and, eq, gte, isNotNull, lt, sql } from "drizzle-orm";
import { jobs, journalEntries } from "@/db";
import { advisor } from "@/lib/runner";
import type { Cost } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { countOf } from "@/lib/text";
import type { Period } from "./log-day";

/** Agent calls that are no run's own work. */
export interface OtherCalls extends Cost {
  title: string;
  project: string;
  release: number | null;
  startedAt: number;
}

/**
 * What agents reported in a period, each call under exactly one name. A call counts when it ends, as that is when its
 * cost becomes known.
 */
export function costsIn(chief: Chief, { start, end }: Period, project?: string) {
  const role = sql`iif(${jobs.runId} is null, ${jobs.what}, null)`;
  const groups = chief.db
    .select({
      project: jobs.project,
      runId: jobs.runId,
      release: journalEntries.releaseId,
      what: jobs.what,
      orders: sql<number>`count(distinct ${jobs.orderId})`,
      startedAt: sql<number>`min(${jobs.startedAt})`,
      costUsd: sql<number | null>`sum(${jobs.costUsd})`,
      unknownCalls: sql<number>`count(*) - count(${jobs.costUsd})`,
    })
    .from(jobs)
    .leftJoin(journalEntries, and(eq(journalEntries.id, jobs.stepId), eq(journalEntries.runId, jobs.runId)))
    .where(and(gte(jobs.endedAt, start), lt(jobs.endedAt, end), isAgentCall(project)))
    .groupBy(sql`+${jobs.runId}`, jobs.project, journalEntries.releaseId, role)
    .orderBy(sql`min(${jobs.seq})`)
    .all();

  const ofRuns = new Map<number, Cost>();
  const others: OtherCalls[] = [];
  for (const { runId, what, orders, ...group } of inWholeCents(groups)) {
    if (group.release !== null) others.push({ ...group, title: `Review of release ${group.release}` });
    else if (runId === null)
      others.push({
        ...group,
        title: what === advisor.name ? `Advice on ${countOf(orders, "decision")}` : `Calls of the ${what}`,
      });
    else if (runId < 0) others.push({ ...group, title: "Rehearsal" });
    else ofRuns.set(runId, { costUsd: group.costUsd, unknownCalls: group.unknownCalls });
  }
  return { ofRuns, others };
}

export function isAgentCall(project?: string) {
  return and(isNotNull(sql`+${jobs.agent}`), project ? eq(jobs.project, project) : undefined);
}

/** Rounds so that the parts add up to their rounded sum: those with the largest fractions of a cent go up. */
function inWholeCents<Part extends Cost>(parts: Part[]): Part[] {
  const exact = parts.map(({ costUsd }) => Math.round((costUsd ?? 0) * 1e6) / 1e4);
  const spare = Math.round(exact.reduce((sum, cents) => sum + (cents % 1), 0));
  const byFraction = exact
    .map((cents, index) => ({ index, fraction: cents % 1 }))
    .sort((a, b) => b.fraction - a.fraction);
  const up = new Set(byFraction.slice(0, spare).map(({ index }) => index));
  return parts.map((part, index) =>
    part.costUsd === null ? part : { ...part, costUsd: (Math.floor(exact[index] ?? 0) + Number(up.has(index))) / 100 },
  );
}

export function sumOfCosts(costs: Cost[]): Cost {
  const known = costs.flatMap(({ costUsd }) => costUsd ?? []);
  return {
    costUsd: known.length ? Math.round(100 * known.reduce((a, b) => a + b)) / 100 : null,
    unknownCalls: costs.reduce((sum, { unknownCalls }) => sum + unknownCalls, 0),
  };
}

import { and, asc, desc, gte, inArray, lt, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { events, jobs, journalEntries, runs } from "@/db";
import { countOutcomes, type Outcomes } from "@/lib/display";
import { type Cost, describeCost, type RunAt, runsAt } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { costsIn, isAgentCall, sumOfCosts } from "./log-costs";
import type { Period } from "./log-day";

export type LogPeriod = ReturnType<typeof readPeriod>;

const NO_COST: Cost = { costUsd: null, unknownCalls: 0 };

/**
 * The runs that worked, spent or were stopped in a period, as they stood at its end and with what they cost in it,
 * and the agent calls of no run. The log's rows, lanes and totals are all made from this.
 */
export function readPeriod(chief: Chief, period: Period, project?: string) {
  const within = (at: SQLiteColumn) => and(gte(at, period.start), lt(at, period.end));
  const { ofRuns, others } = costsIn(chief, period, project);
  const worked = chief.db
    .selectDistinct({ id: sql<number>`+${journalEntries.runId}` })
    .from(journalEntries)
    .where(and(within(journalEntries.startedAt), isWorkEntry(project)))
    .all();
  const stopped = chief.db
    .select({ id: stoppedRun })
    .from(events)
    .where(and(within(events.at), isStop(project)))
    .all();
  const ids = [...worked, ...stopped].map(({ id }) => id).concat([...ofRuns.keys()]);
  return {
    start: period.start,
    end: period.end,
    over: period.end <= chief.now(),
    runs: runsAt(chief, ids, period.end).map((run) => ({ ...run, ...(ofRuns.get(run.id) ?? NO_COST) })),
    others,
  };
}

export function totalsOf(...periods: LogPeriod[]) {
  const all = periods.flatMap((period) => period.runs);
  const cost = sumOfCosts([...all, ...periods.flatMap(({ others }) => others)]);
  return { outcomes: countOutcomes(all.map(outcomeOf)), ...cost, cost: describeCost(cost) };
}

function outcomeOf({ reverted, status, delivery }: RunAt): keyof Outcomes {
  if (reverted) return "reverted";
  if (status === "done") return delivery ?? "done";
  if (status === "stopped" || status === "replaced") return "stopped";
  return status === "asking" ? "asking" : "unfinished";
}

/** The nearest moment that gives a period a row, if there is one. */
export function nearestActivity(chief: Chief, side: "before" | "from", at: number, project?: string): number | null {
  const [range, order, pick] = side === "before" ? [lt, desc, Math.max] : [gte, asc, Math.min];
  const nearest = (column: SQLiteColumn, counts: SQL | undefined) =>
    chief.db
      .select({ at: sql<number>`${column}` })
      .from(column.table)
      .where(and(range(column, at), counts))
      .orderBy(order(column))
      .limit(1)
      .all();
  const times = [
    ...nearest(journalEntries.startedAt, isWorkEntry(project)),
    ...nearest(jobs.endedAt, isAgentCall(project)),
    ...nearest(events.at, isStop(project)),
  ];
  return times.length ? pick(...times.map((time) => time.at)) : null;
}

const stoppedRun = sql<number>`${events.data} ->> 'run'`;

const inProject = (runId: SQL | SQLiteColumn, project?: string) =>
  project ? sql`${runId} in (select id from ${runs} where project = ${project})` : undefined;

/** Entries in which a run worked. What a release does after its newest run is done must not count that run once more. */
export function isWorkEntry(project?: string) {
  const wasDone = sql`exists (
    select 1 from runs r join events e on e.orderId = r.orderId
    where r.id = steps.runId and +e.type = 'run-done' and e.data ->> 'run' = r.id and e.at < steps.startedAt
  )`;
  return and(
    inProject(journalEntries.runId, project),
    sql`${journalEntries.outcome} ->> 'kind' is not 'amended'`,
    sql`(+${journalEntries.releaseId} is null or not ${wasDone})`,
  );
}

/** A stop leaves no entry in the journal. */
function isStop(project?: string) {
  return and(inArray(events.type, ["run-stopped", "run-replaced"]), inProject(stoppedRun, project));
}

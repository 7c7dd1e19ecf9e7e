import { inArray } from "drizzle-orm";
import * as z from "zod";
import { projects, runs } from "@/db";
import { describeCost, listRuns, recordOf } from "@/lib/runs";
import { type Chief, timetablesOf } from "@/lib/store";
import { formatTime } from "@/lib/text";
import { OPEN_STATUSES } from "@/lib/types";
import { sumOfCosts } from "./log-costs";
import { logDayAt, logDayOn, partsOf } from "./log-day";
import { type LogPeriod, nearestActivity, readPeriod, totalsOf } from "./log-period";
import { readNight } from "./night";
import { toneAt, toneOfRun } from "./run-tone";

export const logQuery = z.object({
  /** A night by its date. Without it, the latest in which anything ran. */
  night: z.iso.date().optional(),
  project: z.string().optional(),
  rows: z.coerce.number<number>().int().min(1).max(2000).optional(),
});
export type LogQuery = z.infer<typeof logQuery>;

export type LogView = ReturnType<typeof readLog>;
export type LogPart = LogView["night"];
export type LogRow = LogPart["rows"][number];

const FIRST_ROWS = 20;
const MAX_OPEN = 10;

/** One page of the night log: a night, and the day after it. No query reads more than that. */
export function readLog(chief: Chief, { night: date, project, rows = FIRST_ROWS }: LogQuery = {}) {
  const timetables = timetablesOf(chief);
  const nearest = (side: "before" | "from", at: number) => {
    const found = nearestActivity(chief, side, at, project);
    return found === null ? undefined : logDayAt(timetables, found);
  };
  const today = logDayAt(timetables, chief.now());
  const day = date ? logDayOn(timetables, date) : (nearest("before", today.end) ?? today);
  const parts = partsOf(day);
  const [night, dayAfter] = [readPeriod(chief, parts.night, project), readPeriod(chief, parts.dayAfter, project)];
  const partOf = (period: LogPeriod) => ({
    ...readNight(chief, period, day.nightEnd, project),
    ...rowsOf(chief, period, rows),
  });
  const later = nearest("from", day.end)?.date ?? null;
  const listed = new Set([...night.runs, ...dayAfter.runs].map(({ id }) => id));
  const open = later ? [] : openRunIds(chief, project).filter((id) => !listed.has(id));

  return {
    day,
    night: partOf(night),
    dayAfter: partOf(dayAfter),
    earlier: nearest("before", day.start)?.date ?? null,
    later,
    /** Unfinished runs of earlier nights, as they stand now. Only the latest page has them. */
    open: currentRows(chief, open.slice(-MAX_OPEN)).map((row) => ({
      ...row,
      started: formatTime(row.startedAt, chief.now()),
      cost: describeCost(row),
    })),
    moreOpen: Math.max(0, open.length - MAX_OPEN),
    projects: chief.db
      .select({ name: projects.name })
      .from(projects)
      .orderBy(projects.name)
      .all()
      .map(({ name }) => name),
  };
}

function openRunIds(chief: Chief, project?: string): number[] {
  return chief.db
    .select({ id: runs.id, project: runs.project })
    .from(runs)
    .where(inArray(runs.status, OPEN_STATUSES))
    .all()
    .flatMap((run) => (!project || run.project === project ? run.id : []))
    .sort((a, b) => a - b);
}

/** Those that asked come first. With `more` and `others`, the rows add up to the period's totals. */
function rowsOf(chief: Chief, period: LogPeriod, most: number) {
  const sorted = period.runs.toSorted(
    (a, b) => Number(b.status === "asking") - Number(a.status === "asking") || b.id - a.id,
  );
  const [shown, rest] = [sorted.slice(0, most), sorted.slice(most)];
  const current = new Map(
    currentRows(chief, period.over ? [] : shown.map(({ id }) => id)).map((row) => [row.run, row]),
  );
  const timeOf = (at: number) => formatTime(at, at >= period.start ? at : 0);
  return {
    rows: shown.map((run) => {
      const { id, orderId, project, title, status, costUsd, unknownCalls, startedAt } = run;
      const { outcome, stageKind, commit, tests, preview, tone, caveats, ownerSteps, stepsDone } = current.get(id) ?? {
        ...recordOf(chief, run, period.end),
        tone: toneAt(chief, run, period.end),
      };
      return {
        ...{ run: id, order: orderId, project, title, status, outcome, stageKind, commit, tests, tone },
        ...{ preview, caveats, ownerSteps, stepsDone },
        ...{ costUsd, unknownCalls, cost: describeCost(run), startedAt, started: timeOf(startedAt) },
      };
    }),
    more: { runs: rest.length, cost: describeCost(sumOfCosts(rest)) },
    others: period.others.map((calls) => ({ ...calls, cost: describeCost(calls), started: timeOf(calls.startedAt) })),
  };
}

function currentRows(chief: Chief, ids: number[]) {
  if (ids.length === 0) return [];
  return listRuns(chief, { ids, limit: ids.length }).map((row) => ({
    ...row,
    tone: toneOfRun(chief, { id: row.run, status: row.status }),
  }));
}

export type TrendView = ReturnType<typeof readTrend>;

const NIGHTS = 14;

/** Outcomes and cost of the last two weeks, oldest first: the sums of each page of the log. */
export function readTrend(chief: Chief, project?: string) {
  const timetables = timetablesOf(chief);
  let at = chief.now();
  return Array.from({ length: NIGHTS }, () => {
    const day = logDayAt(timetables, at);
    at = day.start - 1;
    const periods = Object.values(partsOf(day)).map((part) => readPeriod(chief, part, project));
    return { date: day.date, name: day.name, ...totalsOf(...periods) };
  }).reverse();
}

import { and, asc, desc, gte, inArray, lt } from "drizzle-orm";
import * as z from "zod";
import { journalEntries, projects, runs } from "@/db";
import { configOrDefaults } from "@/lib/queue";
import { describeCost, listRuns } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { formatTime } from "@/lib/text";
import { OPEN_STATUSES } from "@/lib/types";
import { type LogDay, logDayAt, logDayOn } from "./log-day";
import { isWorkEntry, readNight } from "./night";
import { totalsOf } from "./night-totals";
import { needsOwner, toneOfRun } from "./run-tone";

export const logQuery = z.object({
  /** A night by its date. Without it, the latest in which anything ran. */
  night: z.iso.date().optional(),
  project: z.string().optional(),
  rows: z.coerce.number<number>().int().min(1).max(2000).optional(),
});
export type LogQuery = z.infer<typeof logQuery>;

export type LogView = ReturnType<typeof readLog>;
export type LogRow = LogView["rows"][number];

const FIRST_ROWS = 20;
const MAX_OPEN = 10;

/** One page of the night log. No query reads more than one night. */
export function readLog(chief: Chief, { night: date, project, rows = FIRST_ROWS }: LogQuery = {}) {
  const { window } = configOrDefaults(chief).config.dispatch;
  const nearest = (side: "before" | "from", at: number) => {
    const [range, order] = side === "before" ? [lt, desc] : [gte, asc];
    const step = chief.db
      .select({ at: journalEntries.startedAt })
      .from(journalEntries)
      .where(and(range(journalEntries.startedAt, at), isWorkEntry(project)))
      .orderBy(order(journalEntries.startedAt))
      .limit(1)
      .get();
    return step && logDayAt(window, step.at);
  };
  const today = logDayAt(window, chief.now());
  const day = date ? logDayOn(window, date) : (nearest("before", today.end) ?? today);
  const night = readNight(chief, day, project);
  const inNight = night.lanes
    .flatMap((lane) => lane.runs)
    .sort((a, b) => Number(needsOwner(b.tone)) - Number(needsOwner(a.tone)) || b.run - a.run)
    .map(({ run }) => run);
  const open = chief.db
    .select({ id: runs.id, project: runs.project })
    .from(runs)
    .where(inArray(runs.status, OPEN_STATUSES))
    .all()
    .filter((run) => (!project || run.project === project) && !inNight.includes(run.id))
    .map((run) => run.id);

  return {
    day,
    night,
    earlier: nearest("before", day.start)?.date ?? null,
    later: nearest("from", day.end)?.date ?? null,
    rows: rowsOf(chief, day, inNight.slice(0, rows)),
    moreRows: Math.max(0, inNight.length - rows),
    /** Unfinished runs that did no work in this night. */
    open: rowsOf(chief, day, open.slice(-MAX_OPEN).reverse()),
    moreOpen: Math.max(0, open.length - MAX_OPEN),
    projects: chief.db
      .select({ name: projects.name })
      .from(projects)
      .orderBy(projects.name)
      .all()
      .map(({ name }) => name),
  };
}

function rowsOf(chief: Chief, day: LogDay, ids: number[]) {
  if (ids.length === 0) return [];
  const within = (at: number) => at >= day.start && at < day.end;
  return listRuns(chief, { ids, limit: ids.length })
    .sort((a, b) => ids.indexOf(a.run) - ids.indexOf(b.run))
    .map((row) => ({
      ...row,
      tone: toneOfRun(chief, { id: row.run, status: row.status }),
      started: formatTime(row.startedAt, within(row.startedAt) ? row.startedAt : chief.now()),
      cost: describeCost(row),
    }));
}

export type TrendView = ReturnType<typeof readTrend>;

const NIGHTS = 14;

/** Outcomes and cost of the last two weeks, night by night, oldest first. */
export function readTrend(chief: Chief, project?: string) {
  const { window } = configOrDefaults(chief).config.dispatch;
  let at = chief.now();
  return Array.from({ length: NIGHTS }, () => {
    const day = logDayAt(window, at);
    at = day.start - 1;
    return { date: day.date, name: day.name, ...totalsOf(chief, day, project) };
  }).reverse();
}

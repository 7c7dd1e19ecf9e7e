import { and, desc, gte, lt, sql } from "drizzle-orm";
import { journalEntries } from "@/db";
import { describeRun, endOf, getRun, pendingReverts, type RunAt, recordOf } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { formatTime, HOUR, MINUTE } from "@/lib/text";
import type { Period } from "./log-day";
import { isWorkEntry, type LogPeriod, totalsOf } from "./log-period";
import { needsOwner, type Tone, toneAt, toneOfRun } from "./run-tone";

export interface LaneRun {
  run: number;
  title: string;
  outcome: string;
  tone: Tone;
  /** When it was at work, oldest first. The hours that it waited for the owner are no part of it. */
  workPeriods: Period[];
  /** The row of its lane, from 0. Runs that worked at the same time each have their own. */
  track: number;
}

export type NightView = ReturnType<typeof readNight>;

/** About 120 runs. A period with more shows its latest, and says so. */
const MAX_STEPS = 1200;
const PAUSE = 5 * MINUTE;

/**
 * A lane per project with the runs that worked in a period, the lanes that need the owner first.
 * The axis ends at `axisEnd` unless something ran later.
 */
export function readNight(chief: Chief, period: LogPeriod, axisEnd: number, project?: string) {
  const worked = stepsIn(chief, period, project);
  const workPeriods = new Map<number, Period[]>();
  for (const step of worked.toReversed()) {
    const earlier = workPeriods.get(step.runId) ?? [];
    const last = earlier.at(-1);
    const end = Math.min(step.endedAt ?? chief.now(), period.end);
    if (last && step.startedAt - last.end < PAUSE) last.end = Math.max(last.end, end);
    else workPeriods.set(step.runId, [...earlier, { start: step.startedAt, end }]);
  }

  const lanes = new Map<string, LaneRun[]>();
  const reverts = pendingReverts(chief);
  const standingOf = (run: RunAt) =>
    period.over
      ? { outcome: endOf(run) ?? recordOf(chief, run, period.end).outcome, tone: toneAt(chief, run, period.end) }
      : { outcome: describeRun(getRun(chief, run.id), reverts.get(run.id)), tone: toneOfRun(chief, run) };
  for (const run of period.runs.filter(({ id }) => workPeriods.has(id))) {
    const entry = { run: run.id, title: run.title, ...standingOf(run) };
    const [others, own] = [lanes.get(run.project) ?? [], workPeriods.get(run.id) ?? []];
    lanes.set(run.project, [...others, { ...entry, workPeriods: own, track: freeTrack(others, own) }]);
  }
  const needsNothing = (lane: { runs: LaneRun[] }) => Number(!lane.runs.some((run) => needsOwner(run.tone)));
  const oldest = worked.length === MAX_STEPS ? worked.at(-1) : undefined;
  const ends = [...workPeriods.values()].flat().map(({ end }) => end);
  return {
    axis: axisOf(period.start, Math.max(axisEnd, ...ends)),
    /** It is a record, and says how things stood at its end. */
    over: period.over,
    lanes: [...lanes]
      .map(([name, laneRuns]) => ({ project: name, runs: laneRuns }))
      .sort((a, b) => needsNothing(a) - needsNothing(b) || a.project.localeCompare(b.project)),
    /** The lanes hold only what began at this time or later; null if they hold everything. */
    cutAt: oldest ? formatTime(oldest.startedAt, oldest.startedAt) : null,
    ...totalsOf(period),
  };
}

function freeTrack(others: LaneRun[], own: Period[]): number {
  const overlaps = (theirs: Period) =>
    own.some((ours) => Math.min(ours.end, theirs.end) - Math.max(ours.start, theirs.start) > MINUTE);
  const taken = new Set(others.filter(({ workPeriods }) => workPeriods.some(overlaps)).map(({ track }) => track));
  let track = 0;
  while (taken.has(track)) track++;
  return track;
}

function axisOf(start: number, atLeastTo: number) {
  const hours = Math.max(1, Math.ceil((atLeastTo - start) / HOUR));
  const every = [1, 2, 3, 4, 6].find((size) => hours / size <= 4) ?? Math.ceil(hours / 4);
  const ticks = Array.from({ length: Math.ceil(hours / every) + 1 }, (_, index) => start + index * every * HOUR);
  return { start, end: ticks.at(-1) ?? start, ticks: ticks.map((at) => formatTime(at, at)) };
}

/** Newest first. A wait that is tried again each cycle is one long step, in which nothing worked. */
function stepsIn(chief: Chief, { start, end }: Period, project?: string) {
  const endedAt = sql<
    number | null
  >`iif(${journalEntries.outcome} ->> 'kind' = 'wait', ${journalEntries.startedAt}, ${journalEntries.endedAt})`;
  return chief.db
    .select({ runId: journalEntries.runId, startedAt: journalEntries.startedAt, endedAt })
    .from(journalEntries)
    .where(and(gte(journalEntries.startedAt, start), lt(journalEntries.startedAt, end), isWorkEntry(project)))
    .orderBy(desc(journalEntries.startedAt))
    .limit(MAX_STEPS)
    .all();
}

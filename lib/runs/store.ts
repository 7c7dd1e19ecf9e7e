import { asc, eq, inArray } from "drizzle-orm";
import { type Run, runs, type Step, steps } from "@/db";
import { ChiefError } from "@/lib/errors";
import { type Actor, type Chief, recordEvent } from "@/lib/store";
import { type Entry, OPEN_STATUSES, type RunStatus } from "@/lib/types";

export function getRun(chief: Chief, id: number): Run {
  const run = chief.db.select().from(runs).where(eq(runs.id, id)).get();
  if (!run) throw new ChiefError("not-found", `There is no run ${id}. \`chief log\` lists them.`);
  return run;
}

export function latestRun(chief: Chief, order: { runId: number | null }): Run | undefined {
  return order.runId === null ? undefined : getRun(chief, order.runId);
}

export function isOpen(run: Run): boolean {
  return OPEN_STATUSES.includes(run.status);
}

export function openRuns(chief: Chief): Run[] {
  return chief.db.select().from(runs).where(inArray(runs.status, OPEN_STATUSES)).orderBy(runs.id).all();
}

export function updateRun(chief: Chief, id: number, patch: Partial<Run>): void {
  chief.db.update(runs).set(patch).where(eq(runs.id, id)).run();
}

export function setStatus(chief: Chief, run: Run, status: RunStatus, actor: Actor, patch: Partial<Run> = {}): void {
  chief.write(() => {
    updateRun(chief, run.id, { status, ...patch });
    // A wait that is tried again each cycle is one event, not two for every try.
    if (run.waiting && (status === "working" || status === "waiting")) return;
    recordEvent(chief, { actor, type: `run-${status}`, orderId: run.orderId, data: { run: run.id } });
  });
}

export function journalOf(chief: Chief, runId: number): Step[] {
  return chief.db.select().from(steps).where(eq(steps.runId, runId)).orderBy(asc(steps.id)).all();
}

/** Writes something that is already over: a ruling, or what reconciling found. */
export function appendEntry(chief: Chief, run: Run, outcome: NonNullable<Entry["outcome"]>, stage = run.stage): void {
  const at = chief.now();
  chief.db.insert(steps).values({ runId: run.id, stage, outcome, head: run.head, startedAt: at, endedAt: at }).run();
}

/** The commit that holds a run's work: on main once it has landed, else on its branch. Null while it has changed nothing. */
export function commitOf(run: Run): string | null {
  return run.landed ?? (run.head?.patch ? run.head.commit : null);
}

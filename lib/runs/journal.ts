import { and, asc, eq, isNull, sql } from "drizzle-orm";
import { type JournalRow, jobs, journalEntries, projects, type Run, runs } from "@/db";
import { type Chief, prepared, recordEvent } from "@/lib/store";
import type { JournalEntry, Outcome, StageKind } from "@/lib/types";
import { readJournal } from "./progress";
import { getRun } from "./store";

const entriesOfRun = prepared((db) =>
  db
    .select()
    .from(journalEntries)
    .where(eq(journalEntries.runId, sql.placeholder("runId")))
    .orderBy(asc(journalEntries.id))
    .prepare(),
);

export function journalOf(chief: Chief, runId: number): JournalRow[] {
  return entriesOfRun(chief).all({ runId });
}

/** The entry that says where a run stands. */
export function lastEntry<E extends JournalEntry>(journal: E[]): E | undefined {
  return journal.findLast(({ outcome }) => outcome?.kind !== "amended");
}

/** Records that a stage is about to act. Returns the entry's id. */
export function beginEntry(chief: Chief, run: Run, stage: string): number {
  const { id } = chief.db
    .insert(journalEntries)
    .values({ runId: run.id, stage, startedAt: chief.now() })
    .returning()
    .get();
  copyToRun(chief, run);
  return id;
}

export function endEntry(chief: Chief, run: Run, id: number, outcome: Outcome, workedMs: number): void {
  const [previous, own] = journalOf(chief, run.id)
    .filter((entry) => entry.id <= id)
    .slice(-2);
  // A wait that is tried again every cycle stays one line.
  const repeats = outcome.kind === "wait" && previous?.outcome?.kind === "wait" && previous.stage === own?.stage;
  if (repeats) {
    chief.db
      .update(jobs)
      .set({ stepId: previous.id })
      .where(and(eq(jobs.runId, run.id), eq(jobs.stepId, id)))
      .run();
    chief.db.delete(journalEntries).where(eq(journalEntries.id, id)).run();
  }
  const result = { outcome, head: run.head, endedAt: chief.now(), workedMs };
  chief.db
    .update(journalEntries)
    .set(result)
    .where(eq(journalEntries.id, repeats ? previous.id : id))
    .run();
  copyToRun(chief, run);
}

/** Ends the entry that a dead dispatcher left without an outcome. */
export function interruptEntry(chief: Chief, run: Run): void {
  const open = and(eq(journalEntries.runId, run.id), isNull(journalEntries.outcome));
  chief.db
    .update(journalEntries)
    .set({ outcome: { kind: "interrupted" }, head: run.head, endedAt: chief.now() })
    .where(open)
    .run();
}

/** Writes something that is already over: a ruling, or what a look at git or production found. */
export function appendEntry(
  chief: Chief,
  run: Run,
  outcome: NonNullable<JournalEntry["outcome"]>,
  stage = run.stage,
): void {
  const at = chief.now();
  chief.write(() => {
    chief.db
      .insert(journalEntries)
      .values({ runId: run.id, stage, outcome, head: run.head, startedAt: at, endedAt: at })
      .run();
    copyToRun(chief, run);
  });
}

/** Brings what the run's row says of its journal up to date, and `run` with it. */
function copyToRun(chief: Chief, run: Run): void {
  const journal = journalOf(chief, run.id);
  const { passed } = readJournal(run.flow, journal);
  const evidenceAt = (kind: StageKind) =>
    passed.get(run.flow.findLast((stage) => stage.kind === kind)?.name ?? "")?.evidence;
  const { commit: landed = null, byHand } = evidenceAt("land") ?? {};
  const stored = getRun(chief, run.id);
  const was = stored.landed;
  const derived = {
    stage: lastEntry(journal)?.stage ?? run.stage,
    landed,
    delivery: evidenceAt("accept")?.delivery ?? null,
  };
  if (stored.stage !== derived.stage || was !== landed || stored.delivery !== derived.delivery)
    chief.db.update(runs).set(derived).where(eq(runs.id, run.id)).run();
  Object.assign(run, derived);
  if (landed === null || landed === was) return;
  chief.db.update(projects).set({ reconciledAt: null }).where(eq(projects.name, run.project)).run();
  const type = byHand || was ? "found-on-main" : "landed";
  recordEvent(chief, {
    actor: "dispatcher",
    type,
    orderId: run.orderId,
    data: { commit: landed, ...(was && { was }) },
  });
}

import { and, asc, eq, inArray, sql } from "drizzle-orm";
import { type JournalRow, jobs, journalEntries, projects, type Release, type Run, releases, runs } from "@/db";
import { type Chief, prepared, recordEvent } from "@/lib/store";
import type { JournalEntry, Outcome, StageKind } from "@/lib/types";
import { readJournal } from "./progress";
import { getRun } from "./store";

const entriesOfRun = prepared((db) =>
  db
    .select()
    .from(journalEntries)
    .where(and(eq(journalEntries.runId, sql.placeholder("runId")), sql`+${journalEntries.releaseId} is null`))
    .orderBy(asc(journalEntries.id))
    .prepare(),
);

export function journalOf(chief: Chief, runId: number): JournalRow[] {
  return entriesOfRun(chief).all({ runId });
}

/** What has a journal. */
export type Journaled = Run | Release;

const isRun = (subject: Journaled): subject is Run => "orderId" in subject;

const keyOf = (subject: Journaled) =>
  isRun(subject) ? { runId: subject.id } : { runId: subject.runId, releaseId: subject.id };

export function entriesOf(chief: Chief, subject: Journaled): JournalRow[] {
  if (isRun(subject)) return journalOf(chief, subject.id);
  return chief.db
    .select()
    .from(journalEntries)
    .where(eq(journalEntries.releaseId, subject.id))
    .orderBy(asc(journalEntries.id))
    .all();
}

/** The entry that says where a run stands. */
export function lastEntry<E extends JournalEntry>(journal: E[]): E | undefined {
  return journal.findLast(({ outcome }) => outcome?.kind !== "amended");
}

/** Records that a stage is about to act. Returns the entry's id. */
export function beginEntry(chief: Chief, subject: Journaled, stage: string): number {
  const { id } = chief.db
    .insert(journalEntries)
    .values({ ...keyOf(subject), stage, startedAt: chief.now() })
    .returning()
    .get();
  copyToRow(chief, subject);
  return id;
}

export function endEntry(chief: Chief, subject: Journaled, id: number, outcome: Outcome, workedMs: number): void {
  const [previous, own] = entriesOf(chief, subject)
    .filter((entry) => entry.id <= id)
    .slice(-2);
  // A wait that is tried again every cycle stays one line.
  const repeats = outcome.kind === "wait" && previous?.outcome?.kind === "wait" && previous.stage === own?.stage;
  if (repeats) {
    chief.db
      .update(jobs)
      .set({ stepId: previous.id })
      .where(and(eq(jobs.runId, keyOf(subject).runId), eq(jobs.stepId, id)))
      .run();
    chief.db.delete(journalEntries).where(eq(journalEntries.id, id)).run();
  }
  const result = { outcome, head: subject.head, endedAt: chief.now(), workedMs };
  chief.db
    .update(journalEntries)
    .set(result)
    .where(eq(journalEntries.id, repeats ? previous.id : id))
    .run();
  copyToRow(chief, subject);
}

/** Ends the entry that a dead dispatcher left without an outcome. */
export function interruptEntry(chief: Chief, subject: Journaled): void {
  const open = entriesOf(chief, subject).flatMap(({ id, outcome }) => (outcome ? [] : id));
  chief.db
    .update(journalEntries)
    .set({ outcome: { kind: "interrupted" }, head: subject.head, endedAt: chief.now() })
    .where(inArray(journalEntries.id, open))
    .run();
}

/** Writes something that is already over: a ruling, or what a look at git or production found. */
export function appendEntry(
  chief: Chief,
  subject: Journaled,
  outcome: NonNullable<JournalEntry["outcome"]>,
  stage = subject.stage,
): void {
  const at = chief.now();
  chief.write(() => {
    chief.db
      .insert(journalEntries)
      .values({ ...keyOf(subject), stage, outcome, head: subject.head, startedAt: at, endedAt: at })
      .run();
    copyToRow(chief, subject);
  });
}

function copyToRow(chief: Chief, subject: Journaled): void {
  if (isRun(subject)) copyToRun(chief, subject);
  else copyToRelease(chief, subject);
}

function copyToRelease(chief: Chief, release: Release): void {
  release.stage = lastEntry(entriesOf(chief, release))?.stage ?? release.stage;
  chief.db.update(releases).set({ stage: release.stage }).where(eq(releases.id, release.id)).run();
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

import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import { journalEntries, runs } from "@/db";
import type { Chief } from "@/lib/store";
import type { BuilderNotes, JournalEntry } from "@/lib/types";

export interface RunNotes extends BuilderNotes {
  /** The owner has said that they have done these steps. */
  stepsDone: boolean;
}

/** The builder's latest caveats and steps. A round that says nothing of them, such as the owner's own, changes nothing. */
export function builderNotesOf(journal: Pick<JournalEntry, "outcome">[]): RunNotes {
  let notes: RunNotes = { caveats: [], ownerSteps: [], stepsDone: false };
  for (const { outcome } of journal) {
    if (outcome?.kind === "amended" && outcome.stepsDone) notes = { ...notes, stepsDone: true };
    if (!outcome || !("caveats" in outcome || "ownerSteps" in outcome)) continue;
    if (outcome.caveats) notes = { ...notes, caveats: outcome.caveats };
    if (outcome.ownerSteps) notes = { ...notes, ownerSteps: outcome.ownerSteps, stepsDone: false };
  }
  return notes;
}

export function openStepsIn({ ownerSteps, stepsDone }: RunNotes): string[] {
  return stepsDone ? [] : ownerSteps;
}

function readNotes(chief: Chief, which: SQL): Map<number, RunNotes> {
  const { runId, outcome, id } = journalEntries;
  const isNote = or(...["caveats", "ownerSteps", "stepsDone"].map((key) => sql`instr(${outcome}, ${`"${key}":`})`));
  const entries = chief.db.select({ runId, outcome }).from(journalEntries).where(and(which, isNote)).orderBy(id).all();
  const ids = new Set(entries.map((entry) => entry.runId));
  return new Map([...ids].map((each) => [each, builderNotesOf(entries.filter((entry) => entry.runId === each))]));
}

/** The same for many runs, without loading their whole journals. */
export function builderNotesOfRuns(chief: Chief, ids: number[]): (run: number) => RunNotes {
  const notes = readNotes(chief, inArray(journalEntries.runId, ids));
  return (run) => notes.get(run) ?? builderNotesOf([]);
}

/** A project's steps that the owner has not said are done, by run. Whether a release needs them is the release's to say. */
export function openStepsOfProject(chief: Chief, project: string): Map<number, string[]> {
  const own = chief.db.select({ id: runs.id }).from(runs).where(eq(runs.project, project));
  const notes = [...readNotes(chief, inArray(journalEntries.runId, own))];
  return new Map(notes.flatMap(([run, each]) => (openStepsIn(each).length ? [[run, each.ownerSteps]] : [])));
}

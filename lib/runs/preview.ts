import { and, inArray, sql } from "drizzle-orm";
import { journalEntries, type Run } from "@/db";
import type { Chief } from "@/lib/store";
import type { JournalEntry, Preview } from "@/lib/types";

export interface PreviewEvidence {
  preview: Preview;
  summary: string;
  /** What the app printed, where something failed. */
  output?: string;
}

/** The preview of the change as it is now, with the entry that holds it. Null if none was made. */
export function previewOf(
  journal: JournalEntry[],
  { head }: Pick<Run, "head">,
): (PreviewEvidence & { entry: number }) | null {
  for (const { id, outcome, head: pictured } of journal.toReversed()) {
    if (outcome?.kind !== "pass" && outcome?.kind !== "skipped") continue;
    const { preview, summary = "", output } = outcome;
    if (preview && pictured?.patch === head?.patch) return { entry: id, preview, summary, output };
  }
  return null;
}

/** The same for many runs, by id, without loading their whole journals. */
export function previewsOf(chief: Chief, runs: Pick<Run, "id" | "head">[]): Map<number, PreviewEvidence | null> {
  const ids = runs.map(({ id }) => id);
  const entries = chief.db
    .select()
    .from(journalEntries)
    .where(and(inArray(journalEntries.runId, ids), sql`instr(${journalEntries.outcome}, '"preview":')`))
    .orderBy(journalEntries.id)
    .all();
  const own = (id: number) => entries.filter(({ runId }) => runId === id);
  return new Map(runs.map((run) => [run.id, previewOf(own(run.id), run)]));
}

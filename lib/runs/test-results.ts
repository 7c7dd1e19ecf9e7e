import { and, inArray, sql } from "drizzle-orm";
import { journalEntries, type Run } from "@/db";
import type { Chief } from "@/lib/store";
import type { JournalEntry, SharedEvidence, TestResults } from "@/lib/types";

export type TestEvidence = Pick<SharedEvidence, "output"> & { tests: TestResults; summary: string };

/** What was measured of the tests of the change as it is now. Null if nothing was. */
export function testEvidenceOf(journal: JournalEntry[], { head }: Pick<Run, "head">): TestEvidence | null {
  for (const { outcome, head: measured } of journal.toReversed()) {
    if (outcome?.kind !== "pass" && outcome?.kind !== "skipped") continue;
    const { tests, summary = "", output } = outcome;
    if (tests && measured?.patch === head?.patch) return { tests, summary, output };
  }
  return null;
}

/** The same for many runs, by id, without loading their whole journals. */
export function testResultsOf(chief: Chief, runs: Pick<Run, "id" | "head">[]): Map<number, TestResults | undefined> {
  const ids = runs.map(({ id }) => id);
  const entries = chief.db
    .select()
    .from(journalEntries)
    .where(and(inArray(journalEntries.runId, ids), sql`${journalEntries.outcome} -> '$.tests' is not null`))
    .orderBy(journalEntries.id)
    .all();
  const own = (id: number) => entries.filter(({ runId }) => runId === id);
  return new Map(runs.map((run) => [run.id, testEvidenceOf(own(run.id), run)?.tests]));
}

import type { Run } from "@/db/schema";
import type { Chief } from "@/lib/chief";
import { FLOWS } from "./flows";
import { readJournal } from "./progress";
import { type Limits, nextStep } from "./step";
import { journalOf } from "./store";

/** Where a run stands: its journal, what that adds up to, and what comes next. */
export function standingOf(chief: Chief, run: Run, limits: Limits) {
  const journal = journalOf(chief, run.id);
  const progress = readJournal(FLOWS[run.flow], journal);
  return { journal, progress, next: nextStep(FLOWS[run.flow], progress, run.head, limits) };
}

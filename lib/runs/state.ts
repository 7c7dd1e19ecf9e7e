import type { Run } from "@/db";
import type { Config } from "@/lib/config";
import type { OrderTerms } from "@/lib/orders";
import type { Chief } from "@/lib/store";
import { journalOf } from "./journal";
import { readJournal } from "./progress";
import { type Limits, nextStep } from "./step";

/** Where a run stands: its journal, what that adds up to, and what comes next. */
export function runStateOf(chief: Chief, run: Run, limits: Limits) {
  const journal = journalOf(chief, run.id);
  const progress = readJournal(run.flow, journal);
  return { journal, progress, next: nextStep(run.flow, progress, run.head, limits) };
}

export function limitsOf(
  terms: OrderTerms,
  { dispatch, budget }: Config,
): Limits & { timeoutMs: number; budgetUsd: number } {
  const timeoutMs = terms.timeoutMs ?? dispatch.timeout;
  return {
    rounds: dispatch.rounds,
    timeoutMs,
    deadlineMs: Math.max(dispatch.deadline, terms.timeoutMs ?? 0),
    budgetUsd: terms.budgetUsd ?? budget.perOrder,
  };
}

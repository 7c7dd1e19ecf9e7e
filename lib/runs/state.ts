import type { Config } from "@/lib/config";
import type { OrderTerms } from "@/lib/orders";
import type { Chief } from "@/lib/store";
import { entriesOf, type Journaled } from "./journal";
import { readJournal } from "./progress";
import { type Limits, nextStep } from "./step";

/** Where a run or a release stands: its journal, what that adds up to, and what comes next. */
export function runStateOf(chief: Chief, subject: Journaled, limits: Limits) {
  const journal = entriesOf(chief, subject);
  const progress = readJournal(subject.flow, journal);
  return { journal, progress, next: nextStep(subject.flow, progress, subject.head, limits) };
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

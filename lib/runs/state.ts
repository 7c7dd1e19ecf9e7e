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

/** Five rounds of audit and three of review are some thirty calls, where a quick order has two to six. */
const DESIGNED = { deadline: 6, budget: 8 };

export function limitsOf(
  terms: OrderTerms,
  { dispatch, budget }: Config,
): Limits & { timeoutMs: number; budgetUsd: number } {
  const timeoutMs = terms.timeoutMs ?? dispatch.timeout;
  const times = terms.flow === "designed" ? DESIGNED : { deadline: 1, budget: 1 };
  return {
    rounds: dispatch.rounds,
    timeoutMs,
    deadlineMs: Math.max(dispatch.deadline * times.deadline, terms.timeoutMs ?? 0),
    budgetUsd: terms.budgetUsd ?? budget.perOrder * times.budget,
  };
}

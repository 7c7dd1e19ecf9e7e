import type { Order, Run, Step } from "@/db/schema";
import type { Config } from "@/lib/config/schema";
import type { Workplace } from "@/lib/jobs/workplace";
import type { Terms } from "@/lib/orders/terms";
import type { FlowStep } from "./flows";
import type { Progress } from "./progress";
import type { Limits } from "./step";
import { updateRun } from "./store";

/** A run in its project. */
export interface RunContext extends Workplace {
  order: Order;
  terms: Terms;
  /** Kept current by `saveRun`. */
  run: Run;
}

/** A run at one of its stages. */
export interface StageContext extends RunContext {
  step: FlowStep;
  journal: Step[];
  progress: Progress;
}

export function saveRun({ chief, run }: Pick<RunContext, "chief" | "run">, patch: Partial<Run>): void {
  updateRun(chief, run.id, patch);
  Object.assign(run, patch);
}

/** The run's branch, once `prepare` has made it. */
export function branchOf({ id, branch, base, head }: Run) {
  if (!branch || !base || !head) throw new Error(`Run ${id} has no branch yet.`);
  return { branch, base, head };
}

export function limitsOf(
  terms: Terms,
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

import type { Order, Run, Step } from "@/db";
import type { Workplace } from "@/lib/jobs";
import type { Terms } from "@/lib/orders";
import { type FlowStep, type Progress, updateRun } from "@/lib/runs";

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

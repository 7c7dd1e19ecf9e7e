import type { BranchHead, Crash, Fail, Flow, QuestionDraft, SharedEvidence, Stage } from "@/lib/types";
import { isOnTheWay, judgesTheChange, stageIn } from "./flow";
import type { Progress } from "./progress";

export interface Limits {
  rounds: number;
  deadlineMs: number;
}

/** Why a run cannot go on without the owner. */
export type StopReason =
  | { why: "asked"; question: QuestionDraft }
  | { why: "rounds"; stage: Stage; fails: Fail[] }
  | { why: "main-fails"; fail: Fail }
  | { why: "crash"; stage: Stage; crash: Crash }
  | { why: "no-change"; stage: Stage; evidence: SharedEvidence }
  | { why: "deadline" }
  | { why: "restless" };

export type NextStep = { do: "stage"; stage: Stage } | { do: "ask"; stop: StopReason } | { do: "finish" };

const MAX_RESTARTS = 12;
const MAX_DETOURS = 25;

const ask = (stop: StopReason): NextStep => ({ do: "ask", stop });

/** What a run or a release does next: the first stage of its flow that has not passed for the branch as it is now. */
export function nextStep(flow: Flow, progress: Progress, head: BranchHead | null, limits: Limits): NextStep {
  const { pending, passed } = progress;
  if (pending?.kind === "ask") return ask({ why: "asked", question: pending.question });
  if (progress.broken) return afterBreaking(flow, progress.broken);

  const landing = landedAt(flow, progress);
  const [stage] = stagesAhead(flow, progress, head);
  const before = stage ? flow.slice(0, flow.indexOf(stage)) : flow;
  const unchanged = landing < 0 && !head?.patch ? before.findLast(({ mustChange }) => mustChange) : undefined;
  const noChange =
    unchanged && ask({ why: "no-change", stage: unchanged, evidence: passed.get(unchanged.name)?.evidence ?? {} });
  if (!stage) return noChange ?? { do: "finish" };

  if (!stage.untimed && progress.workedMs >= limits.deadlineMs) return ask({ why: "deadline" });
  if (pending?.kind === "crash") {
    // A second try would only spend the same half hour again.
    const outOfTime = pending.crash.by && pending.crash.timedOut === "wall-clock";
    if (outOfTime || progress.crashes >= 2)
      return ask({ why: "crash", stage: stageIn(flow, pending.stage), crash: pending.crash });
  }
  if (pending?.kind === "fail") {
    const failed = stageIn(flow, pending.stage);
    const fails = progress.fails.get(failed.name) ?? [];
    const fail = fails.at(-1);
    if (fail?.mainFails) return ask({ why: "main-fails", fail });
    const all = progress.allFails.get(failed.name) ?? [];
    if (fails.length >= (failed.rounds ?? limits.rounds))
      return ask({ why: "rounds", stage: failed, fails: all.length > fails.length ? all : fails });
  }
  if (progress.restarts >= MAX_RESTARTS || progress.detours >= MAX_DETOURS) return ask({ why: "restless" });
  return noChange ?? { do: "stage", stage };
}

/** The stages that are still to run if all goes well: those that have not passed, and all after one that voids them. */
export function stagesAhead(flow: Flow, progress: Progress, head: BranchHead | null): Stage[] {
  const landing = landedAt(flow, progress);
  let voided = false;
  return flow.filter((stage, position) => {
    const isDue = isOnTheWay(stage) && position > landing && (position >= progress.first || judgesTheChange(stage));
    if (!isDue || !(voided || isOpen(stage, progress, head))) return false;
    voided ||= Boolean(stage.voidsLater) || stage.name === progress.back;
    return true;
  });
}

function landedAt(flow: Flow, { passed }: Progress): number {
  return flow.findIndex(({ name, kind }) => kind === "land" && passed.has(name));
}

function isOpen({ name, holdsFor }: Stage, { passed, back }: Progress, head: BranchHead | null): boolean {
  const pass = passed.get(name);
  return !pass || name === back || (holdsFor !== undefined && pass.head?.[holdsFor] !== head?.[holdsFor]);
}

/** A flow that has no way back can only tell the owner. */
function afterBreaking(flow: Flow, { stage, summary, output = "" }: NonNullable<Progress["broken"]>): NextStep {
  const rollback = flow.find(({ kind }) => kind === "rollback");
  if (rollback) return { do: "stage", stage: rollback };
  return ask({ why: "crash", stage: stageIn(flow, stage), crash: { kind: "crash", cause: summary, detail: output } });
}

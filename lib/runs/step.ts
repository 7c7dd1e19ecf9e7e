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

  const landing = flow.findIndex(({ name, kind }) => kind === "land" && passed.has(name));
  const isDue = (each: Stage, position: number) =>
    isOnTheWay(each) && position > landing && (position >= progress.first || judgesTheChange(each));
  const stage = flow.find((each, position) => isDue(each, position) && isOpen(each, progress, head));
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
    if (fails.length >= (failed.rounds ?? limits.rounds)) return ask({ why: "rounds", stage: failed, fails });
  }
  if (progress.restarts >= MAX_RESTARTS || progress.detours >= MAX_DETOURS) return ask({ why: "restless" });
  return noChange ?? { do: "stage", stage };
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

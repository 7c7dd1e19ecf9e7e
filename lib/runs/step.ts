import type { Denial } from "@/lib/process";
import type { Crash, Fail, Head, QuestionDraft, Stage } from "@/lib/types";
import type { FlowStep } from "./flows";
import type { Progress } from "./progress";

export interface Limits {
  rounds: number;
  deadlineMs: number;
}

/** Why a run cannot go on without the owner. */
export type Stop =
  | { why: "asked"; question: QuestionDraft }
  | { why: "rounds"; stage: Stage; fails: Fail[] }
  | { why: "main-fails"; fail: Fail }
  | { why: "crash"; stage: Stage; crash: Crash }
  | { why: "no-change"; summary: string; output?: string; denials?: Denial[] }
  | { why: "deadline" }
  | { why: "restless" };

export type Step = { do: "stage"; step: FlowStep } | { do: "ask"; stop: Stop } | { do: "finish" };

const MOST_RESTARTS = 12;
const MOST_DETOURS = 25;

const ask = (stop: Stop): Step => ({ do: "ask", stop });

/** What a run does next: the first stage of its flow that has not passed for the branch as it is now. */
export function nextStep(flow: FlowStep[], progress: Progress, head: Head | null, limits: Limits): Step {
  const { pending } = progress;
  if (pending?.kind === "ask") return ask({ why: "asked", question: pending.question });
  if (progress.broken) return { do: "stage", step: { stage: "rollback" } };

  const step = firstOpen(flow, progress, head);
  if (!step) return { do: "finish" };
  const at = (stage: Stage) => flow.findIndex((candidate) => candidate.stage === stage);
  const position = at(step.stage);

  if (position < at("final-gate") && progress.workedMs >= limits.deadlineMs) return ask({ why: "deadline" });
  if (pending?.kind === "crash") {
    // A second try would only spend the same half hour again.
    const outOfTime = pending.crash.by && pending.crash.timedOut === "wall-clock";
    if (outOfTime || progress.crashes >= 2) return ask({ why: "crash", stage: pending.stage, crash: pending.crash });
  }
  if (pending?.kind === "fail") {
    const fails = progress.fails.get(pending.stage) ?? [];
    const fail = fails.at(-1);
    if (fail?.mainFails) return ask({ why: "main-fails", fail });
    if (fails.length >= (flow[at(pending.stage)]?.rounds ?? limits.rounds))
      return ask({ why: "rounds", stage: pending.stage, fails });
  }
  if (progress.restarts >= MOST_RESTARTS || progress.detours >= MOST_DETOURS) return ask({ why: "restless" });
  if (position > at("build") && position <= at("land") && !head?.patch) {
    const { summary = "", output, denials } = progress.passed.get("build")?.evidence ?? {};
    return ask({ why: "no-change", summary, output, denials });
  }
  return { do: "stage", step };
}

function firstOpen(flow: FlowStep[], { passed, back }: Progress, head: Head | null): FlowStep | undefined {
  const after = (stage: Stage) => flow.slice(flow.findIndex((step) => step.stage === stage) + 1);
  const isOpen = ({ stage, holdsFor }: FlowStep) => {
    const pass = passed.get(stage);
    return !pass || stage === back || (holdsFor !== undefined && pass.head?.[holdsFor] !== head?.[holdsFor]);
  };
  // What is on main cannot be reworked, and what the owner built by hand needs no plan.
  if (passed.has("land")) return after("land").find(isOpen);
  if (passed.has("build") && back !== "plan")
    return flow.find((step) => step.stage === "build" && isOpen(step)) ?? after("build").find(isOpen);
  return flow.find(isOpen);
}

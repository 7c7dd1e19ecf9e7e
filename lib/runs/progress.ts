import type { Crash, Entry, Evidence, Fail, Head, Outcome, QuestionDraft, Ruled, Stage } from "@/lib/types";
import type { FlowStep } from "./flows";

export interface Passed {
  how: "pass" | "skipped" | "ruling";
  head: Head | null;
  evidence: Evidence;
  entry: number;
}

/** What a run's journal adds up to. */
export interface Progress {
  passed: Map<Stage, Passed>;
  /** The stage that has something to fix. */
  back: Stage | null;
  /** What it must fix. */
  feedback: string[];
  /** All that the owner has told this run. */
  guidance: string[];
  /** Failures of each stage since the owner last ruled. */
  fails: Map<Stage, (Fail & { head: Head | null })[]>;
  /** Crashes since a stage last came to a verdict. */
  crashes: number;
  /** How often a stage was interrupted or had to look again, since the last verdict or ruling. */
  restarts: number;
  /** Rebases and the like since the last ruling. */
  detours: number;
  /** What the last entry leaves to deal with. */
  pending:
    | { kind: "ask"; question: QuestionDraft }
    | { kind: "fail"; stage: Stage }
    | { kind: "crash"; stage: Stage; crash: Crash }
    | null;
  /** A failed release that has not been rolled back and asked about yet. */
  broken: (Extract<Outcome, { kind: "broken" }> & { stage: Stage }) | null;
  deferred: boolean;
  workedMs: number;
  /** The budget counts from this entry. */
  budget: { since: number };
}

export function readJournal(flow: FlowStep[], journal: Entry[]): Progress {
  const progress: Progress = {
    passed: new Map(),
    back: null,
    feedback: [],
    guidance: [],
    fails: new Map(),
    crashes: 0,
    restarts: 0,
    detours: 0,
    pending: null,
    broken: null,
    deferred: false,
    workedMs: 0,
    budget: { since: 0 },
  };
  for (const entry of journal) {
    const outcome = entry.outcome ?? { kind: "interrupted" };
    progress.pending = null;
    if (outcome.kind !== "wait") progress.workedMs += entry.workedMs;
    if (outcome.kind === "ruling") applyRuling(progress, flow, entry, outcome);
    else applyOutcome(progress, flow, entry, outcome);
  }
  return progress;
}

function applyOutcome(progress: Progress, flow: FlowStep[], { id, stage, head }: Entry, outcome: Outcome): void {
  if (outcome.kind === "pass" || outcome.kind === "skipped" || outcome.kind === "fail") {
    progress.crashes = 0;
    progress.restarts = 0;
  }
  switch (outcome.kind) {
    case "pass":
    case "skipped":
      // New work voids whatever was judged after the old.
      if (stage === "plan" || stage === "build" || stage === "land") {
        forgetFrom(progress, flow, stage);
        progress.feedback = [];
      }
      progress.passed.set(stage, { how: outcome.kind, head, evidence: outcome, entry: id });
      return;
    case "fail":
      progress.passed.delete(stage);
      progress.fails.set(stage, [...(progress.fails.get(stage) ?? []), { ...outcome, head }]);
      progress.back = flow.find((step) => step.stage === stage)?.backTo ?? null;
      progress.feedback.push(outcome.feedback);
      progress.pending = { kind: "fail", stage };
      return;
    case "crash":
      progress.crashes++;
      progress.pending = { kind: "crash", stage, crash: outcome };
      return;
    case "ask":
      progress.pending = { kind: "ask", question: outcome.question };
      return;
    case "again":
      if (outcome.from) forgetFrom(progress, flow, outcome.from);
      if (!outcome.paid) progress.detours++;
      return;
    case "broken":
      progress.broken = { ...outcome, stage };
      return;
    case "interrupted":
      progress.restarts++;
      return;
    case "wait":
      return;
  }
}

function applyRuling(progress: Progress, flow: FlowStep[], entry: Entry, { ruling, answers, text }: Ruled): void {
  if (text) progress.guidance.push(text);
  progress.fails.clear();
  Object.assign(progress, { crashes: 0, restarts: 0, detours: 0, broken: null, deferred: false });
  if (answers === "timeout") progress.workedMs = 0;
  if (answers === "budget") progress.budget = { since: entry.id };
  switch (ruling.do) {
    case "retry":
      if (ruling.from) forgetFrom(progress, flow, ruling.from);
      return;
    case "pass":
      // No ruling stands in for a check.
      for (const stage of ruling.stages.filter((name) => name !== "check")) {
        progress.passed.set(stage, { how: "ruling", head: ruling.head, evidence: {}, entry: entry.id });
      }
      progress.back = null;
      progress.feedback = [];
      return;
    case "revise":
      if (progress.back !== "plan") progress.back = ruling.to;
      return;
    case "defer":
      forgetFrom(progress, flow, "release-review");
      progress.deferred = true;
      return;
  }
}

function forgetFrom(progress: Progress, flow: FlowStep[], stage: Stage): void {
  for (const step of flow.slice(flow.findIndex((candidate) => candidate.stage === stage)))
    progress.passed.delete(step.stage);
  progress.back = null;
}

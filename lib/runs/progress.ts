import type {
  AmendedEvidence,
  BranchHead,
  Crash,
  Fail,
  Flow,
  JournalEntry,
  Outcome,
  QuestionDraft,
  RulingEntry,
  SharedEvidence,
  Stage,
} from "@/lib/types";
import { positionOf, stageIn, writerOf } from "./flow";

export interface Passed {
  how: "pass" | "skipped" | "ruling";
  head: BranchHead | null;
  evidence: SharedEvidence;
  entry: number;
}

/** What a run's journal adds up to. */
export interface Progress {
  passed: Map<string, Passed>;
  /** The stage that has something to fix. */
  back: string | null;
  /** The owner made the change, which needs no plan: before this position, only what judges the change is still open. */
  first: number;
  /** What it must fix. */
  feedback: string[];
  /** All that the owner has told this run. */
  guidance: string[];
  /** Failures of each stage since the owner last ruled. */
  fails: Map<string, (Fail & { head: BranchHead | null })[]>;
  /** The same since the stage last passed, for the owner to see. */
  allFails: Map<string, Fail[]>;
  /** Crashes since a stage last came to a verdict. */
  crashes: number;
  /** How often a stage was interrupted or had to look again, since the last verdict or ruling. */
  restarts: number;
  /** Rebases and the like since the last ruling. */
  detours: number;
  /** What the last entry leaves to deal with. */
  pending:
    | { kind: "ask"; question: QuestionDraft }
    | { kind: "fail"; stage: string }
    | { kind: "crash"; stage: string; crash: Crash }
    | null;
  /** A failed release that has not been rolled back and asked about yet. */
  broken:
    | (Extract<Outcome, { kind: "broken" }> & {
        stage: string /** The ruling that orders a rollback. */;
        orderedAt?: number;
      })
    | null;
  deferred: boolean;
  /** What the owner has let a release ship. */
  allowed: Set<string>;
  workedMs: number;
  /** The budget counts from this entry. */
  budget: { since: number };
}

export function readJournal(flow: Flow, journal: JournalEntry[]): Progress {
  const progress: Progress = {
    passed: new Map(),
    back: null,
    first: 0,
    feedback: [],
    guidance: [],
    fails: new Map(),
    allFails: new Map(),
    crashes: 0,
    restarts: 0,
    detours: 0,
    pending: null,
    broken: null,
    deferred: false,
    allowed: new Set(),
    workedMs: 0,
    budget: { since: (journal[0]?.id ?? 1) - 1 },
  };
  for (const entry of journal) {
    const outcome = entry.outcome ?? { kind: "interrupted" };
    if (outcome.kind === "amended") {
      amend(progress, entry.stage, outcome);
      continue;
    }
    progress.pending = null;
    if (outcome.kind !== "wait" && stageIn(flow, entry.stage).kind !== "measure") progress.workedMs += entry.workedMs;
    if (outcome.kind === "ruling") applyRuling(progress, flow, entry, outcome);
    else applyOutcome(progress, flow, entry, outcome);
  }
  return progress;
}

function applyOutcome(progress: Progress, flow: Flow, { id, stage, head }: JournalEntry, outcome: Outcome): void {
  if (outcome.kind === "pass" || outcome.kind === "skipped" || outcome.kind === "fail") {
    progress.crashes = 0;
    progress.restarts = 0;
  }
  switch (outcome.kind) {
    case "pass":
    case "skipped": {
      const { voidsLater, writes } = stageIn(flow, stage);
      // New work voids whatever was judged after the old.
      if (voidsLater || progress.back === stage) {
        forgetFrom(progress, flow, stage);
        progress.feedback = [];
      }
      // A check or a review passes when its objections are settled. What only makes something passes in each round.
      if (!writes) progress.allFails.delete(stage);
      if (writes && outcome.byHand) skipPreparation(progress, flow, stage);
      progress.passed.set(stage, { how: outcome.kind, head, evidence: outcome, entry: id });
      return;
    }
    case "fail":
      progress.passed.delete(stage);
      progress.fails.set(stage, [...(progress.fails.get(stage) ?? []), { ...outcome, head }]);
      progress.allFails.set(stage, [...(progress.allFails.get(stage) ?? []), outcome]);
      sendBack(progress, flow, outcome.backTo ?? stageIn(flow, stage).backTo ?? null);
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
      for (const name of outcome.stale ?? []) progress.passed.delete(name);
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

function applyRuling(
  progress: Progress,
  flow: Flow,
  entry: JournalEntry,
  { ruling, answers, text }: RulingEntry,
): void {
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
      for (const stage of ruling.stages.filter((name) => stageIn(flow, name).kind !== "check")) {
        progress.passed.set(stage, { how: "ruling", head: ruling.head, evidence: {}, entry: entry.id });
      }
      // A plan that is approved again does not settle what its builder still has to fix.
      if (progress.back && ruling.stages.length && ruling.stages.every((name) => isBefore(flow, name, progress.back)))
        return;
      progress.back = null;
      progress.feedback = [];
      return;
    case "revise":
      if (!progress.back || positionOf(flow, ruling.to) < positionOf(flow, progress.back))
        sendBack(progress, flow, ruling.to);
      return;
    case "withdraw":
      progress.passed.delete(entry.stage);
      if (positionOf(flow, entry.stage) < progress.first) progress.first = 0;
      return;
    case "defer":
      progress.deferred = true;
      return;
    case "allow":
      for (const key of ruling.keys) progress.allowed.add(key);
      // A release looks again. A run's work stands.
      if (flow[0]?.voidsLater) forgetFrom(progress, flow, flow[0].name);
      else progress.back = null;
      return;
    case "roll-back":
      progress.broken = { kind: "broken", stage: entry.stage, summary: "", orderedAt: entry.id };
      return;
  }
}

const isBefore = (flow: Flow, stage: string, other: string | null) =>
  positionOf(flow, stage) < positionOf(flow, other ?? "");

/** The owner has made the change. What was to lead up to it is left out, and a plan that was not agreed does not count. */
function skipPreparation(progress: Progress, flow: Flow, stage: string): void {
  progress.first = positionOf(flow, stage);
  const before = flow.slice(1, progress.first);
  if (before.some(({ name }) => !progress.passed.has(name)))
    for (const { name } of before) progress.passed.delete(name);
}

function amend({ passed }: Progress, stage: string, { kind, summary, ...newer }: AmendedEvidence): void {
  const pass = passed.get(stage);
  if (pass) passed.set(stage, { ...pass, evidence: { ...pass.evidence, ...newer } });
}

function sendBack(progress: Progress, flow: Flow, to: string | null): void {
  progress.back = to;
  if (to !== null && positionOf(flow, to) < progress.first) progress.first = 0;
}

function forgetFrom(progress: Progress, flow: Flow, stage: string): void {
  const from = positionOf(flow, stage);
  const landing = flow.findIndex(({ name, kind }) => kind === "land" && progress.passed.has(name));
  progress.back = null;
  progress.broken = null;
  // What is on main cannot be reworked.
  if (from < 0 || from < landing) return;
  for (const { name } of flow.slice(from)) progress.passed.delete(name);
  if (from < progress.first) progress.first = 0;
}

/** The stage that gets a note of the owner's: the one that makes the change, or an earlier one that a review or a gate sends work back to and that the run is still at. */
export function noteTarget(flow: Flow, { passed }: Progress): Stage | undefined {
  const writer = writerOf(flow);
  const candidates = writer ? flow.slice(0, flow.indexOf(writer) + 1) : flow;
  const isJudged = (name: string) => flow.some(({ kind, backTo }) => backTo === name && kind !== "check");
  const makers = candidates.filter(({ name, writes }) => writes || isJudged(name));
  const reached = (stage: Stage) => passed.has(stage.name) || passed.has(flow[flow.indexOf(stage) - 1]?.name ?? "");
  return makers.findLast(reached) ?? makers[0] ?? flow.find(({ roles }) => roles?.length);
}

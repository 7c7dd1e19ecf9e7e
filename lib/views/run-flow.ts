import type { JournalRow } from "@/db";
import { previewFailed } from "@/lib/display";
import { blockingFindings } from "@/lib/questions";
import { isOnTheWay, type Journaled, type NextStep, type Progress } from "@/lib/runs";
import type { SharedEvidence, StageKind } from "@/lib/types";
import type { Tone } from "./run-tone";

export interface FlowNode {
  stage: string;
  name: string;
  kind: StageKind;
  /** Null: not reached, or to be done again. */
  tone: Tone | null;
  /** It did not pass, and the owner let the run go on. */
  overruled: boolean;
  current: boolean;
  backTo: string | null;
  /** How often it sent the work back. */
  sentBack: number;
  /** The high and medium findings of each round, for a review that ever objected. */
  counts: number[];
}

interface Standing {
  journal: JournalRow[];
  progress: Progress;
  next: NextStep;
}

/** A failed preview lets the run go on, and must still look failed. */
export function toneOfResult(
  result: NonNullable<JournalRow["outcome"]>["kind"] | "working",
  { preview }: SharedEvidence = {},
): Tone {
  return preview && previewFailed(preview) ? "objection" : RESULT_TONES[result];
}

const RESULT_TONES = {
  pass: "pass",
  skipped: "skipped",
  fail: "objection",
  broken: "objection",
  crash: "crash",
  ask: "question",
  wait: "waiting",
  again: "waiting",
  interrupted: "stopped",
  ruling: "skipped",
  amended: "skipped",
  working: "working",
} as const;

/** The run's flow, with how each stage stands. */
export function flowOf(run: Journaled, { journal, progress, next }: Standing): FlowNode[] {
  const flow = run.flow.filter((each) => isOnTheWay(each) || journal.some(({ stage }) => stage === each.name));
  const upNext = run.status === "ready" && next.do === "stage" ? next.stage.name : null;
  const current = run.status === "done" ? null : (upNext ?? run.stage);
  // The objection that the owner is asked about has not gone back yet.
  const stoppedAt = next.do === "ask" && next.stop.why === "rounds" ? next.stop.stage.name : null;
  const reached = current ? flow.findIndex(({ name }) => name === current) : flow.length;

  return flow.map(({ name: stage, label, kind, backTo }, index) => {
    const entries = journal.filter(
      (entry) => entry.stage === stage && entry.outcome?.kind !== "ruling" && entry.outcome?.kind !== "amended",
    );
    const last = entries.at(-1);
    const lastTone = last ? toneOfResult(last.outcome?.kind ?? "working") : null;
    const passed = progress.passed.get(stage)?.how;
    const tone = (): Tone | null => {
      if (stage === upNext) return "waiting";
      if (index < reached && passed)
        return toneOfResult(passed === "skipped" ? passed : "pass", progress.passed.get(stage)?.evidence);
      if (index < progress.first) return "skipped";
      if (run.status !== "waiting" && run.status !== "asking" && lastTone === "waiting") return "stopped";
      if (lastTone === "question" && run.status !== "asking" && (index <= reached || kind === "rollback"))
        return stage === current && (run.status === "ready" || run.status === "waiting") ? "waiting" : "stopped";
      // What passed beyond the current stage judged an earlier version of the work.
      return index <= reached || kind === "rollback" || lastTone === "objection" ? lastTone : null;
    };
    const verdicts = entries.flatMap(({ outcome }) =>
      outcome?.kind === "pass" || outcome?.kind === "fail" ? outcome : [],
    );
    const counts = verdicts.flatMap(({ findings }) => (findings ? blockingFindings(findings).length : []));
    const revisions = journal.filter(
      (entry) =>
        entry.stage === stage &&
        entry.outcome?.kind === "ruling" &&
        entry.outcome.ruling.do === "revise" &&
        (entry.outcome.answers === "plan-approval" || entry.outcome.answers === "final-approval"),
    );
    return {
      stage,
      name: label,
      kind,
      tone: tone(),
      overruled: tone() === "pass" && passed === "ruling" && kind !== "gate",
      current: stage === current,
      backTo: backTo ?? null,
      sentBack:
        verdicts.filter((verdict) => verdict.kind === "fail").length + revisions.length - Number(stoppedAt === stage),
      counts: counts.some(Boolean) ? counts : [],
    };
  });
}

import type { JournalRow, Order, Release, Run } from "@/db";
import type { AgentRole } from "@/lib/agents";
import type { ProjectConfig } from "@/lib/config";
import type { ProjectContext } from "@/lib/jobs";
import type { OrderTerms } from "@/lib/orders";
import { type Journaled, type Progress, type RunDetails, updateRun } from "@/lib/runs";
import type { Crash, Fail, JournalEntry, Outcome, QuestionDraft, SharedEvidence, Stage } from "@/lib/types";

/** A run in its project. */
export interface RunContext extends ProjectContext {
  order: Order;
  terms: OrderTerms;
  /** Kept current by `saveRun` and the journal. */
  run: Run;
  /** Set where the stages are a release's. The order and the run are then its newest. */
  release?: Release;
  /** The code of its stages. */
  catalog: StageCatalog;
}

/** A run at one of its stages. */
export interface StageContext extends RunContext {
  /** As the run's own flow describes it. */
  stage: Stage;
  journal: JournalRow[];
  progress: Progress;
}

/** A stage as its file defines it: the description that a run stores, and the code that goes with it. */
export interface StageDefinition<Evidence extends object = object> extends Omit<Stage, "roles"> {
  roles?: AgentRole[];
  run(ctx: StageContext): Promise<Outcome<Evidence>>;
  /** It has committed all that it wrote when it returns, so the worktree need not be read again. */
  commitsItself?: boolean;
  /** Whether a new run of a project with these settings has it at all. */
  isWanted?(settings: ProjectConfig): boolean;
  /** What the owner is told of it before they approve an order. Without this, its label if it calls an agent. */
  announce?(order: { settings: ProjectConfig; terms: OrderTerms; userHome: string }): (string | false | undefined)[];
  /** What every later agent of the run is told of its pass. */
  material?(evidence: Evidence): string;
  /** The same, where the owner has let the run go on over this objection. */
  whenOverruled?(fail: Fail): string;
  /** What its pass has settled, for whoever takes the run over. */
  decisions?(evidence: Evidence): string[];
  /** The question at its last round, where the usual one about objections does not fit. */
  atLastRound?(run: Run, stage: Stage, fails: Fail[]): RunQuestionDraft;
  /** Replaces parts of the question about a crash that was no agent's. */
  afterCrash?(run: Run, crash: Crash): Partial<QuestionDraft>;
}

/** A question about one run, which gives it its project and cause. */
export type RunQuestionDraft = Omit<QuestionDraft, "project" | "cause">;

/** Stages by name. */
export type StageCatalog = ReadonlyMap<string, StageDefinition>;

/** What a stage's standing pass says. It is empty without one, and may be if the stage was skipped or overruled. */
export function evidenceFrom<Evidence extends object>(
  { passed }: Progress,
  { name }: StageDefinition<Evidence>,
): Partial<Evidence> {
  return (passed.get(name)?.evidence ?? {}) as Partial<Evidence>;
}

/** The evidence of each time that a stage ended in this way, oldest first. */
export function endingsOf<Evidence extends object>(
  journal: JournalEntry[],
  { name }: StageDefinition<Evidence>,
  kind: "pass" | "fail",
) {
  return journal.flatMap(({ id, stage, outcome }) =>
    stage === name && outcome?.kind === kind
      ? { id, ...(outcome as object as SharedEvidence & Partial<Evidence>) }
      : [],
  );
}

export function saveRun({ chief, run }: Pick<RunContext, "chief" | "run">, patch: RunDetails): void {
  updateRun(chief, run.id, patch);
  Object.assign(run, patch);
}

/** The run's branch, once `prepare` has made it. */
export function branchOf({ id, branch, base, head }: Run) {
  if (!branch || !base || !head) throw new Error(`Run ${id} has no branch yet.`);
  return { branch, base, head };
}

/** Whose journal the stages write to. */
export function subjectOf({ release, run }: RunContext): Journaled {
  return release ?? run;
}

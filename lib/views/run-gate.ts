import type { Question, Run, Step } from "@/db";
import type { Finding } from "@/lib/agents";
import { changedPaths } from "@/lib/git";
import { readCommit, strayFiles } from "@/lib/runner";
import type { Progress } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { toneOfResult } from "./run-flow";
import { repoOf } from "./run-repo";

export type PlanGate = NonNullable<ReturnType<typeof planGate>>;
export type FinalGate = NonNullable<Awaited<ReturnType<typeof finalGate>>>;

/** The commit that going ahead would accept. */
export function boundCommit(question: Question): string | null {
  const effect = question.options.find((option) => option.effect.do === "pass")?.effect;
  return effect?.do === "pass" && effect.head?.patch ? effect.head.commit : null;
}

export async function gateOf(chief: Chief, run: Run, question: Question, journal: Step[], progress: Progress) {
  if (question.kind === "plan-approval") return planGate(journal, progress);
  return question.kind === "final-approval" ? finalGate(chief, run, question, journal, progress) : null;
}

function planGate(journal: Step[], progress: Progress) {
  const plan = progress.passed.get("plan")?.evidence.plan;
  if (!plan) return null;
  const objections = journal.flatMap(({ id, stage, outcome }) =>
    stage === "plan-review" && outcome?.kind === "fail"
      ? { id, summary: outcome.summary ?? "", findings: outcome.findings ?? [] }
      : [],
  );
  const plans = journal.flatMap(
    ({ stage, outcome }) => (stage === "plan" && outcome?.kind === "pass" && outcome.plan) || [],
  );
  const agreed = progress.passed.get("plan-review")?.evidence;
  return {
    gate: "plan" as const,
    plan,
    /** The first draft, where the plan has been revised since. */
    draft: plans.length > 1 ? (plans[0] ?? null) : null,
    objections,
    ratings: agreed?.summary ?? null,
    remarks: agreed?.findings ?? [],
  };
}

async function finalGate(chief: Chief, run: Run, question: Question, journal: Step[], progress: Progress) {
  const commit = boundCommit(question);
  if (!commit || !run.base) return null;
  const repo = repoOf(chief, run.project);
  const [files, written] = await Promise.all([changedPaths(repo, run.base, commit), readCommit(repo, commit, run)]);
  const plan = progress.passed.get("plan")?.evidence.plan;
  const verdicts = (["check", "test-review", "review"] as const).flatMap((stage) => {
    const passed = progress.passed.get(stage);
    if (!passed) return [];
    const overruled = journal.findLast((entry) => entry.stage === stage && entry.outcome?.kind === "fail")?.outcome;
    const findings: Finding[] =
      (passed.how === "ruling" && overruled?.kind === "fail" ? overruled.findings : passed.evidence.findings) ?? [];
    const summary = passed.how === "ruling" ? "You overruled it." : (passed.evidence.summary ?? null);
    return { stage, tone: toneOfResult(passed.how === "ruling" ? "fail" : passed.how), summary, findings };
  });
  return {
    gate: "final" as const,
    commit,
    message: run.message ?? written.text,
    /** Null without a plan. */
    stray: plan ? strayFiles(plan, files) : null,
    verdicts,
  };
}

import type { JournalRow, Question, Run } from "@/db";
import type { ReviewFinding } from "@/lib/agents";
import { changedPaths } from "@/lib/git";
import { isAnswered, listQuestions, type World } from "@/lib/queue";
import { codeSoFar, endingsOf, evidenceFrom, plan, planReview, readCommit, strayFiles } from "@/lib/runner";
import { judgesTheChange, type Progress, testEvidenceOf } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { formatTime, HOUR } from "@/lib/text";
import { projectRepo } from "./project-repo";
import { toneOfResult } from "./run-flow";
import { answersAtGateTwo } from "./run-rounds";

export type PlanGate = NonNullable<ReturnType<typeof gateOne>>;
export type FinalGate = NonNullable<Awaited<ReturnType<typeof gateTwo>>>;

/** The commit that going ahead would accept. */
export function boundCommit(question: Question): string | null {
  const effect = question.options.find((option) => option.effect.do === "pass")?.effect;
  return effect?.do === "pass" && effect.head?.patch ? effect.head.commit : null;
}

/** The next change that waits at gate two, for an owner who has just answered this one's. */
export function nextGateAfter(chief: Chief, world: World, run: Run, journal: JournalRow[]) {
  const own = world.asked.get(run.orderId);
  const hasAnswered =
    own?.kind === "final-approval"
      ? isAnswered(own, world)
      : world.now - (answersAtGateTwo(journal).at(-1)?.at ?? 0) < HOUR;
  const waiting = (hasAnswered ? listQuestions(chief, world) : []).filter(
    (question) => question.kind === "final-approval" && !question.later && !isAnswered(question, world),
  );
  const [next] = waiting;
  const title = world.orders.get(next?.orders[0] ?? "")?.title;
  return next?.runs[0] && title ? { run: next.runs[0], title, waiting: waiting.length } : null;
}

export async function gateOf(chief: Chief, run: Run, question: Question, journal: JournalRow[], progress: Progress) {
  if (question.kind === "plan-approval") return gateOne(run, journal, progress);
  return question.kind === "final-approval" ? gateTwo(chief, run, question, journal, progress) : null;
}

function gateOne(run: Run, journal: JournalRow[], progress: Progress) {
  const current = evidenceFrom(progress, plan).plan;
  if (!current) return null;
  const objections = endingsOf(journal, planReview, "fail").map(({ id, summary = "", findings = [] }) => ({
    id,
    summary,
    findings,
  }));
  const plans = endingsOf(journal, plan, "pass").flatMap((pass) => pass.plan ?? []);
  const agreed = progress.passed.get(planReview.name)?.evidence;
  return {
    gate: "plan" as const,
    plan: current,
    code: codeSoFar(run),
    /** The first draft, where the plan has been revised since. */
    draft: plans.length > 1 ? (plans[0] ?? null) : null,
    objections,
    ratings: agreed?.summary ?? null,
    remarks: agreed?.findings ?? [],
  };
}

async function gateTwo(chief: Chief, run: Run, question: Question, journal: JournalRow[], progress: Progress) {
  const commit = boundCommit(question);
  if (!commit || !run.base) return null;
  const repo = projectRepo(chief, run.project);
  const [files, written] = await Promise.all([changedPaths(repo, run.base, commit), readCommit(repo, commit, run)]);
  const planned = evidenceFrom(progress, plan).plan;
  const verdicts = run.flow.filter(judgesTheChange).flatMap(({ name: stage, label }) => {
    const passed = progress.passed.get(stage);
    if (!passed) return [];
    const overruled = journal.findLast((entry) => entry.stage === stage && entry.outcome?.kind === "fail")?.outcome;
    const findings: ReviewFinding[] =
      (passed.how === "ruling" && overruled?.kind === "fail" ? overruled.findings : passed.evidence.findings) ?? [];
    const summary = passed.how === "ruling" ? "You overruled it." : (passed.evidence.summary ?? null);
    return { stage, label, tone: toneOfResult(passed.how === "ruling" ? "fail" : passed.how), summary, findings };
  });
  const last = answersAtGateTwo(journal).at(-1);
  return {
    gate: "final" as const,
    commit,
    message: run.message ?? written.text,
    /** Null without a plan. */
    stray: planned ? strayFiles(planned, files) : null,
    verdicts,
    /** When the owner last answered here, and to which commit. */
    lastLook: last ? { commit: last.commit, when: formatTime(last.at, chief.now()), words: last.words } : null,
    tests: testEvidenceOf(journal, run),
  };
}

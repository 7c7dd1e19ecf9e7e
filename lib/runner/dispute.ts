import type { Run } from "@/db";
import { DROP, recommended, retryOption, reviseOption } from "@/lib/questions";
import { testerOf } from "@/lib/runs";
import { countOf, listOf } from "@/lib/text";
import type { Fail, Stage } from "@/lib/types";
import type { RunQuestionDraft, StageContext } from "./context";
import { describeBranch } from "./questions/crash";
import type { Barred } from "./worktree/commit";
import { testersWork } from "./worktree/testers-files";

// The builder cannot change the tester's tests. What it has against them goes to the tester.

const SAYS_NOTHING = /^\W*(none|no|n\/a|null)?\W*$/i;

export function disputeOf(
  { run, progress, stage }: StageContext,
  { wrongTests, summary: said }: { wrongTests?: string | null; summary?: string | null },
  barred?: Barred,
): Fail<object> | null {
  const reason = SAYS_NOTHING.test(wrongTests ?? "") ? null : wrongTests;
  if (!reason && !barred) return null;
  const summary = barred
    ? `The builder may not change ${listOf(barred.paths)}, so its edit was undone.`
    : "The builder thinks that a test is wrong.";
  const why = reason || said ? `It says: ${reason || said}` : "It gave no reason.";
  return {
    kind: "fail",
    // The owner's own work may have skipped the tester.
    backTo: testersWork(run.flow, progress) ? testerOf(run.flow)?.name : stage.name,
    summary: `${summary} ${why}`,
    output: barred?.note,
    feedback: `${summary} ${why}`,
  };
}

export function disputeQuestion(run: Run, stage: Stage, fails: Fail[]): RunQuestionDraft {
  return {
    kind: "objection",
    question: `The builder of ${run.orderId} has disputed the tester's tests ${countOf(fails.length, "time")}. Who is right?`,
    context: `The tests are as the tester left them. ${describeBranch(run)}`,
    detail: fails.at(-1)?.feedback,
    recommendation: "Read the test against its requirement, and say what should hold. Both get your words.",
    options: [
      recommended(reviseOption("Say what should hold", fails.at(-1)?.backTo ?? stage.name)),
      retryOption("More rounds"),
      DROP,
    ],
  };
}

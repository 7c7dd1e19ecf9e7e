import type { Run } from "@/db";
import { changeOrder, inBatch, markRestored } from "@/lib/changes";
import { findBranch, freeBranchName, moveBranch, resolveCommit } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { leaveQuestions, raiseQuestion } from "@/lib/questions";
import { appendEntry, landingOf, moveRun, revertedRun, updateRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import type { Actor, QuestionDraft } from "@/lib/types";

interface Reopening {
  actor: Actor;
  event: string;
  summary: string;
  question: QuestionDraft;
}

/** Has a run count as not landed, and opens its order again with a question. */
export async function reopenLanded({ chief, repo }: ProjectContext, run: Run, why: Reopening): Promise<void> {
  let { branch } = run;
  // Git would collect the commit in a few weeks, so it goes back on a branch before anyone is asked.
  if (
    branch &&
    run.head &&
    (await resolveCommit(repo, run.head.commit)) &&
    (await findBranch(repo, branch))?.tip !== run.head.commit
  ) {
    branch = await freeBranchName(repo, branch);
    await moveBranch(repo, branch, run.head.commit, null);
  }
  chief.write(() => {
    updateRun(chief, run.id, { branch });
    reopenAt(chief, run, landingOf(run.flow)?.name, why);
  });
}

/** Takes back the passes of a run from this stage on, and asks. */
export function reopenAt(chief: Chief, run: Run, stage: string | undefined, why: Reopening): void {
  const { actor, event, summary, question } = why;
  inBatch(chief, actor, (batch) => {
    appendEntry(chief, run, { kind: "again", from: stage, summary }, stage);
    appendEntry(chief, run, { kind: "ask", question }, stage);
    updateRun(chief, run.id, { waiting: null, handoff: null });
    const order = getOrder(chief, run.orderId);
    const original = order.reverts && revertedRun(chief, order.reverts);
    if (original?.revertedBy === order.id) markRestored(chief, batch, original);
    if (run.status === "stopped") return;
    leaveQuestions(chief, run.orderId);
    moveRun(chief, actor, run, { from: [run.status], to: "asking", restedAt: chief.now() });
    raiseQuestion(chief, question, [order.id]);
    changeOrder(chief, batch, order, event, { closed: null, closedAt: null });
  });
}

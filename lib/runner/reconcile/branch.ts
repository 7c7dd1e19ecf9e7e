import { branchTip, mergeBase, moveBranch, patchId, resolveCommit } from "@/lib/git";
import { leaveQuestions } from "@/lib/questions";
import { appendEntry, currentStage, getRun, journalOf, landingOf, moveRun } from "@/lib/runs";
import { recordEvent } from "@/lib/store";
import type { Outcome } from "@/lib/types";
import { type RunContext, saveRun } from "../context";
import { findOnMain } from "../on-main";
import { branchGoneQuestion } from "../questions/git";
import { baseTipOf } from "../sync-main";
import { reconcileWorktree } from "./worktree";

/** Compares a run that has not landed with git, and goes by git: merged by hand, added to, or deleted. */
export async function reconcileBranch(ctx: RunContext): Promise<void> {
  const { chief, repo, run } = ctx;
  const { branch, head } = run;
  if (!branch || !head || run.landed) return;
  await reconcileWorktree(ctx);
  const [main, tip] = await Promise.all([baseTipOf(ctx), branchTip(repo, branch)]);
  if (!main) return;

  const landing = landingOf(run.flow)?.name;
  const merged = landing && (await findOnMain(repo, main, run));
  if (merged) {
    const last = journalOf(chief, run.id).at(-1);
    const byHand =
      run.pull?.merging?.commit !== head.commit && !(last?.stage === landing && last.outcome?.kind === "interrupted");
    const summary = byHand ? `You merged it into ${ctx.main} yourself.` : undefined;
    return chief.write(() => supersede(ctx, { kind: "pass", commit: merged, byHand, summary }, landing));
  }
  if (!tip) return branchGone(ctx, branch, head);
  if (tip === head.commit) return;
  const base = (await mergeBase(repo, main, tip)) ?? run.base ?? main;
  const moved = { base, head: { commit: tip, patch: await patchId(repo, base, tip) } };
  chief.write(() => {
    saveRun(ctx, moved);
    recordEvent(chief, { actor: "dispatcher", type: "branch-moved", orderId: run.orderId, data: { commit: tip } });
    // A gate must not go on offering a commit that is no longer the branch.
    const { kind, holdsFor } = currentStage(run);
    if (kind === "gate" && holdsFor) supersede(ctx, { kind: "again", summary: `${branch} has new commits.` });
  });
}

async function branchGone(ctx: RunContext, branch: string, head: { commit: string; patch: string }): Promise<void> {
  const { chief, repo, run } = ctx;
  const restorable = (await resolveCommit(repo, head.commit)) !== null;
  const question = branchGoneQuestion(run, restorable);
  const [before, last] = [-2, -1].map((index) => journalOf(chief, run.id).at(index)?.outcome);
  const isAsked = (outcome: typeof last) => outcome?.kind === "ask" && outcome.question.cause === question.cause;
  if (restorable && (!head.patch || (isAsked(before) && last?.kind === "ruling")))
    return moveBranch(repo, branch, head.commit, null);
  if (!isAsked(last)) chief.write(() => supersede(ctx, { kind: "ask", question }));
}

/** What git or the forge shows replaces whatever the run was waiting for. */
export function supersede(
  { chief, run }: Pick<RunContext, "chief" | "run">,
  outcome: Outcome,
  stage = run.stage,
): void {
  appendEntry(chief, run, outcome, stage);
  const { status } = getRun(chief, run.id);
  if (status !== "asking" && status !== "waiting") return;
  leaveQuestions(chief, run.orderId);
  moveRun(chief, "dispatcher", run, { from: [status], to: "ready", waiting: null });
}

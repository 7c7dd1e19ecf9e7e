import { freeBranchName, moveBranch, removeWorktree } from "@/lib/git";
import type { Outcome } from "@/lib/types";
import { type StageContext, type StageDefinition, saveRun } from "../context";
import { setupFailure } from "../questions/crash";
import { syncMain } from "../sync-main";
import { openWorktree } from "../worktree/open";

export const prepare: StageDefinition<{ commit: string }> = {
  name: "prepare",
  label: "prepare",
  kind: "work",
  run: makeWorktree,
  afterCrash: (run) => setupFailure(run.project),
};

async function makeWorktree(ctx: StageContext): Promise<Outcome<{ commit: string }>> {
  const { repo, run, order } = ctx;
  const main = await syncMain(ctx, ctx.stage.dry);
  if ("kind" in main) return main;
  if (!run.branch) {
    const branch = await freeBranchName(repo, `chief/${order.slug}`);
    // Recorded first: a branch that is missing after a crash is made again, and a second one never is.
    saveRun(ctx, { branch, base: main.tip, head: { commit: main.tip, patch: "" } });
    await moveBranch(repo, branch, main.tip, null);
  } else if (run.base !== main.tip && run.head?.commit === run.base && !run.baseline) {
    if (run.worktree) await removeWorktree(repo, run.worktree);
    // Setup failed on the main of that time, which the owner may have fixed since.
    await moveBranch(repo, run.branch, main.tip, run.base);
    saveRun(ctx, { base: main.tip, head: { commit: main.tip, patch: "" } });
  }
  // A revert is made in a checkout of its own, so the first stage that needs a worktree is the check.
  if (!order.reverts) await openWorktree(ctx);
  return { kind: "pass", commit: run.base ?? main.tip };
}

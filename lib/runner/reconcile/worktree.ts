import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { git } from "@/lib/git";
import { recordEvent } from "@/lib/store";
import { type RunContext, saveRun } from "../context";

/** Notices a worktree that was deleted, or whose repo has been moved or replaced. */
export async function reconcileWorktree(ctx: RunContext): Promise<void> {
  const { chief, repo, run } = ctx;
  const { baseline, worktree } = run;
  if (!baseline || !worktree) return;
  const forget = (summary: string, patch = {}) =>
    chief.write(() => {
      saveRun(ctx, { baseline: null, ...patch });
      recordEvent(chief, { actor: "dispatcher", type: "worktree-gone", orderId: run.orderId, data: { summary } });
    });
  if (!existsSync(worktree))
    return forget(`Its worktree ${worktree} was deleted. What was committed to ${run.branch} is safe.`);
  if (existsSync(baseline.gitDir)) return;

  const common = await git(repo, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  const gitDir = join(common, "worktrees", basename(baseline.gitDir));
  if (!existsSync(gitDir))
    return forget(`Git no longer lists the worktree ${worktree}, which is left as it is.`, { worktree: null });
  await git(repo, ["worktree", "repair"]);
  saveRun(ctx, { baseline: { ...baseline, gitDir } });
}

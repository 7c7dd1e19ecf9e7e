import { removeWorktree } from "@/lib/git";
import { type RunContext, saveRun } from "../context";
import { commitEdits } from "./commit";

/** Commits what is in the worktree and removes it, which frees the branch. One with work that no commit holds stays. */
export async function closeWorktree(ctx: RunContext): Promise<boolean> {
  const { worktree } = ctx.run;
  if (!worktree) return true;
  const { nested } = await commitEdits(ctx);
  if (nested.length) return false;
  // Forgotten first: a half-removed worktree must not be read as the builder deleting files.
  saveRun(ctx, { baseline: null });
  await removeWorktree(ctx.repo, worktree);
  saveRun(ctx, { worktree: null });
  return true;
}

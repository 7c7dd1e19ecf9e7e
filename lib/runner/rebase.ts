import { committerEnv, conflictingFiles, containsCommit, GitError, git, moveBranch, patchId, tryGit } from "@/lib/git";
import { SetupError, withCheckout } from "@/lib/jobs";
import type { BranchHead } from "@/lib/types";
import { branchOf, type RunContext, saveRun } from "./context";
import { closeWorktree } from "./worktree/commit";
import { refuseBranchInUse } from "./worktree/open";

/**
 * Puts the branch on `main` if git needs no help, and returns the conflicting files if it does.
 * The worktree is made anew afterwards, so that `setup` has seen the new main.
 */
export async function rebaseOnto(ctx: RunContext, main: string): Promise<string[] | null> {
  if (!(await closeWorktree(ctx))) throw new SetupError(`${ctx.run.worktree} holds changes to another repo`);
  await refuseBranchInUse(ctx);
  const made = await rebased(ctx, main);
  if (Array.isArray(made)) return made;
  await moveOnto(ctx, main, made);
  return null;
}

export async function moveOnto(ctx: RunContext, base: string, to: BranchHead): Promise<void> {
  const { branch, head } = branchOf(ctx.run);
  await refuseBranchInUse(ctx);
  await moveBranch(ctx.repo, branch, to.commit, head.commit);
  saveRun(ctx, { base, head: to });
}

/**
 * The run's change on top of `main`, or the conflicting files. It moves no branch.
 * A branch that is on the forge gets a merge, and with a main that was rewritten an empty list: a merge would bring back what was taken out.
 */
export async function rebased(ctx: RunContext, main: string): Promise<BranchHead | string[]> {
  const { base, head } = branchOf(ctx.run);
  const isOut = Boolean(ctx.run.pull?.tip ?? ctx.run.pull?.pushing);
  if (isOut && !(await containsCommit(ctx.repo, main, base))) return [];
  const env = await committerEnv(ctx.repo);
  return withCheckout(ctx, head.commit, async (checkout) => {
    // A rebase would drop the merge in which the owner resolved a conflict.
    const hasMerge = await git(checkout, ["rev-list", "--merges", "-1", `${base}..${head.commit}`]);
    const args =
      hasMerge || isOut
        ? ["merge", "--no-edit", "--ff", "--no-autostash", "-m", `Merge branch '${ctx.main}'`, main]
        : ["rebase", "--merge", "--no-autosquash", "--no-autostash", "--onto", main, base];
    const { code, err } = await tryGit(checkout, args, { env });
    if (code !== 0) {
      const unmerged = await conflictingFiles(checkout);
      if (unmerged.length === 0) throw new GitError(args, err);
      return unmerged;
    }
    const commit = await git(checkout, ["rev-parse", "HEAD"]);
    const id = await patchId(ctx.repo, main, commit);
    // The same change keeps the id that its passes are for, which 0.1.0 made in another way for a huge file.
    const patch = id !== head.patch && id === (await patchId(ctx.repo, base, head.commit)) ? head.patch : id;
    return { commit, patch };
  });
}

import { git, identity, moveBranch } from "@/lib/git";
import { branchOf, type RunContext, saveRun } from "./context";
import { readCommit, withTrailer } from "./message";
import { refuseBranchInUse } from "./worktree/open";

/** Gives the branch's last commit the message that the owner wrote at gate two. Returns whether that made a new commit. */
export async function reword(ctx: RunContext): Promise<boolean> {
  const { repo, run } = ctx;
  if (run.message === null) return false;
  const { branch, head } = branchOf(run);
  const { tree, parents, text } = await readCommit(repo, head.commit, run);
  if (text === run.message) return false;
  await refuseBranchInUse(ctx);
  const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
  const commit = await git(repo, args, { input: withTrailer(run.message, run, tree), env: await identity(repo) });
  await moveBranch(repo, branch, commit, head.commit);
  saveRun(ctx, { head: { ...head, commit } });
  return true;
}

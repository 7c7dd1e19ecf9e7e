import { moveBranch } from "@/lib/git/branch";
import { identity } from "@/lib/git/history";
import { git } from "@/lib/git/run";
import { branchOf, type RunContext, saveRun } from "./context";
import { trailerOf } from "./worktree/commit";
import { refuseBranchInUse } from "./worktree/open";

/** Gives the branch's last commit the message that the owner wrote at gate two. Returns whether that made a new commit. */
export async function reword(ctx: RunContext): Promise<boolean> {
  const { repo, run } = ctx;
  if (run.message === null) return false;
  const { branch, head } = branchOf(run);
  const input = `${run.message}\n\n${trailerOf(run)}\n`;
  const [parents = "", ...lines] = (await git(repo, ["log", "-1", "--format=%P%n%B", head.commit, "--"])).split("\n");
  if (lines.join("\n") === input) return false;
  await refuseBranchInUse(ctx);
  const args = ["commit-tree", `${head.commit}^{tree}`, ...parents.split(" ").flatMap((parent) => ["-p", parent])];
  const commit = await git(repo, args, { input, env: await identity(repo) });
  await moveBranch(repo, branch, commit, head.commit);
  saveRun(ctx, { head: { ...head, commit } });
  return true;
}

import { committerEnv, conflictingFiles, git, tryGit } from "@/lib/git";
import { withCheckout } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { latestRun } from "@/lib/runs";
import { shortSha } from "@/lib/text";
import type { Outcome, Reverts } from "@/lib/types";
import { branchOf, type StageContext } from "./context";
import { ownChangeOf } from "./on-main";
import { revertConflictQuestion } from "./questions/git";
import { closeWorktree, commitTree } from "./worktree/commit";

/**
 * A revert needs no model: git makes it, and it then meets the same gates as any change. It takes back the order's own
 * change as one piece, as its commits on main may be rebased, or squashed with other work.
 */
export async function makeRevert(ctx: StageContext, reverts: Reverts): Promise<Outcome> {
  const { chief, repo } = ctx;
  const undone = latestRun(chief, getOrder(chief, reverts.order));
  const change = undone && (await ownChangeOf(repo, undone));
  if (!change)
    return {
      kind: "ask",
      question: revertConflictQuestion(ctx.run, [], `Git no longer has the commits of ${reverts.order}.`),
    };
  await closeWorktree(ctx);
  const asOne = ["commit-tree", "-p", change.from, "-m", reverts.order, `${change.to}^{tree}`];
  const commit = await git(repo, asOne, { env: await committerEnv(repo) });
  return withCheckout(ctx, branchOf(ctx.run).head.commit, async (checkout): Promise<Outcome> => {
    const { code, err } = await tryGit(checkout, ["revert", "--no-commit", commit]);
    if (code !== 0)
      return { kind: "ask", question: revertConflictQuestion(ctx.run, await conflictingFiles(checkout), err) };
    const summary = `This takes back ${reverts.order}, which ${shortSha(undone.landed ?? "")} brought to ${ctx.main}.`;
    await commitTree(ctx, await git(checkout, ["write-tree"]), summary);
    return { kind: "pass", summary };
  });
}

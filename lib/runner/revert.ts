import type { Run } from "@/db";
import {
  changedLines,
  changedPaths,
  committerEnv,
  conflictingFiles,
  findLines,
  git,
  hasChange,
  lacksChange,
  newLinesOf,
  tryGit,
} from "@/lib/git";
import { withCheckout } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { maskSecrets } from "@/lib/process";
import { appendEntry, isInMainByWord, journalOf, landingOf, revertedRun } from "@/lib/runs";
import { clip, shortSha } from "@/lib/text";
import type { Outcome, Reverts } from "@/lib/types";
import { branchOf, type StageContext } from "./context";
import { ownChangeOf } from "./on-main";
import { revertConflictQuestion, revertOfWordQuestion, revertsOthersQuestion } from "./questions/git";
import { otherRuns } from "./replaced";
import { closeWorktree, commitTree } from "./worktree/commit";

/**
 * A revert needs no model: git makes it, and it then meets the same gates as any change. It takes back the order's own
 * change as one piece, as its commits on main may be rebased, or squashed with other work.
 */
export async function makeRevert(ctx: StageContext, reverts: Reverts): Promise<Outcome> {
  const { chief, repo } = ctx;
  const undone = revertedRun(chief, reverts);
  const change = undone && (await ownChangeOf(repo, undone));
  if (!change)
    return {
      kind: "ask",
      question: revertConflictQuestion(ctx.run, [], `Git no longer has the commits of ${reverts.order}.`),
    };
  // Chief has never seen such work on main, so it cannot say that later commits have changed, moved or removed it.
  const notFound: Outcome | undefined = isInMainByWord(undone, journalOf(chief, undone.id))
    ? { kind: "ask", question: revertOfWordQuestion(ctx, reverts.order) }
    : undefined;
  await closeWorktree(ctx);
  const asOne = ["commit-tree", "-p", change.from, "-m", reverts.order, `${change.to}^{tree}`];
  const commit = await git(repo, asOne, { env: await committerEnv(repo) });
  const start = branchOf(ctx.run).head.commit;
  return withCheckout(ctx, start, async (checkout): Promise<Outcome> => {
    const { code, err } = await tryGit(checkout, ["revert", "--no-commit", commit]);
    if (code !== 0)
      return (
        notFound ?? { kind: "ask", question: revertConflictQuestion(ctx.run, await conflictingFiles(checkout), err) }
      );
    const tree = await git(checkout, ["write-tree"]);
    // Git takes lines that have moved to another file for lines that are out already.
    const removed = new Set(await changedLines(repo, { from: start, to: tree }, "-"));
    const left = await findLines(
      repo,
      tree,
      (await newLinesOf(repo, change)).filter((line) => !removed.has(line)),
    );
    const isEmpty = (await changedPaths(repo, start, tree)).length === 0;
    if (notFound && (left.size > 0 || isEmpty)) return notFound;
    if (left.size > 0) {
      const detail = [...left]
        .slice(0, 20)
        .map(([line, path]) => `${path}: ${clip(line, 200)}`)
        .join("\n");
      const files = [...new Set(left.values())];
      return {
        kind: "ask",
        question: revertConflictQuestion(
          ctx.run,
          files,
          maskSecrets(`These lines of ${reverts.order} have moved, and would stay:\n${detail}`, ctx.secrets),
        ),
      };
    }
    if (isEmpty) {
      const summary = `${ctx.main} no longer has the work of ${reverts.order}, so only the release is left.`;
      appendEntry(
        chief,
        ctx.run,
        { kind: "pass", commit: start, byHand: true, summary },
        landingOf(ctx.run.flow)?.name,
      );
      return { kind: "skipped", summary };
    }
    const others = await alsoTakenOut(ctx, undone, start, tree);
    if (others.length) return { kind: "ask", question: revertsOthersQuestion(ctx.run, reverts.order, others) };
    const summary = `This takes back ${reverts.order}, which ${shortSha(undone.landed ?? "")} brought to ${ctx.main}.`;
    await commitTree(ctx, tree, summary);
    return { kind: "pass", summary };
  });
}

/** The other orders that `tree` would lack, as when the owner had merged one's branch into the other's. */
async function alsoTakenOut(ctx: StageContext, undone: Run, start: string, tree: string) {
  const { chief, repo } = ctx;
  const touched = new Set(await changedPaths(repo, start, tree));
  const ids: string[] = [];
  for (const run of await otherRuns(
    ctx,
    undone,
    (own) => own.size > 0 && [...own].every((path) => touched.has(path)),
  )) {
    // One that has brought this order back has the same change.
    const change = getOrder(chief, run.orderId).reverts ? null : await ownChangeOf(repo, run);
    if (change && (await hasChange(repo, start, change)) && (await lacksChange(repo, tree, change)))
      ids.push(run.orderId);
  }
  return ids;
}

import { refuseClosed } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { changedPaths, git, operationInProgress, statusOf } from "@/lib/git";
import { getOrder } from "@/lib/orders";
import { changedTests, commitWork, openRun, reconcileBranch, removeRunWorktree, worktreeOf } from "@/lib/runner";
import { appendEntry, getRun, latestRun, moveRun, testerOf, writerOf } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { listOf, shortSha } from "@/lib/text";

/** Takes back what the owner made in an order's worktree, and makes the run ready for its check. */
export async function submitWork(chief: Chief, id: string): Promise<{ orderId: string; ignoredNote?: string }> {
  const order = getOrder(chief, id);
  const refuse = (why: string) => new ChiefError("refused", `${order.id} was not submitted: ${why}`);
  const refuseUnlessWithOwner = (status: string | undefined) => {
    if (status !== "with-owner") throw refuse(`you have not taken it over. \`chief work ${order.id}\` opens it.`);
  };
  refuseClosed(order);
  refuseUnlessWithOwner(latestRun(chief, order)?.status);
  const ctx = openRun(chief, order.runId ?? 0);
  const { run } = ctx;

  const worktree = worktreeOf(run, chief.env);
  if (worktree) {
    const operation = operationInProgress(worktree.gitDir);
    if (operation) throw refuse(`${operation} is half finished in ${worktree.dir}. Commit or abort it first.`);
    if ((await statusOf(worktree)).branch !== run.branch)
      throw refuse(`${worktree.dir} is not on ${run.branch}. Switch back to it first.`);
  }
  await reconcileBranch(ctx);
  const { nested, ignored } = await commitWork(ctx);
  if (nested.length) throw refuse(`${listOf(nested)} is a separate git repo, so its changes cannot be committed here.`);
  if (!run.head?.patch)
    throw refuse(
      `nothing has changed.${ignored.length ? ` Git ignores ${listOf(ignored)}, so no commit holds that.` : ""}`,
    );
  // A later round amends the commit.
  await git(ctx.repo, [
    "update-ref",
    `refs/chief/submitted/run-${run.id}-${shortSha(run.head.commit)}`,
    run.head.commit,
  ]);
  const testFiles = testerOf(run.flow) && (await changedTests(ctx));
  const isOnlyTests =
    testFiles && testFiles.length === (await changedPaths(ctx.repo, run.base ?? "", run.head.commit)).length;
  const ignoredNote = await removeRunWorktree(ctx);

  chief.write(() => {
    refuseUnlessWithOwner(getRun(chief, run.id).status);
    const writer = (isOnlyTests ? testerOf : writerOf)(run.flow)?.name;
    if (writer && !run.landed) {
      appendEntry(chief, run, { kind: "ruling", ruling: { do: "retry" }, answers: null, text: null }, writer);
      appendEntry(
        chief,
        run,
        { kind: "pass", byHand: true, summary: "You worked on it yourself.", output: ignoredNote, testFiles },
        writer,
      );
    }
    moveRun(chief, chief.actor, run, { from: ["with-owner"], to: "ready" });
  });
  return { orderId: order.id, ignoredNote };
}

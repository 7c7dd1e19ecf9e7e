import { refuseClosed } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { operationInProgress, statusOf } from "@/lib/git";
import { getOrder } from "@/lib/orders";
import { commitWork, openRun, reconcileBranch, removeRunWorktree, worktreeOf } from "@/lib/runner";
import { appendEntry, getRun, latestRun, moveRun, writerOf } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { listOf } from "@/lib/text";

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
  const ignoredNote = await removeRunWorktree(ctx);

  chief.write(() => {
    refuseUnlessWithOwner(getRun(chief, run.id).status);
    const writer = writerOf(run.flow)?.name;
    if (writer && !run.landed) {
      appendEntry(chief, run, { kind: "ruling", ruling: { do: "retry" }, answers: null, text: null }, writer);
      appendEntry(
        chief,
        run,
        { kind: "pass", byHand: true, summary: "You worked on it yourself.", output: ignoredNote },
        writer,
      );
    }
    moveRun(chief, chief.actor, run, { from: ["with-owner"], to: "ready" });
  });
  return { orderId: order.id, ignoredNote };
}

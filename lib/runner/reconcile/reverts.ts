import type { Run } from "@/db";
import { inBatch, markRestored, markReverted } from "@/lib/changes";
import { containsCommit, git, hasChange } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { byHandIn, getRun, revertedByHand } from "@/lib/runs";
import { ownChangeOf } from "../on-main";
import { findRemoval } from "../removal";

const COMMITS_READ = 200;
const LATEST_DONE = 10;

/** Notices the orders that the owner has reverted on main, or brought back. `landed` is newest first. */
export async function reconcileReverts(
  { chief, project, repo }: ProjectContext,
  main: string,
  landed: Run[],
): Promise<void> {
  const reverted = revertedByHand(chief, project);
  if (landed.length + reverted.length === 0) return;
  const log = await git(repo, ["log", `-${COMMITS_READ}`, "-z", "--format=%H %B", main, "--"]);
  const newestOwn = log.split("\0").findIndex((commit) => !/^Chief-Order: /m.test(commit));
  const sinceThen = log
    .split("\0")
    .slice(0, newestOwn < 0 ? undefined : newestOwn + 1)
    .join("\n");
  const named = [...log.matchAll(/^This reverts commit (\w+)/gm)].map(([, commit]) => commit);

  for (const [index, run] of landed.entries()) {
    // Comparing content takes several commands for each order, so an old one needs a revert that names it.
    const isNamed = named.includes(run.landed ?? "") || named.includes(run.head?.commit ?? "");
    const isOld = run.status === "done" && run.delivery !== "ships-later" && index >= LATEST_DONE;
    if (!isNamed && (isOld || new RegExp(`^${run.landed} `, "m").test(sinceThen))) continue;
    const removal = await findRemoval(repo, main, run);
    if (!removal?.isRevert) continue;
    inBatch(chief, "dispatcher", (batch) => {
      const { status, releasing } = getRun(chief, run.id);
      if (status !== "working" && !releasing)
        markReverted(chief, batch, getOrder(chief, run.orderId), byHandIn(removal.commit), "reverted-by-hand");
    });
  }
  for (const run of reverted) {
    const change = await ownChangeOf(repo, run);
    const isBack =
      change && run.landed && (await containsCommit(repo, main, run.landed)) && (await hasChange(repo, main, change));
    const order = getOrder(chief, run.orderId);
    if (isBack && order.runId === run.id && order.closed)
      inBatch(chief, "dispatcher", (batch) => markRestored(chief, batch, order));
  }
}

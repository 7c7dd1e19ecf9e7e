import type { Run } from "@/db";
import { inBatch, markReverted } from "@/lib/changes";
import { containsCommit } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { findOrder, getOrder } from "@/lib/orders";
import { acceptOf, awaitsRelease, byHandIn, getRun, isTurn, landsByPull, latestRun } from "@/lib/runs";
import { shortSha } from "@/lib/text";
import type { RunContext } from "../context";
import { workGoneQuestion } from "../questions/git";
import { findRemovalOnEither } from "../removal";
import type { Mains } from "../sync-main";
import { supersede } from "./branch";
import { noteLeftRemote } from "./left";
import { reopenAt } from "./reopen";

/** A revert closes the order. Where its work has gone along with other changes, only the owner knows what that means. */
export async function noteRemoval(ctx: ProjectContext, mains: Mains, run: Run): Promise<void> {
  const { chief } = ctx;
  const removal = await findRemovalOnEither(ctx, mains, run);
  if (!removal) return;
  inBatch(chief, "dispatcher", (batch) => {
    const now = getRun(chief, run.id);
    if (now.status === "working" || now.releasing || now.revertedBy || now.landed !== run.landed) return;
    if (removal.isRevert) return markReverted(chief, batch, now, byHandIn(removal.commit), "reverted-by-hand");
    // Any other run asks by itself, and the next turn of a standing order does its work again.
    const accept = acceptOf(now.flow);
    if (!(now.status === "done" || awaitsRelease(now)) || isTurn(now) || !accept) return;
    reopenAt(chief, now, accept.name, {
      actor: "dispatcher",
      event: "left-main",
      summary: `Its work is not on ${ctx.main} since ${shortSha(removal.commit)}.`,
      question: workGoneQuestion(ctx, removal.commit),
    });
  });
}

/** Takes that question back once the owner has put the work back, or has finished moving it. */
export async function noteReturn(ctx: ProjectContext, mains: Mains, run: Run): Promise<void> {
  const { chief } = ctx;
  if (!run.goneSince) return;
  if (await findRemovalOnEither(ctx, mains, run, { needsAll: getOrder(chief, run.orderId).reverts !== null })) return;
  chief.write(() => {
    const now = getRun(chief, run.id);
    if (now.goneSince && !now.revertedBy)
      supersede({ chief, run: now }, { kind: "again", summary: "Its work is on main again." });
  });
}

/** The main that a run builds on can be newer than what the last cycle saw, as after a fetch. */
export async function notePrerequisitesGone(ctx: RunContext, base: string): Promise<void> {
  for (const id of ctx.terms.after) {
    const order = findOrder(ctx.chief, id);
    const run = order?.project === ctx.project ? latestRun(ctx.chief, order) : undefined;
    if (!run?.landed || run.revertedBy) continue;
    if (await containsCommit(ctx.repo, base, run.landed)) await noteRemoval(ctx, { main: base, theirs: null }, run);
    else if (landsByPull(ctx.run)) await noteLeftRemote(ctx, run);
  }
}

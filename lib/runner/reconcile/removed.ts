import type { Run } from "@/db";
import { inBatch, markReverted } from "@/lib/changes";
import { containsCommit } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { findOrder, getOrder } from "@/lib/orders";
import { isAskedWhereWorkIs } from "@/lib/questions";
import { acceptOf, awaitsRelease, byHandIn, getRun, isTurn, landsByPull, latestRun, updateRun } from "@/lib/runs";
import { shortSha } from "@/lib/text";
import type { RunContext } from "../context";
import { findOnMain } from "../on-main";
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
    // The next turn of a standing order does its work again.
    if (isTurn(now)) return;
    updateRun(chief, now.id, { goneSince: removal.commit });
    // Any other run asks by itself.
    const accept = acceptOf(now.flow);
    if (!(now.status === "done" || awaitsRelease(now)) || !accept) return;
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
    updateRun(chief, run.id, { goneSince: null });
    if (now.status === "asking" && isAskedWhereWorkIs(chief, run.orderId))
      supersede({ chief, run: now }, { kind: "again", summary: "Its work is on main again." });
  });
}

/** Nobody is asked about a dropped order's work, but what is said of it stays true. */
export async function noteDropped(ctx: ProjectContext, mains: Mains, run: Run): Promise<void> {
  const { chief, repo } = ctx;
  const isOn = async (tip: string | null) =>
    tip !== null &&
    ((await containsCommit(repo, tip, run.landed ?? "")) || (await findOnMain(repo, tip, run)) !== null);
  const goneSince =
    (await isOn(mains.main)) || (await isOn(mains.theirs))
      ? ((await findRemovalOnEither(ctx, mains, run))?.commit ?? null)
      : (run.goneSince ?? mains.main);
  if (goneSince !== run.goneSince) updateRun(chief, run.id, { goneSince });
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

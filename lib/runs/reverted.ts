import { and, desc, eq, isNotNull, isNull, like } from "drizzle-orm";
import { orders, type Run, runs } from "@/db";
import { findOrder } from "@/lib/orders";
import type { Chief } from "@/lib/store";
import { shortSha } from "@/lib/text";
import { OPEN_STATUSES } from "@/lib/types";

const BY_HAND = "you in ";

/** For `revertedBy`, where no order did it. */
export const byHandIn = (commit: string) => BY_HAND + shortSha(commit);

/** The owner has reverted it on main, and production has not got that yet. */
export function isStillLive({ revertedBy, delivery }: Pick<Run, "revertedBy" | "delivery">): boolean {
  return Boolean(revertedBy?.startsWith(BY_HAND)) && (delivery === "deployed" || delivery === "verified");
}

/** The latest of a project's runs that the owner has reverted themselves. */
export function revertedByHand(chief: Chief, project: string): Run[] {
  const reverted = and(eq(runs.project, project), like(runs.revertedBy, `${BY_HAND}%`));
  return chief.db.select().from(runs).where(reverted).orderBy(desc(runs.restedAt)).limit(10).all();
}

/** A revert that is not done yet, as an order that it changes sees it. */
export interface PendingRevert {
  order: string;
  run: number | null;
  /** It takes back a revert, and so brings this order's work back. */
  restores: boolean;
  stopped: boolean;
  /** It is on main, so what was known of this order in production may no longer hold. */
  landed: boolean;
}

/** By the id of each order that an open revert changes. */
export function pendingReverts(chief: Chief): Map<string, PendingRevert> {
  const open = chief.db
    .select({ order: orders.id, run: orders.runId, reverts: orders.reverts, status: runs.status, commit: runs.landed })
    .from(orders)
    .leftJoin(runs, eq(runs.id, orders.runId))
    .where(and(isNull(orders.closed), isNotNull(orders.reverts)))
    .orderBy(orders.seq)
    .all();
  const pending = new Map<string, PendingRevert>();
  for (const { order, run, reverts, status, commit } of open) {
    const stopped = status === null || !OPEN_STATUSES.includes(status);
    let restores = false;
    for (let id = reverts?.order; id !== undefined; id = findOrder(chief, id)?.reverts?.order) {
      pending.set(id, { order, run, restores, stopped, landed: commit !== null });
      restores = !restores;
    }
  }
  return pending;
}

export function describePendingRevert({ order, restores, stopped }: PendingRevert): string {
  if (stopped) return `${order} was to ${restores ? "bring it back" : "revert it"}, and has stopped`;
  return restores ? `being brought back by ${order}` : `revert under way in ${order}`;
}

/** Whether to offer the revert of an order's latest run. The action still checks for itself. */
export function canRevert(run: Run, pending: PendingRevert | undefined): boolean {
  const isIn = run.landed !== null && (!run.revertedBy || isStillLive(run));
  return isIn && !pending && run.status !== "working" && !run.releasing;
}

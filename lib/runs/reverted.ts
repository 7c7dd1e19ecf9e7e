import { and, desc, eq, isNotNull, isNull, like, or, sql } from "drizzle-orm";
import { type Order, orders, type Run, runs } from "@/db";
import { getOrder } from "@/lib/orders";
import type { Chief } from "@/lib/store";
import { shortSha } from "@/lib/text";
import { OPEN_STATUSES, type Reverts } from "@/lib/types";
import { latestRun } from "./store";

const BY_HAND = "you in ";

/** For `revertedBy`, where no order did it. */
export const byHandIn = (commit: string) => BY_HAND + shortSha(commit);

export function isRevertedByHand({ revertedBy }: Pick<Run, "revertedBy">): boolean {
  return Boolean(revertedBy?.startsWith(BY_HAND));
}

/** The owner's commit, in short. */
export function revertByHandOf(run: Pick<Run, "revertedBy">): string | undefined {
  return isRevertedByHand(run) ? run.revertedBy?.slice(BY_HAND.length) : undefined;
}

/** The owner has reverted it on main, and production has not got that yet. */
export function isStillLive(run: Pick<Run, "revertedBy" | "delivery">): boolean {
  return isRevertedByHand(run) && (run.delivery === "deployed" || run.delivery === "verified");
}

/** A project's runs that the owner has reverted themselves, newest first. */
export function revertedByHand(chief: Chief, project: string): Run[] {
  const reverted = and(eq(runs.project, project), like(runs.revertedBy, `${BY_HAND}%`));
  return chief.db.select().from(runs).where(reverted).orderBy(desc(runs.restedAt)).all();
}

/** A revert that is not done yet, or that production has lost again, as an order that it changes sees it. */
export interface PendingRevert {
  order: string;
  run: number | null;
  /** It takes back a revert, and so brings this order's work back. */
  restores: boolean;
  /** One that is dropped had landed, and is still on main. */
  state: "under-way" | "stopped" | "dropped" | "not-live";
  /** It is open and on main, so what was known of this order in production may no longer hold. */
  landed: boolean;
}

/** The run that a revert order takes back. */
export function revertedRun(chief: Chief, { order, run }: Reverts): Run | undefined {
  return latestRun(chief, { runId: run ?? getOrder(chief, order).runId });
}

/** The order that takes this run back, or has, unless that was dropped. */
export function revertOf(chief: Chief, { id, orderId, project }: Run): Order | undefined {
  const reverts = and(
    eq(orders.project, project),
    sql`${orders.reverts} ->> 'order' = ${orderId} and coalesce(${orders.reverts} ->> 'run', ${id}) = ${id}`,
    sql`${orders.closed} is not 'dropped'`,
  );
  return chief.db.select().from(orders).where(reverts).get();
}

/** By the id of each run that such a revert changes. */
export function pendingReverts(chief: Chief): Map<number, PendingRevert> {
  const onMain = and(isNotNull(runs.landed), isNull(runs.revertedBy));
  const unfinished = or(eq(orders.closed, "dropped"), eq(runs.delivery, "not-live"));
  const rows = chief.db
    .select({
      order: orders.id,
      run: orders.runId,
      reverts: orders.reverts,
      closed: orders.closed,
      status: runs.status,
      commit: runs.landed,
    })
    .from(orders)
    .leftJoin(runs, eq(runs.id, orders.runId))
    .where(and(isNotNull(orders.reverts), or(isNull(orders.closed), and(onMain, unfinished))))
    .orderBy(orders.seq)
    .all();
  const pending = new Map<number, PendingRevert>();
  for (const { order, run, reverts, closed, status, commit } of rows) {
    const whileOpen = status !== null && OPEN_STATUSES.includes(status) ? "under-way" : "stopped";
    const state = closed === "done" ? "not-live" : (closed ?? whileOpen);
    let restores = false;
    for (let link = reverts; link; link = getOrder(chief, link.order).reverts) {
      pending.set(revertedRun(chief, link)?.id ?? 0, {
        order,
        run,
        restores,
        state,
        landed: !closed && commit !== null,
      });
      // An order that it has brought back is done, and says itself whether it is live.
      if (state === "not-live") break;
      restores = !restores;
    }
  }
  return pending;
}

export function describePendingRevert({ order, restores, state }: PendingRevert): string {
  switch (state) {
    case "under-way":
      return restores ? `being brought back by ${order}` : `revert under way in ${order}`;
    case "stopped":
      return `${order} was to ${restores ? "bring it back" : "revert it"}, and has stopped`;
    case "dropped":
      return `${order} ${restores ? "put it back on" : "took it out of"} main, and was dropped`;
    case "not-live":
      return "production no longer has that revert, so this change may be live";
  }
}

/** Whether to offer the revert of an order's latest run, or of a finished turn. The action still checks for itself. */
export function canRevert(run: Run, pending: PendingRevert | undefined): boolean {
  const isIn = run.landed !== null && (!run.revertedBy || isStillLive(run));
  return isIn && !pending && run.status !== "working" && !run.releasing;
}

import { randomUUID } from "node:crypto";
import { and, eq, isNull } from "drizzle-orm";
import { type Order, orders, type Run } from "@/db";
import { ChiefError } from "@/lib/errors";
import { approvalScopeOf, fingerprint, getOrder, mayContinue } from "@/lib/orders";
import { isAskedWhereWorkIs, leaveQuestions, syncDecisions } from "@/lib/questions";
import { isOpen, latestRun, stopRun, withdrawOnStop } from "@/lib/runs";
import { type Chief, recordEvent } from "@/lib/store";
import { type Actor, isOwner } from "@/lib/types";

/** An order by id. A screen adds the fingerprint of the version that it showed. */
export interface OrderTarget {
  id: string;
  seen?: string;
}

/** Changes that are made, and undone, together. They may span several orders. */
export interface Batch {
  actor: Actor;
  batch: string;
}

/** Runs `change` as one transaction, all or nothing, and returns the batch id that undoes it. */
export function inBatch(chief: Chief, actor: Actor, change: (batch: Batch) => void): string {
  const batch = { actor, batch: randomUUID() };
  chief.write(() => {
    change(batch);
    syncDecisions(chief);
  });
  return batch.batch;
}

/** The order, provided that it is still as the owner saw it. */
export function getOrderAsSeen(chief: Chief, target: OrderTarget): Order {
  const order = getOrder(chief, target.id);
  if (target.seen !== undefined && target.seen !== fingerprint(approvalScopeOf(order, chief.config()))) {
    throw new ChiefError("stale", `${order.id} has changed since you saw it, so nothing was saved. Read it again.`);
  }
  return order;
}

export function refuseClosed(order: Order): void {
  if (!order.closed) return;
  const wayOut =
    order.closed === "dropped" ? `\`chief reopen ${order.id}\` brings it back.` : "Add a new order instead.";
  throw new ChiefError("refused", `${order.id} is ${order.closed}. ${wayOut}`);
}

/** Whether a resting run has lost the owner's consent. What has become of landed work is asked without that too. */
export function mustStop(chief: Chief, order: Order, run: Run, config = chief.config()): boolean {
  if (mayContinue(order, run, config)) return false;
  return order.held || order.closed !== null || !isAskedWhereWorkIs(chief, order.id);
}

/**
 * The one way an order changes: with its event, and with its run stopped if the change withdraws consent.
 * Throws, and changes nothing, unless what is to change is still as `order` has it.
 */
export function changeOrder(chief: Chief, batch: Batch, order: Order, type: string, patch: Partial<Order>): Order {
  const keys = (Object.keys(patch) as (keyof Order)[]).filter(
    (key) => patch[key] !== undefined && JSON.stringify(patch[key]) !== JSON.stringify(order[key]),
  );
  if (keys.length === 0) return order;
  if (!isOwner(batch.actor) && (keys.includes("art") || (keys.includes("approval") && patch.approval)))
    throw new ChiefError("refused", `Only the owner can label or approve ${order.id}.`);
  const expected = keys.map((key) => (order[key] === null ? isNull(orders[key]) : eq(orders[key], order[key])));
  const pick = (from: Partial<Order>): Partial<Order> => Object.fromEntries(keys.map((key) => [key, from[key]]));
  const changed = { ...order, ...pick(patch), touchedAt: isOwner(batch.actor) ? chief.now() : order.touchedAt };
  const { changes } = chief.db
    .update(orders)
    .set({ ...pick(patch), touchedAt: changed.touchedAt })
    .where(and(eq(orders.id, order.id), ...expected))
    .run();
  if (changes === 0)
    throw new ChiefError("stale", `${order.id} has changed meanwhile, so nothing was saved. Read it again.`);
  recordEvent(chief, { ...batch, type, orderId: order.id, data: { before: pick(order), after: pick(patch) } });

  const run = latestRun(chief, changed);
  if (run && isOpen(run)) {
    if (run.releasing) return changed;
    // The dispatcher stops a run that is at work, as it must first end its processes and save its edits.
    if (run.status !== "working") {
      if (mustStop(chief, changed, run)) stopRun(chief, run, batch.actor);
    } else if (changed.held || changed.closed) withdrawOnStop(chief, run.id, batch.actor);
  } else if (order.approval && !changed.approval) leaveQuestions(chief, order.id);
  return changed;
}

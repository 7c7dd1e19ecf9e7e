import type { Order, Run } from "@/db";
import { getOrder } from "@/lib/orders";
import {
  acceptOf,
  appendEntry,
  getRun,
  isOpen,
  isRevertedByHand,
  isStillLive,
  isTurn,
  latestRun,
  revertedRun,
  stopRun,
  updateRun,
} from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { recordEvent } from "@/lib/store";
import { type Batch, changeOrder } from "./change";

/** Records that a run's work is out of main. If it was a revert itself, what it took back is in again. */
export function markReverted(chief: Chief, batch: Batch, run: Run, by: string, type = "reverted"): void {
  const order = getOrder(chief, run.orderId);
  updateRun(chief, run.id, { revertedBy: by, goneSince: null });
  if (isTurn(run)) {
    recordEvent(chief, { ...batch, type, orderId: order.id, data: { run: run.id } });
    // A revert order has done this when it began, and the owner may have approved again since.
    if (isRevertedByHand({ revertedBy: by })) stopRepeating(chief, batch, order);
    return;
  }
  changeOrder(chief, batch, order, type, { closed: "dropped", closedAt: chief.now(), approval: null, held: false });
  const restored = order.reverts && revertedRun(chief, order.reverts);
  if (!restored) return;
  if (
    isStillLive(getRun(chief, run.id)) &&
    restored.revertedBy &&
    restored.delivery &&
    restored.delivery !== "ships-later"
  ) {
    const summary = `It is in main again, but production still has ${order.id}.`;
    appendEntry(chief, restored, { kind: "amended", delivery: "ships-later", summary }, acceptOf(restored.flow)?.name);
  }
  markRestored(chief, batch, restored);
}

/** The next turn of a standing order would make the change again that the owner has taken back. */
export function stopRepeating(chief: Chief, batch: Batch, order: Order): void {
  const run = latestRun(chief, order);
  if (order.approval) changeOrder(chief, batch, order, "approval-voided", { approval: null, voided: "reverted" });
  else if (run?.landed && isOpen(run) && run.status !== "working" && !run.releasing) stopRun(chief, run, batch.actor);
}

/** A reverted run's work is in main again. An order that had not got to done is open, and goes on once it is approved. */
export function markRestored(chief: Chief, batch: Batch, run: Run): void {
  if (!getRun(chief, run.id).revertedBy) return;
  const order = getOrder(chief, run.orderId);
  updateRun(chief, run.id, { revertedBy: null });
  const state = run.status === "done" ? ({ closed: "done" } as const) : { closed: null, closedAt: null };
  if (isTurn(run)) recordEvent(chief, { ...batch, type: "restored", orderId: order.id, data: { run: run.id } });
  else changeOrder(chief, batch, order, "restored", state);
  const undone = order.reverts && revertedRun(chief, order.reverts);
  if (undone) markReverted(chief, batch, undone, order.id);
}

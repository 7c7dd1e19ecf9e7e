import type { Order } from "@/db";
import { getOrder } from "@/lib/orders";
import { appendEntry, isStillLive, latestRun, updateRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { type Batch, changeOrder } from "./change";

/** Records that an order's work is out of main. If it was a revert itself, what it took back is in again. */
export function markReverted(chief: Chief, batch: Batch, order: Order, by: string, type = "reverted"): void {
  if (order.runId !== null) updateRun(chief, order.runId, { revertedBy: by });
  changeOrder(chief, batch, order, type, { closed: "dropped", closedAt: chief.now(), approval: null, held: false });
  if (!order.reverts) return;
  const original = getOrder(chief, order.reverts.order);
  const [own, restored] = [latestRun(chief, order), latestRun(chief, original)];
  if (own && isStillLive(own) && restored?.revertedBy && restored.delivery && restored.delivery !== "ships-later") {
    const summary = `It is in main again, but production still has ${order.id}.`;
    const accept = restored.flow.findLast(({ kind }) => kind === "accept");
    appendEntry(chief, restored, { kind: "amended", delivery: "ships-later", summary }, accept?.name);
  }
  markRestored(chief, batch, original);
}

/** A reverted order's work is in main again. One that had not got to done is open, and goes on once it is approved. */
export function markRestored(chief: Chief, batch: Batch, order: Order): void {
  const run = latestRun(chief, order);
  if (!run?.revertedBy) return;
  updateRun(chief, run.id, { revertedBy: null });
  const state = run.status === "done" ? ({ closed: "done" } as const) : { closed: null, closedAt: null };
  changeOrder(chief, batch, order, "restored", state);
  if (order.reverts) markReverted(chief, batch, getOrder(chief, order.reverts.order), order.id);
}

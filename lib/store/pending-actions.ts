import { and, eq, gt, lt, ne, or } from "drizzle-orm";
import { type PendingAction, pendingActions } from "@/db";
import { DAY, MINUTE } from "@/lib/text";
import type { ActionResult, ActionState } from "@/lib/types";
import type { Chief } from "./chief";

const isPending = eq(pendingActions.state, "pending");

/** Oldest first. */
export function listPendingActions(chief: Chief): PendingAction[] {
  return chief.db.select().from(pendingActions).where(isPending).orderBy(pendingActions.id).all();
}

export function findAction(chief: Chief, id: number): PendingAction | undefined {
  return chief.db.select().from(pendingActions).where(eq(pendingActions.id, id)).get();
}

/** Those that wait or have just ended, and the refusals that the owner has not dismissed. */
export function recentActions(chief: Chief): PendingAction[] {
  const { state, endedAt, id } = pendingActions;
  const recent = or(isPending, eq(state, "refused"), gt(endedAt, chief.now() - MINUTE));
  return chief.db.select().from(pendingActions).where(recent).orderBy(id).all();
}

export function addPendingAction(chief: Chief, action: Omit<typeof pendingActions.$inferInsert, "state">): number {
  const over = and(ne(pendingActions.state, "refused"), lt(pendingActions.endedAt, chief.now() - DAY));
  chief.db.delete(pendingActions).where(over).run();
  return chief.db
    .insert(pendingActions)
    .values({ ...action, state: "pending" })
    .returning()
    .get().id;
}

/** The one way an action ends. Returns false, and changes nothing, if it has ended already. */
export function endAction(
  chief: Chief,
  id: number,
  state: Exclude<ActionState, "pending">,
  result: ActionResult | null = null,
): boolean {
  const ending = chief.db.update(pendingActions).set({ state, result, endedAt: chief.now() });
  return ending.where(and(eq(pendingActions.id, id), isPending)).run().changes > 0;
}

export function recordActionResult(chief: Chief, id: number, result: ActionResult): void {
  chief.db.update(pendingActions).set({ result }).where(eq(pendingActions.id, id)).run();
}

/** Refuses the actions that wait: those about one order, those of one device, or all. */
export function refusePendingActions(chief: Chief, why: string, only: { order?: string; device?: number } = {}): void {
  for (const { id, orders, device } of listPendingActions(chief)) {
    if (only.order !== undefined && !orders.includes(only.order)) continue;
    if (only.device === undefined || only.device === device) endAction(chief, id, "refused", { said: why });
  }
}

export function dismissRefusal(chief: Chief, id: number): void {
  chief.db
    .delete(pendingActions)
    .where(and(eq(pendingActions.id, id), eq(pendingActions.state, "refused")))
    .run();
}

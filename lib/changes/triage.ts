import type { Order } from "@/db";
import { ChiefError } from "@/lib/errors";
import { approvalScopeOf, fieldProblem, getOrder, readTerms } from "@/lib/orders";
import { type Chief, refusePendingActions } from "@/lib/store";
import { type Batch, changeOrder, getOrderAsSeen, inBatch, type OrderTarget, refuseClosed } from "./change";
import { verifyRepoIdentity } from "./verify-repo";

export type TriageAction =
  | { verdict: "approve" }
  | { verdict: "hold"; until?: number }
  | { verdict: "drop" }
  /** The eraser: takes back an approval, a hold or a drop. */
  | { verdict: "reopen" };

const UNMARKED = { held: false, heldUntil: null, approval: null, voided: null };

/** All of the orders or none. Returns the batch id that undoes it. */
export function triage(chief: Chief, targets: OrderTarget[], triageAction: TriageAction): string {
  return inBatch(chief, chief.actor, (batch) => {
    for (const target of targets) applyTriageAction(chief, batch, getOrderAsSeen(chief, target), triageAction);
  });
}

export function applyTriageAction(chief: Chief, batch: Batch, order: Order, triageAction: TriageAction): Order {
  const aboutDropping = triageAction.verdict === "reopen" || triageAction.verdict === "drop";
  if (!(aboutDropping && order.closed === "dropped")) refuseClosed(order);
  switch (triageAction.verdict) {
    case "approve":
      refuseUnapprovable(chief, order);
      verifyRepoOnce(chief, batch, order.project);
      return changeOrder(chief, batch, getOrder(chief, order.id), "approved", {
        ...UNMARKED,
        approval: { ...approvalScopeOf(order, chief.config()), at: chief.now() },
      });
    case "hold":
      if (triageAction.until !== undefined && triageAction.until <= chief.now()) {
        throw new ChiefError("invalid", "That day has already begun. Hold until a later one, or without a date.");
      }
      refusePendingActions(chief, `${order.id} was held.`, { order: order.id });
      return changeOrder(chief, batch, order, "held", {
        ...UNMARKED,
        held: true,
        heldUntil: triageAction.until ?? null,
      });
    case "drop":
      refusePendingActions(chief, `${order.id} was dropped.`, { order: order.id });
      return changeOrder(chief, batch, order, "dropped", {
        ...UNMARKED,
        closed: "dropped",
        closedAt: order.closedAt ?? chief.now(),
      });
    case "reopen":
      return changeOrder(chief, batch, order, "reopened", { ...UNMARKED, closed: null, closedAt: null });
  }
}

const watched = new WeakMap<Batch, Set<string>>();

/** An approval is for the repo that is there now, which no scan may have seen. One batch can approve hundreds. */
function verifyRepoOnce(chief: Chief, batch: Batch, project: string): void {
  const projects = watched.get(batch) ?? new Set();
  if (!projects.has(project)) verifyRepoIdentity(chief, project);
  watched.set(batch, projects.add(project));
}

function refuseUnapprovable(chief: Chief, order: Order): void {
  if (order.art !== "autonomous") {
    throw new ChiefError(
      "refused",
      `${order.id} is a ${order.art} order, and only autonomous orders are approved. To let it run alone: chief set ${order.id} --art autonomous`,
    );
  }
  const problem = fieldProblem(readTerms(order), chief.config());
  if (problem) throw new ChiefError("refused", `${order.id} cannot be approved yet: ${problem}.`);
}

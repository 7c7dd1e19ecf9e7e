import type { Order } from "@/db";
import { ChiefError } from "@/lib/errors";
import { coverOf, fieldProblem, getOrder, readTerms } from "@/lib/orders";
import type { Chief } from "@/lib/store";
import { type Act, asSeen, changeOrder, inOneAct, refuseClosed, type Target } from "./change";
import { watchRepo } from "./watch-repo";

export type Verdict =
  | { verdict: "approve" }
  | { verdict: "hold"; until?: number }
  | { verdict: "drop" }
  /** The eraser: takes back an approval, a hold or a drop. */
  | { verdict: "reopen" };

const UNMARKED = { held: false, heldUntil: null, approval: null, voided: null };

/** All of the orders or none. Returns the batch id that undoes it. */
export function triage(chief: Chief, targets: Target[], verdict: Verdict): string {
  return inOneAct(chief, chief.actor, (act) => {
    for (const target of targets) applyVerdict(chief, act, asSeen(chief, target), verdict);
  });
}

export function applyVerdict(chief: Chief, act: Act, order: Order, verdict: Verdict): Order {
  const aboutDropping = verdict.verdict === "reopen" || verdict.verdict === "drop";
  if (!(aboutDropping && order.closed === "dropped")) refuseClosed(order);
  switch (verdict.verdict) {
    case "approve":
      refuseUnapprovable(chief, order);
      watchRepoOnce(chief, act, order.project);
      return changeOrder(chief, act, getOrder(chief, order.id), "approved", {
        ...UNMARKED,
        approval: { ...coverOf(order, chief.config()), at: chief.now() },
      });
    case "hold":
      if (verdict.until !== undefined && verdict.until <= chief.now()) {
        throw new ChiefError("invalid", "That day has already begun. Hold until a later one, or without a date.");
      }
      return changeOrder(chief, act, order, "held", { ...UNMARKED, held: true, heldUntil: verdict.until ?? null });
    case "drop":
      return changeOrder(chief, act, order, "dropped", {
        ...UNMARKED,
        closed: "dropped",
        closedAt: order.closedAt ?? chief.now(),
      });
    case "reopen":
      return changeOrder(chief, act, order, "reopened", { ...UNMARKED, closed: null, closedAt: null });
  }
}

const watched = new WeakMap<Act, Set<string>>();

/** An approval is for the repo that is there now, which no scan may have seen. One act can approve hundreds. */
function watchRepoOnce(chief: Chief, act: Act, project: string): void {
  const projects = watched.get(act) ?? new Set();
  if (!projects.has(project)) watchRepo(chief, project);
  watched.set(act, projects.add(project));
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

import type { Order } from "@/db";
import { ChiefError } from "@/lib/errors";
import {
  approvalScopeOf,
  attachmentBytes,
  dueAt,
  fieldProblem,
  findOrder,
  getOrder,
  hasDelivered,
  readTerms,
} from "@/lib/orders";
import { isOpen, isRefining, latestRun } from "@/lib/runs";
import { type Chief, refusePendingActions } from "@/lib/store";
import { type Batch, changeOrder, getOrderAsSeen, inBatch, type OrderTarget, refuseClosed } from "./change";
import { verifyRepoIdentity } from "./verify-repo";

export type TriageAction =
  | { verdict: "approve" }
  | { verdict: "hold"; until?: number }
  | { verdict: "drop" }
  /** It is to be refined overnight. */
  | { verdict: "refine" }
  /** Turns down the suggestion to drop it. */
  | { verdict: "keep" }
  /** The eraser: takes back an approval, a hold or a drop. */
  | { verdict: "reopen" };

const LONGEST_CHAIN = 50;

const UNMARKED = { held: false, heldUntil: null, approval: null, voided: null, refine: false };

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
        approval: {
          ...approvalScopeOf(order, chief.config()),
          at: chief.now(),
          usableFrom: prerequisitesDue(chief, order),
        },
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
    case "refine":
      refuseUnrefinable(chief, order);
      return changeOrder(chief, batch, order, "marked-to-refine", { ...UNMARKED, refine: true });
    case "keep":
      return changeOrder(chief, batch, order, "kept", { keptAt: chief.now() });
    case "reopen":
      return changeOrder(chief, batch, order, "reopened", { ...UNMARKED, closed: null, closedAt: null });
  }
}

/** The latest date that one of the orders before it waits for, if that is still to come. */
function prerequisitesDue(chief: Chief, order: Order): number | undefined {
  const [now, config] = [chief.now(), chief.config()];
  const chain = new Set(readTerms(order).after);
  let latest = now;
  for (const id of chain) {
    const earlier = findOrder(chief, id);
    if (!earlier || earlier.closed || hasDelivered(earlier)) continue;
    const terms = readTerms(earlier);
    // It may be approved a moment later.
    const approval = earlier.approval ?? { ...approvalScopeOf(earlier, config), at: now };
    latest = Math.max(latest, approval.usableFrom ?? 0, dueAt({ ...earlier, approval }, terms, config.dispatch.window));
    if (!earlier.approval && chain.size < LONGEST_CHAIN) for (const each of terms.after) chain.add(each);
  }
  return latest > now ? latest : undefined;
}

const watched = new WeakMap<Batch, Set<string>>();

/** An approval is for the repo that is there now, which no scan may have seen. One batch can approve hundreds. */
function verifyRepoOnce(chief: Chief, batch: Batch, project: string): void {
  const projects = watched.getOrInsert(batch, new Set());
  if (!projects.has(project)) verifyRepoIdentity(chief, project);
  projects.add(project);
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
  for (const file of readTerms(order).attachments) attachmentBytes(chief, file);
}

function refuseUnrefinable(chief: Chief, order: Order): void {
  const run = latestRun(chief, order);
  const why = [
    order.art === "decision" && "is a decision, which is answered",
    order.reverts && "is a revert, which git makes",
    order.fields.every && "is a standing order. Take out `every` first",
    run &&
      isOpen(run) &&
      (isRefining(run) ? "is being refined already" : "is under way. Hold it first; its work is kept"),
    run?.landed && run.status !== "done" && !run.revertedBy && "is already merged",
  ].find(Boolean);
  if (why) throw new ChiefError("refused", `${order.id} cannot be refined: it ${why}.`);
}

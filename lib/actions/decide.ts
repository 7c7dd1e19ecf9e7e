import type { Order } from "@/db";
import { applyTriageAction, type Batch, changeOrder, createOrder } from "@/lib/changes";
import { getOrder } from "@/lib/orders";
import { openDependents } from "@/lib/questions";
import type { Chief } from "@/lib/store";
import { listOf } from "@/lib/text";

/** Records a decision, and returns a sentence on what became of the orders that waited for it. */
export function recordDecision(
  chief: Chief,
  batch: Batch,
  order: Order,
  decision: { decided: string; dependents: "go" | "hold"; followUp?: string },
): string {
  const { decided, dependents, followUp } = decision;
  changeOrder(chief, batch, order, "decided", { closed: "done", closedAt: chief.now(), decided });
  const waiting = openDependents(chief).get(order.id) ?? [];
  if (dependents === "hold")
    for (const id of waiting) applyTriageAction(chief, batch, getOrder(chief, id), { verdict: "hold" });
  const sentences = ["Decided."];
  if (waiting.length)
    sentences.push(
      dependents === "go"
        ? `Released: ${listOf(waiting)}.`
        : `Held until you approve or reopen them: ${listOf(waiting)}.`,
    );
  if (followUp?.trim()) {
    const body = `The owner decided "${order.title}": ${decided}`;
    const { project, prio, id } = order;
    const added = createOrder(chief, batch, {
      project,
      prio,
      title: followUp,
      body,
      fields: { after: id },
      origin: `decision ${id}`,
    });
    sentences.push(`Added ${added.id}.`);
  }
  return sentences.join(" ");
}

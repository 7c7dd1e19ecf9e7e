import type { Order } from "@/db";
import { findOrder, readTerms } from "@/lib/orders";
import type { Chief } from "@/lib/store";
import { listOf } from "@/lib/text";
import type { OrderDraft } from "@/lib/types";
import { type Batch, changeOrder, inBatch } from "./change";
import { createOrder } from "./create";
import { applyOrderEdit } from "./edit";

export interface ImportResult {
  id: string;
  result: "added" | "updated" | "unchanged" | "kept";
  notes: string[];
}

const PARTS = ["title", "body", "art", "prio", "fields"] as const;

/** The owner's import, all or nothing. It keeps art and prio, and never approves. */
export function importOrders(
  chief: Chief,
  input: { project: string; drafts: OrderDraft[]; origin: string },
): { batch: string; orders: ImportResult[] } {
  const { project } = input;
  const imported: ImportResult[] = [];
  const batch = inBatch(chief, chief.actor, (batch) => {
    for (const draft of input.drafts) {
      const known = findOrder(chief, `${project}/${draft.slug}`);
      if (known) imported.push(update(chief, batch, known, draft));
      else {
        const order = createOrder(chief, batch, { ...draft, project, origin: input.origin, imported: draft });
        imported.push({ id: order.id, result: "added", notes: notesOn(order) });
      }
    }
  });
  return { batch, orders: imported };
}

/** Takes over what changed in the file since the last import, unless the owner has changed the same part in Chief. */
function update(chief: Chief, batch: Batch, order: Order, draft: OrderDraft): ImportResult {
  const { id, imported: last } = order;
  const differs = (part: (typeof PARTS)[number], a: Order | OrderDraft, b: Order | OrderDraft | null) =>
    JSON.stringify(a[part]) !== JSON.stringify(b?.[part]);
  const changed = PARTS.filter((part) => differs(part, draft, last) && differs(part, draft, order));
  if (changed.length === 0) return { id, result: "unchanged", notes: [] };
  if (order.closed) return { id, result: "kept", notes: [`it is ${order.closed}; give new work a new name`] };
  const conflicting = changed.filter((part) => differs(part, order, last));
  if (conflicting.length) {
    const note = `its ${listOf(conflicting)} in Chief would be overwritten; change it with \`chief set\`, or rename the file's order`;
    return { id, result: "kept", notes: [note] };
  }
  const edit = Object.fromEntries(changed.map((part) => [part, draft[part]]));
  const edited = applyOrderEdit(chief, batch, order, { ...edit, notes: draft.notes });
  changeOrder(chief, batch, edited, "imported", { imported: draft });
  const voided = order.approval && !edited.approval ? ["it needs your approval again"] : [];
  return { id, result: "updated", notes: [...notesOn(edited), ...voided] };
}

function notesOn(order: Order): string[] {
  const terms = readTerms(order);
  return [...order.notes, ...terms.problems, ...terms.notes];
}

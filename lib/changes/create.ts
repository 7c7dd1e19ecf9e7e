import { type Order, orders } from "@/db";
import { checkOrderSize, cleanFields, findOrder, normalizeBody, normalizeTitle, slugify } from "@/lib/orders";
import { type Chief, recordEvent } from "@/lib/store";
import { isOwner, type OrderDraft } from "@/lib/types";
import type { Batch } from "./change";

export type NewOrder = Partial<OrderDraft> &
  Pick<Order, "project" | "title" | "origin"> &
  Partial<Pick<Order, "imported" | "reverts">>;

/** Adds an order, never approved. Whatever it claims, only the owner can make it anything but dialog. */
export function createOrder(chief: Chief, batch: Batch, input: NewOrder): Order {
  const content = {
    title: normalizeTitle(input.title),
    body: normalizeBody(input.body ?? ""),
    art: (isOwner(batch.actor) && input.art) || "dialog",
    prio: input.prio ?? "medium",
    fields: cleanFields(input.fields ?? {}),
  };
  checkOrderSize(content);
  const slug = freeSlug(chief, input.project, input.slug ?? slugify(content.title));
  const order = chief.db
    .insert(orders)
    .values({
      ...input,
      ...content,
      id: `${input.project}/${slug}`,
      slug,
      notes: input.notes ?? [],
      createdAt: chief.now(),
    })
    .returning()
    .get();
  recordEvent(chief, { ...batch, type: "created", orderId: order.id, data: { origin: order.origin, after: content } });
  return order;
}

function freeSlug(chief: Chief, project: string, wanted: string): string {
  for (let n = 1; ; n++) {
    const slug = n === 1 ? wanted : `${wanted}-${n}`;
    if (!findOrder(chief, `${project}/${slug}`)) return slug;
  }
}

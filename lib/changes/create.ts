import { sql } from "drizzle-orm";
import { type Order, orders } from "@/db";
import { checkOrderSize, cleanFields, findOrder, normalizeBody, normalizeTitle, slugify } from "@/lib/orders";
import { type Chief, prepared, recordEvent } from "@/lib/store";
import { isOwner, type OrderDraft } from "@/lib/types";
import type { Batch } from "./change";

export type NewOrder = Partial<OrderDraft> &
  Pick<Order, "project" | "title" | "origin"> &
  Partial<Pick<Order, "imported" | "reverts">>;

const insertOrder = prepared((db) =>
  db
    .insert(orders)
    .values({
      id: sql.placeholder("id"),
      project: sql.placeholder("project"),
      slug: sql.placeholder("slug"),
      title: sql.placeholder("title"),
      body: sql.placeholder("body"),
      art: sql.placeholder("art"),
      prio: sql.placeholder("prio"),
      fields: sql.placeholder("fields"),
      notes: sql.placeholder("notes"),
      origin: sql.placeholder("origin"),
      createdAt: sql.placeholder("createdAt"),
      // Through a JSON column's own encoder, null would be stored as the text "null".
      imported: sql`${sql.placeholder("imported")}`,
      reverts: sql`${sql.placeholder("reverts")}`,
    })
    .returning()
    .prepare(),
);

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
  const order = insertOrder(chief).get({
    ...content,
    id: `${input.project}/${slug}`,
    project: input.project,
    slug,
    notes: input.notes ?? [],
    origin: input.origin,
    imported: input.imported ? JSON.stringify(input.imported) : null,
    reverts: input.reverts ? JSON.stringify(input.reverts) : null,
    createdAt: chief.now(),
  });
  recordEvent(chief, { ...batch, type: "created", orderId: order.id, data: { origin: order.origin, after: content } });
  return order;
}

function freeSlug(chief: Chief, project: string, wanted: string): string {
  for (let n = 1; ; n++) {
    const slug = n === 1 ? wanted : `${wanted}-${n}`;
    if (!findOrder(chief, `${project}/${slug}`)) return slug;
  }
}

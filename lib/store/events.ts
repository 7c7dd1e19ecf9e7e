import { asc, eq, sql } from "drizzle-orm";
import { events, type HistoryEvent } from "@/db";
import type { Actor } from "@/lib/types";
import type { Chief } from "./chief";
import { prepared } from "./prepared";

const insertEvent = prepared((db) =>
  db
    .insert(events)
    .values({
      at: sql.placeholder("at"),
      actor: sql.placeholder("actor"),
      type: sql.placeholder("type"),
      orderId: sql.placeholder("orderId"),
      batch: sql.placeholder("batch"),
      data: sql.placeholder("data"),
    })
    .prepare(),
);

/** Call it inside the transaction that makes the change. */
export function recordEvent(
  chief: Chief,
  event: { actor: Actor; type: string; orderId?: string; batch?: string; data?: Record<string, unknown> },
): void {
  const { actor, type, orderId = null, batch = null, data = {} } = event;
  insertEvent(chief).run({ at: chief.now(), actor, type, orderId, batch, data });
}

export function historyOf(chief: Chief, orderId: string): HistoryEvent[] {
  return chief.db.select().from(events).where(eq(events.orderId, orderId)).orderBy(asc(events.id)).all();
}

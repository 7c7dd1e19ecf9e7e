import { asc, eq } from "drizzle-orm";
import { events, type HistoryEvent } from "@/db";
import type { Actor } from "@/lib/types";
import type { Chief } from "./chief";

/** Call it inside the transaction that makes the change. */
export function recordEvent(
  chief: Chief,
  event: { actor: Actor; type: string; orderId?: string; batch?: string; data?: Record<string, unknown> },
): void {
  chief.db
    .insert(events)
    .values({ ...event, at: chief.now(), data: event.data ?? {} })
    .run();
}

export function historyOf(chief: Chief, orderId: string): HistoryEvent[] {
  return chief.db.select().from(events).where(eq(events.orderId, orderId)).orderBy(asc(events.id)).all();
}

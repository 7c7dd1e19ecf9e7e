import { and, desc, eq, gt, lte } from "drizzle-orm";
import { events, orders } from "@/db";
import type { Chief } from "@/lib/store";
import { clip, countOf, listOf } from "@/lib/text";
import type { SyncState } from "./sync-state";

type EventCursor = SyncState["event"];

export interface LedgerEvent {
  type: string;
  orderId: string;
  project: string;
}

export function lastEvent(chief: Chief): EventCursor {
  return chief.db.select({ id: events.id, at: events.at }).from(events).orderBy(desc(events.id)).limit(1).get() ?? null;
}

/** What happened to orders between two marks. Null where the database does not know the first, as after a restore. */
export function eventsBetween(chief: Chief, from: EventCursor, to: EventCursor): LedgerEvent[] | null {
  if (from && chief.db.select().from(events).where(eq(events.id, from.id)).get()?.at !== from.at) return null;
  return chief.db
    .select({ type: events.type, orderId: orders.id, project: orders.project })
    .from(events)
    .innerJoin(orders, eq(orders.id, events.orderId))
    .where(and(gt(events.id, from?.id ?? 0), lte(events.id, to?.id ?? 0)))
    .orderBy(events.id)
    .all();
}

/** The events that show in a file. */
const VERBS: Record<string, string> = {
  created: "add",
  edited: "edit",
  approved: "approve",
  "approval-voided": "withdraw the approval of",
  held: "hold",
  "hold-ended": "release",
  dropped: "drop",
  reopened: "reopen",
  done: "finish",
  decided: "decide",
  reverted: "revert",
  undone: "undo a change to",
};

const MAX_LINES = 50;

/** "Approve shop/banner", or "Add 12 orders and drop blog/feed" above a line for each. */
export function commitMessage(ledgerEvents: LedgerEvent[], projects: string[]): string {
  const ids = new Map<string, Set<string>>();
  for (const { type, orderId } of ledgerEvents) {
    const verb = VERBS[type];
    if (verb) ids.getOrInsert(verb, new Set()).add(orderId);
  }
  const lines = [...ids].flatMap(([verb, some]) => [...some].map((id) => `${verb} ${id}`));
  const parts = [...ids].map(([verb, some]) => `${verb} ${some.size > 1 ? countOf(some.size, "order") : [...some][0]}`);
  const subject = listOf(parts, 3) || `write ${listOf(projects, 3) || "the ledger"} as the queue has it`;
  const rest = lines.length > MAX_LINES ? [`and ${lines.length - MAX_LINES} more`] : [];
  const body = lines.length > 1 ? [...lines.slice(0, MAX_LINES), ...rest].map((line) => `- ${line}`) : [];
  return [clip(subject.charAt(0).toUpperCase() + subject.slice(1), 100), "", ...body].join("\n");
}

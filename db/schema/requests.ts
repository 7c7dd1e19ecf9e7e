import { sql } from "drizzle-orm";
import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { ActionResult, ActionState, OwnerAction } from "@/lib/types";
import { id, json } from "./columns";

/** Requests to whichever process is the dispatcher. */
export const requests = sqliteTable("requests", {
  id: id(),
  kind: text().$type<"cycle" | "drain" | "rehearse">().notNull(),
  project: text(),
  /** A request ends with the process that made it. */
  pid: integer().notNull(),
  askedAt: integer().notNull(),
  finishedAt: integer(),
  error: text(),
});

/** What the owner has done on a screen. It can be undone until the dispatcher carries it out, once it is due. */
export const pendingActions = sqliteTable(
  "pending_actions",
  {
    id: id(),
    action: json<OwnerAction>().notNull(),
    subject: text().notNull(),
    orders: json<string[]>().notNull(),
    title: text().notNull(),
    setsOff: text().notNull(),
    /** What the owner was shown. It is refused if it would do more when it is due. */
    covers: json<string[]>().notNull(),
    /** The paired device that asked for it. */
    device: integer(),
    dueAt: integer().notNull(),
    state: text().$type<ActionState>().notNull(),
    result: json<ActionResult>(),
    endedAt: integer(),
  },
  (table) => [uniqueIndex("pending_actions_subject").on(table.subject).where(sql`${table.state} = 'pending'`)],
);

export const cycles = sqliteTable("cycles", { at: integer().primaryKey() });

export type DispatchRequest = typeof requests.$inferSelect;
export type PendingAction = typeof pendingActions.$inferSelect;

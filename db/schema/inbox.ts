import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { LedgerChange, NotedIssue } from "@/lib/types";
import { flag, id, json } from "./columns";

/** Mailbox files that have become orders. */
export const proposals = sqliteTable("proposals", {
  file: text().primaryKey(),
  orderId: text().notNull(),
  /** The owner has cleared it from the Inbox. */
  seen: flag(),
});

/** Mailbox files that could not become orders. */
export const rejects = sqliteTable("rejects", {
  /** Its name in mailbox/set-aside. */
  file: text().primaryKey(),
  reason: text().notNull(),
  at: integer().notNull(),
  /** The CLI has said so. */
  reported: flag(),
  dismissed: flag(),
});

/** Mail and issues that wait for the owner. Nothing that an agent can call reads this table. */
export const inboxNotes = sqliteTable(
  "mail_notes",
  {
    id: id(),
    /** A hash of the mail, which outlives its UID, or the issue's id on its forge. */
    key: text().notNull().unique(),
    sender: text().notNull(),
    subject: text().notNull(),
    text: text().notNull(),
    /** What the text leaves out, or how it was made. */
    remarks: json<string[]>().notNull(),
    receivedAt: integer().notNull(),
    closedAt: integer(),
    orderId: text(),
    issue: json<NotedIssue>(),
  },
  (table) => [index("mail_notes_closed").on(table.closedAt)],
);

/** Hand edits of the ledger, each kept in its git history. */
export const ledgerEdits = sqliteTable("ledger_edits", {
  id: id(),
  file: text().notNull(),
  project: text().notNull(),
  commit: text().notNull(),
  diff: text().notNull(),
  changes: json<LedgerChange[]>().notNull(),
  /** Why it cannot be applied. */
  problem: text(),
  at: integer().notNull(),
  closed: text().$type<"applied" | "discarded">(),
});

export type InboxNote = typeof inboxNotes.$inferSelect;
export type LedgerEdit = typeof ledgerEdits.$inferSelect;

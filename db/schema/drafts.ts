import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { json } from "./columns";

/** What the owner has typed and not sent; see lib/drafts. */
export const drafts = sqliteTable("drafts", {
  key: text().primaryKey(),
  /** Null once it is sent or discarded. The row stays, so that every tab learns of that. */
  value: json<unknown>(),
  /** Counts the writes to the whole table. */
  version: integer().notNull().unique(),
  /** The save that came last, to tell a tab's own saves from another's. */
  savedBy: json<{ tab: string }>(),
  /** The latest edit that has arrived from each of the last tabs. A browser sends one again if it is not sure of that. */
  arrived: json<{ tab: string; count: number }[]>(),
  /** What was last sent, and at which version. A save from before that must not bring it back. */
  sent: json<{ value: unknown; version: number }>(),
  at: integer().notNull(),
});

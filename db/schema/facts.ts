import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import { json } from "./columns";

/** Small single values; see lib/store/facts.ts. */
export const facts = sqliteTable("facts", {
  key: text().primaryKey(),
  value: json<unknown>().notNull(),
});

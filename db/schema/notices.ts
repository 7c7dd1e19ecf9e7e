import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { json } from "./columns";

/** Which questions a channel has had, alone or counted in a burst. `unknown`: Chief died while sending. */
export const deliveries = sqliteTable(
  "deliveries",
  {
    questionId: integer().notNull(),
    channel: text().notNull(),
    state: text().$type<"sending" | "sent" | "unknown">().notNull(),
  },
  (table) => [primaryKey({ columns: [table.questionId, table.channel] })],
);

export const channelStates = sqliteTable("channel_states", {
  channel: text().primaryKey(),
  sentAt: integer(),
  /** Tries that failed since the last delivery. */
  failure: json<{ tries: number; at: number; problem: string }>(),
});

export type ChannelState = typeof channelStates.$inferSelect;

import { sql } from "drizzle-orm";
import { blob, index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type {
  Actor,
  Approval,
  Art,
  Fields,
  LastTurn,
  OrderDraft,
  Prio,
  ProjectScan,
  Reverts,
  Voided,
} from "@/lib/types";
import { flag, id, json } from "./columns";

export const projects = sqliteTable("projects", {
  name: text().primaryKey(),
  scan: json<ProjectScan>().notNull(),
  /** The tip of main when its finished orders were last found on it. */
  reconciledAt: text(),
  /** The same, but a landing does not clear it. */
  revertsReadUpTo: text(),
});

export const orders = sqliteTable(
  "orders",
  {
    seq: id(),
    id: text().notNull().unique(),
    project: text().notNull(),
    slug: text().notNull(),
    title: text().notNull(),
    body: text().notNull(),
    art: text().$type<Art>().notNull(),
    prio: text().$type<Prio>().notNull(),
    fields: json<Fields>().notNull(),
    notes: json<string[]>().notNull(),
    /** Where it came from, in words. */
    origin: text().notNull(),
    /** The draft as last imported, to tell the file's changes from the owner's. */
    imported: json<OrderDraft>(),
    reverts: json<Reverts>(),
    /** The owner's manual order within a prio. */
    position: integer(),
    held: flag(),
    heldUntil: integer(),
    approval: json<Approval>(),
    voided: text().$type<Voided>(),
    /** What has kept it from moving since when, and whether a `stalled` question has said so. */
    stuck: json<{ on: string; since: number; asked: boolean }>(),
    closed: text().$type<"done" | "dropped">(),
    closedAt: integer(),
    /** The owner's answer to a decision. */
    decided: text(),
    /** Its latest run. */
    runId: integer(),
    lastTurn: json<LastTurn>(),
    /** The owner has marked it to be refined overnight. */
    refine: flag(),
    /** When the owner last turned down the suggestion to drop it. */
    keptAt: integer(),
    createdAt: integer().notNull(),
    /** When the owner last changed it. */
    touchedAt: integer(),
  },
  (table) => [
    index("orders_closed").on(table.closed, table.art),
    index("orders_project").on(table.project),
    index("orders_reverts").on(table.seq).where(sql`${table.reverts} is not null`),
  ],
);

/** The files that orders name in their `attach` field. They are here, so that each backup has them. */
export const attachments = sqliteTable("attachments", {
  hash: text().primaryKey(),
  at: integer().notNull(),
  bytes: blob({ mode: "buffer" }).notNull(),
});

export const events = sqliteTable(
  "events",
  {
    id: id(),
    at: integer().notNull(),
    /** 0.1.0 wrote "owner" for the dashboard and the CLI alike, and "chief" for the dispatcher. */
    actor: text().$type<Actor | "owner" | "chief">().notNull(),
    type: text().notNull(),
    orderId: text(),
    /** Changes made in one batch share it, and are undone together. */
    batch: text(),
    data: json<Record<string, unknown>>().notNull(),
  },
  (table) => [
    index("events_order").on(table.orderId),
    index("events_batch").on(table.batch),
    index("events_type").on(table.type, table.at),
  ],
);

export type Order = typeof orders.$inferSelect;
export type HistoryEvent = typeof events.$inferSelect;

import { sql } from "drizzle-orm";
import { index, integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type {
  ApprovalScope,
  Baseline,
  BranchHead,
  Delivery,
  JournalEntry,
  PullRecord,
  RunStatus,
  ServiceDoubt,
  Wait,
} from "@/lib/types";
import { flag, flow, id, json } from "./columns";
import { orders } from "./orders";

export const runs = sqliteTable(
  "runs",
  {
    id: id(),
    orderId: text()
      .notNull()
      .references(() => orders.id),
    project: text().notNull(),
    mode: text().$type<"autonomous" | "dialog">().notNull(),
    flowName: text("flow").notNull(),
    /** The stages that it began with. An upgrade does not change them. */
    flow: flow("stages").notNull().default([]),
    covers: json<ApprovalScope>().notNull(),
    status: text().$type<RunStatus>().notNull(),
    /** This, `landed` and `delivery` are what the journal adds up to. They are kept for queries, and only lib/runs/journal.ts sets them. */
    stage: text().notNull(),
    waiting: json<Wait & { since: number }>(),
    branch: text(),
    worktree: text(),
    /** Set while the worktree exists and is ready for work. */
    baseline: json<Baseline>(),
    /** The files that a service may have written in place of the builder, by path. */
    serviceDoubts: json<Record<string, ServiceDoubt>>(),
    /** The commit of main that the branch sits on. */
    base: text(),
    head: json<BranchHead>(),
    /** The commit message that the owner gave at gate two. */
    message: text(),
    /** Set once a run that lands by pull request is about to push. */
    pull: json<PullRecord>(),
    /** The commit that brought the work onto main. */
    landed: text(),
    /** Its release is under way. Nothing stops the run until that is accepted or has failed. */
    releasing: flag(),
    delivery: text().$type<Delivery>(),
    /** The owner's commit since which Chief cannot find the landed work, until it is back or they say what that means. */
    goneSince: text(),
    /** Who took this one back: an order, once that is done, or "you in" a commit. */
    revertedBy: text(),
    handoff: text(),
    /** Its report waits on Today. */
    unread: flag(),
    startedAt: integer().notNull(),
    /** When it was last suspended or ended. */
    restedAt: integer(),
  },
  (table) => [
    index("runs_order").on(table.orderId),
    index("runs_status").on(table.status),
    index("runs_rested").on(table.restedAt),
    index("runs_project").on(table.project, table.restedAt),
    index("runs_worktree").on(table.worktree),
    index("runs_unread").on(table.id).where(sql`${table.unread}`),
  ],
);

export const journalEntries = sqliteTable(
  "steps",
  {
    id: id(),
    runId: integer()
      .notNull()
      .references(() => runs.id),
    /** Set on an entry of a release's journal, which is no part of the run's. */
    releaseId: integer(),
    stage: text().notNull(),
    outcome: json<JournalEntry["outcome"]>(),
    head: json<BranchHead>(),
    startedAt: integer().notNull(),
    endedAt: integer(),
    /** Time awake. */
    workedMs: integer().notNull().default(0),
  },
  (table) => [
    index("steps_run").on(table.runId),
    index("steps_release").on(table.releaseId),
    index("steps_started").on(table.startedAt),
  ],
);

/** Every agent call and command, recorded before it starts. */
export const jobs = sqliteTable(
  "jobs",
  {
    seq: id(),
    id: text().notNull().unique(),
    project: text().notNull(),
    orderId: text(),
    runId: integer(),
    stepId: integer(),
    /** An agent's role, or which command it was. */
    what: text().notNull(),
    agent: text(),
    /** Relative to the log folder. */
    log: text().notNull(),
    /** As the agent reported it; null is unknown, not zero. */
    costUsd: real(),
    /** What counts against the budgets: the cap until the cost is known. */
    chargedUsd: real().notNull().default(0),
    onSubscription: flag(),
    session: text(),
    ending: text(),
    startedAt: integer().notNull(),
    endedAt: integer(),
  },
  (table) => [
    index("jobs_run").on(table.runId),
    index("jobs_started").on(table.startedAt),
    index("jobs_ended").on(table.endedAt),
    index("jobs_project").on(table.project, table.endedAt),
    index("jobs_agent").on(table.agent, table.what),
  ],
);

export type Run = typeof runs.$inferSelect;
export type JournalRow = typeof journalEntries.$inferSelect;
export type JobRecord = typeof jobs.$inferSelect;

import { sql } from "drizzle-orm";
import {
  blob,
  customType,
  index,
  integer,
  primaryKey,
  real,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import type { ReviewFinding } from "@/lib/agents";
import type {
  ActionResult,
  ActionState,
  Actor,
  Answer,
  Approval,
  ApprovalScope,
  Art,
  Baseline,
  BranchHead,
  CommitRuling,
  Delivery,
  DeployKind,
  DeployPhase,
  Effect,
  Fields,
  Flow,
  JournalEntry,
  LastTurn,
  LedgerChange,
  NotedIssue,
  OrderDraft,
  OwnerAction,
  Prio,
  ProbeResult,
  Production,
  ProjectScan,
  PullRecord,
  QuestionKind,
  QuestionOption,
  Refinement,
  ReleaseStatus,
  Reverts,
  RunStatus,
  ServiceDoubt,
  Voided,
  Wait,
} from "@/lib/types";

// Times are epoch milliseconds.
const id = () => integer().primaryKey({ autoIncrement: true });
const json = <T>() => text({ mode: "json" }).$type<T>();
const flag = () => integer({ mode: "boolean" }).notNull().default(false);

const flows = new Map<string, Flow>();

/** Thousands of runs share a few flows, so each is parsed once. */
const flow = customType<{ data: Flow; driverData: string }>({
  dataType: () => "text",
  toDriver: (stages) => JSON.stringify(stages),
  fromDriver(text) {
    const stages: Flow = flows.get(text) ?? JSON.parse(text);
    flows.set(text, stages);
    return stages;
  },
});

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

/** One attempt to ship a project's main. It deploys at most once. */
export const releases = sqliteTable(
  "releases",
  {
    id: id(),
    project: text().notNull(),
    flow: flow("stages").notNull(),
    status: text().$type<ReleaseStatus>().notNull(),
    /** A copy from the journal, as a run's. */
    stage: text().notNull(),
    waiting: json<Wait & { since: number }>(),
    /** The commit that it ships, once it has looked. */
    head: json<BranchHead>(),
    /** The run of its newest order, under which its steps and jobs are recorded. */
    runId: integer().notNull(),
    /** It has begun to change production, and is seen through whatever the owner marks. */
    underWay: flag(),
    questionId: integer(),
    /** What it saw at its last look. Once that differs, a question from before the deploy may have settled itself. */
    situation: text(),
    /** Until then, production that breaks is a question. */
    watchUntil: integer(),
    startedAt: integer().notNull(),
    restedAt: integer(),
  },
  (table) => [index("releases_project").on(table.project), index("releases_status").on(table.status)],
);

/** The orders that a release ships. */
export const releaseRuns = sqliteTable(
  "release_runs",
  {
    releaseId: integer()
      .notNull()
      .references(() => releases.id),
    runId: integer()
      .notNull()
      .references(() => runs.id),
  },
  (table) => [primaryKey({ columns: [table.releaseId, table.runId] }), index("released_with").on(table.runId)],
);

export const production = sqliteTable("production", {
  project: text().primaryKey(),
  seen: json<Production>().notNull(),
});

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

export const questions = sqliteTable(
  "questions",
  {
    id: id(),
    kind: text().$type<QuestionKind>().notNull(),
    cause: text().notNull(),
    project: text(),
    question: text().notNull(),
    context: text().notNull(),
    detail: text(),
    recommendation: text(),
    options: json<QuestionOption[]>().notNull(),
    words: json<Effect>(),
    breaksProduction: flag(),
    stopsAgent: text(),
    refinement: json<Refinement>(),
    /** When the advisor was asked about this decision. */
    advisedAt: integer(),
    /** "Later": it sorts last until then. */
    laterUntil: integer(),
    askedAt: integer().notNull(),
    closedAt: integer(),
    /** Null on a closed question: its cause went away. */
    answer: json<Answer>(),
  },
  (table) => [
    uniqueIndex("questions_open_cause").on(table.cause).where(sql`${table.closedAt} is null`),
    index("questions_closed").on(table.closedAt),
  ],
);

export const questionOrders = sqliteTable(
  "question_orders",
  {
    questionId: integer()
      .notNull()
      .references(() => questions.id),
    orderId: text()
      .notNull()
      .references(() => orders.id),
  },
  (table) => [primaryKey({ columns: [table.questionId, table.orderId] }), index("asked_about").on(table.orderId)],
);

/** What Chief did to production, and what the owner said about it. */
export const deploys = sqliteTable(
  "deploys",
  {
    id: id(),
    project: text().notNull(),
    kind: text().$type<DeployKind>().notNull(),
    releaseId: integer(),
    runId: integer(),
    stepId: integer(),
    /** Null where the owner declared that nothing is live. */
    commit: text(),
    previous: text(),
    /** A probe named `previous` just before. */
    previousKnown: flag(),
    phase: text().$type<DeployPhase>().notNull(),
    /** The probes as they answered before the deploy. */
    before: json<ProbeResult[]>(),
    verified: flag(),
    output: text(),
    at: integer().notNull(),
  },
  (table) => [index("deploys_project").on(table.project), index("deploys_run").on(table.runId)],
);

export const commitRulings = sqliteTable(
  "commit_rulings",
  {
    project: text().notNull(),
    commit: text().notNull(),
    ruling: text().$type<CommitRuling>().notNull(),
    fixOrder: text(),
    /** What the release review objected to. */
    findings: json<ReviewFinding[]>(),
    at: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.commit] })],
);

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

/** Small single values; see lib/store/facts.ts. */
export const facts = sqliteTable("facts", {
  key: text().primaryKey(),
  value: json<unknown>().notNull(),
});

export type Order = typeof orders.$inferSelect;
export type Run = typeof runs.$inferSelect;
export type Release = typeof releases.$inferSelect;
export type JournalRow = typeof journalEntries.$inferSelect;
export type JobRecord = typeof jobs.$inferSelect;
export type Question = typeof questions.$inferSelect;
export type Deploy = typeof deploys.$inferSelect;
export type HistoryEvent = typeof events.$inferSelect;
export type DispatchRequest = typeof requests.$inferSelect;
export type PendingAction = typeof pendingActions.$inferSelect;
export type InboxNote = typeof inboxNotes.$inferSelect;
export type LedgerEdit = typeof ledgerEdits.$inferSelect;
export type ChannelState = typeof channelStates.$inferSelect;

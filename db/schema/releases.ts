import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ReviewFinding } from "@/lib/agents";
import type {
  BranchHead,
  CommitRuling,
  DeployKind,
  DeployPhase,
  ProbeResult,
  Production,
  ReleaseStatus,
  Wait,
} from "@/lib/types";
import { flag, flow, id, json } from "./columns";
import { runs } from "./runs";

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

export type Release = typeof releases.$inferSelect;
export type Deploy = typeof deploys.$inferSelect;

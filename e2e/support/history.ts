import { join } from "node:path";
import Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { jobs, journalEntries, orders, runs } from "@/db";
import { FLOWS } from "@/lib/runner/flows";

const MINUTE = 60_000;
const STAGES = ["prepare", "build", "check", "review", "final-gate", "land", "release-review", "deploy", "accept"];

/** Writes finished runs straight into the database, as a long history would have left them. Each takes nine minutes. */
export function recordRuns(sqlite, given) {
  drizzle(sqlite).transaction((db) => {
    for (const { project = "shop", at, costs = [0.5, 0.25], ...state } of given) {
      const slug = `order-${sqlite.prepare("select coalesce(max(seq), 0) + 1 from orders").pluck().get()}`;
      const orderId = `${project}/${slug}`;
      const text = { title: `Do ${slug}`, body: "", art: "autonomous", prio: "medium", fields: {}, notes: [] };
      db.insert(orders)
        .values({ id: orderId, project, slug, ...text, origin: "test", closed: "done", createdAt: at })
        .run();
      const ended = { status: "done", stage: "accept", delivery: "merged", restedAt: at + STAGES.length * MINUTE };
      const run = {
        orderId,
        project,
        mode: "autonomous",
        flowName: "quick",
        flow: FLOWS.quick.stages,
        covers: {},
        startedAt: at,
        ...ended,
        ...state,
      };
      const runId = Number(db.insert(runs).values(run).run().lastInsertRowid);
      const step = (stage, n) => ({
        runId,
        stage,
        outcome: { kind: "pass" },
        startedAt: at + n * MINUTE,
        endedAt: at + (n + 1) * MINUTE,
      });
      db.insert(journalEntries).values(STAGES.map(step)).run();
      const call = { project, runId, what: "builder", agent: "claude", log: "none", startedAt: at, endedAt: at };
      db.insert(jobs)
        .values(costs.map((costUsd, n) => ({ ...call, id: `${runId}-${n}`, costUsd })))
        .run();
    }
  });
}

/** Makes all that has run so far `ms` older, for a server that has only the real clock. */
export function moveIntoThePast(world, ms) {
  const sqlite = new Database(join(world.home, "state/chief.db"));
  // The events are append-only.
  const triggers = sqlite.prepare("select name, sql from sqlite_master where type = 'trigger'").all();
  for (const { name } of triggers) sqlite.exec(`drop trigger ${name}`);
  const times = {
    events: ["at"],
    runs: ["startedAt", "restedAt"],
    steps: ["startedAt", "endedAt"],
    jobs: ["startedAt", "endedAt"],
  };
  for (const [table, columns] of Object.entries(times))
    sqlite.exec(`update ${table} set ${columns.map((name) => `${name} = ${name} - ${ms}`).join(", ")}`);
  for (const { sql } of triggers) sqlite.exec(sql);
  sqlite.close();
}

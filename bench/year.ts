import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { count, eq } from "drizzle-orm";
import { events, jobs, orders, type Run, runs, steps } from "@/db/schema";
import { type Chief, openChief } from "@/lib/chief";
import { repoOf } from "@/lib/demo/place";
import { PROJECTS } from "@/lib/demo/projects";
import { getOrder } from "@/lib/orders/find";
import { DAY } from "@/lib/text/duration";
import type { Site } from "./site";

export const COPIES = 10;
export const RUNS = 25_000;

const nameOf = (project: string, copy: number) => (copy ? `${project}-${copy}` : project);

/** Grows a demo to a year's history over 100 projects, by copying its repos and all the rows of its finished runs. */
export function addYear({ dir, env }: Site): void {
  for (const { name } of PROJECTS) {
    for (let copy = 1; copy < COPIES; copy++) {
      const repo = repoOf(dir, nameOf(name, copy));
      cpSync(repoOf(dir, name), repo, { recursive: true });
      rmSync(join(repo, ".git/worktrees"), { recursive: true, force: true });
    }
  }
  const chief = openChief(env);
  chief.write(() => {
    const done = chief.db.select().from(runs).where(eq(runs.status, "done")).all();
    const copiers = done.map((run) => copierOf(chief, run));
    const wanted = RUNS - (chief.db.select({ runs: count() }).from(runs).get()?.runs ?? 0);
    for (let n = 0; n < wanted; n++) {
      const daysAgo = Math.floor((365 * (wanted - 1 - n)) / wanted);
      copiers[n % copiers.length]?.(n, Math.floor(n / copiers.length) % COPIES, daysAgo);
    }
  });
  chief.sqlite.close();
}

function copierOf(chief: Chief, run: Run) {
  const { db } = chief;
  const order = getOrder(chief, run.orderId);
  const itsSteps = db.select().from(steps).where(eq(steps.runId, run.id)).all();
  const itsJobs = db.select().from(jobs).where(eq(jobs.runId, run.id)).all();
  const itsEvents = db.select().from(events).where(eq(events.orderId, order.id)).all();
  const age = Math.floor((chief.now() - (run.restedAt ?? 0)) / DAY);

  return (n: number, copy: number, daysAgo: number) => {
    const moved = (time: number | null) => (time ?? 0) + (age - daysAgo) * DAY;
    const span = (row: { startedAt: number; endedAt: number | null }) => ({
      startedAt: moved(row.startedAt),
      endedAt: moved(row.endedAt),
    });
    const project = nameOf(run.project, copy);
    const slug = `${order.slug}-${n}`;
    const orderId = `${project}/${slug}`;
    const times = {
      createdAt: moved(order.createdAt),
      touchedAt: moved(order.touchedAt),
      closedAt: moved(order.closedAt),
    };
    db.insert(orders)
      .values({ ...order, ...times, seq: undefined, id: orderId, project, slug })
      .run();
    const rested = { startedAt: moved(run.startedAt), restedAt: moved(run.restedAt) };
    const runId = Number(
      db
        .insert(runs)
        .values({ ...run, ...rested, id: undefined, orderId, project })
        .run().lastInsertRowid,
    );
    db.update(orders).set({ runId }).where(eq(orders.id, orderId)).run();
    db.insert(steps)
      .values(itsSteps.map((step) => ({ ...step, ...span(step), id: undefined, runId })))
      .run();
    const owner = { seq: undefined, stepId: null, project, orderId, runId };
    db.insert(jobs)
      .values(itsJobs.map((job) => ({ ...job, ...span(job), ...owner, id: `${job.id}-${n}` })))
      .run();
    db.insert(events)
      .values(itsEvents.map((event) => ({ ...event, id: undefined, orderId, at: moved(event.at) })))
      .run();
  };
}

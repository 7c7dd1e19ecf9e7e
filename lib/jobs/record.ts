import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { and, eq, isNull } from "drizzle-orm";
import { type JobRecord, jobs } from "@/db";
import { removeTree } from "@/lib/home";
import { foldersOf, makeFolders } from "@/lib/sandbox";
import type { Chief } from "@/lib/store";
import type { ProjectContext } from "./project-context";

export interface OpenJob {
  id: string;
  logFile: string;
  scratch: string;
}

/** Records a job before it starts, so that its processes and its cap outlive a crash of Chief. */
export function openJob(ctx: ProjectContext, job: Pick<JobRecord, "what"> & Partial<JobRecord>): OpenJob {
  const { chief, jobScope, project } = ctx;
  const id = randomBytes(6).toString("hex");
  const log = join(jobScope.runId === undefined ? "other" : `run-${jobScope.runId}`, `${job.what}-${id}.log`);
  const opened = { id, logFile: join(chief.home.logs, log), scratch: foldersOf(id).scratch };
  mkdirSync(dirname(opened.logFile), { recursive: true });
  chief.db
    .insert(jobs)
    .values({ ...job, ...jobScope, id, project, log, startedAt: chief.now() })
    .run();
  if (job.agent) makeFolders(id);
  return opened;
}

export async function closeJob(chief: Chief, id: string, result: Partial<JobRecord>): Promise<void> {
  chief.db
    .update(jobs)
    .set({ ...result, endedAt: chief.now() })
    .where(eq(jobs.id, id))
    .run();
  // Scratch holds nobody's work, and what a job made undeletable must not fail its stage.
  await Promise.allSettled([foldersOf(id).root, join(chief.home.scratch, id)].map(removeTree));
}

export async function forgetJob(chief: Chief, { id, logFile }: OpenJob): Promise<void> {
  chief.db.delete(jobs).where(eq(jobs.id, id)).run();
  await removeTree(logFile);
}

/** Ends the processes of every job that a dead dispatcher left open. Their caps stay charged. */
export async function endOrphans(chief: Chief, runId?: number): Promise<void> {
  const orphaned = and(isNull(jobs.endedAt), runId === undefined ? undefined : eq(jobs.runId, runId));
  const open = chief.db.select().from(jobs).where(orphaned).all();
  await Promise.all(
    open.map(async (job) => {
      await chief.executor.cancel(job.id);
      await closeJob(chief, job.id, { ending: "interrupted" });
    }),
  );
}

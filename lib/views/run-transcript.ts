import { statSync } from "node:fs";
import { join } from "node:path";
import { and, eq } from "drizzle-orm";
import { jobs } from "@/db";
import { readTranscript } from "@/lib/agents";
import { ChiefError } from "@/lib/errors";
import type { Chief } from "@/lib/store";

/** The next part of what one call or command of a run wrote. */
export async function readRunTranscript(chief: Chief, runId: number, jobId: string, offset: number) {
  // Read before the log, so that "ended" is never said of a page that lacks the last lines.
  const job = chief.db
    .select()
    .from(jobs)
    .where(and(eq(jobs.runId, runId), eq(jobs.id, jobId)))
    .get();
  if (!job) throw new ChiefError("not-found", `Run ${runId} made no such call.`);
  const file = join(/* turbopackIgnore: true */ chief.home.logs, job.log);
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  const page = await readTranscript(file, offset);
  return {
    ...page,
    ended: job.endedAt !== null,
    /** There is more to read at once. */
    more: page.offset > offset && page.offset < (size ?? 0),
    /** Old logs are cleared away. */
    gone: size === undefined && job.endedAt !== null,
  };
}

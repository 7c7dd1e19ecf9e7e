import { desc, eq } from "drizzle-orm";
import { type Run, steps } from "@/db";
import type { Chief } from "@/lib/store";

/** How a run or a stage looks. Pass, objection and crash never share one. */
export type Tone = "pass" | "objection" | "crash" | "question" | "working" | "waiting" | "stopped" | "skipped";

export const needsOwner = (tone: Tone) => tone === "objection" || tone === "crash" || tone === "question";

export function toneOfRun(chief: Chief, { id, status }: Pick<Run, "id" | "status">): Tone {
  switch (status) {
    case "done":
      return "pass";
    case "working":
      return "working";
    case "ready":
    case "waiting":
    case "with-owner":
      return "waiting";
    case "stopped":
    case "replaced":
      return "stopped";
    case "asking": {
      const last = chief.db.select().from(steps).where(eq(steps.runId, id)).orderBy(desc(steps.id)).limit(1).get();
      if (last?.outcome?.kind === "crash") return "crash";
      return last?.outcome?.kind === "fail" || last?.stage === "rollback" ? "objection" : "question";
    }
  }
}

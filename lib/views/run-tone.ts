import type { Run } from "@/db";
import { currentStage, getRun, journalOf, lastEntry } from "@/lib/runs";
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
      const last = lastEntry(journalOf(chief, id))?.outcome;
      if (last?.kind === "crash") return "crash";
      return last?.kind === "fail" || currentStage(getRun(chief, id)).kind === "rollback" ? "objection" : "question";
    }
  }
}

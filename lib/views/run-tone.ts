import type { Run } from "@/db";
import { openReleases } from "@/lib/release";
import { awaitsRelease, currentStage, entriesOf, getRun, lastEntry } from "@/lib/runs";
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
      const run = getRun(chief, id);
      const subject = (awaitsRelease(run) && openReleases(chief, run.project)[0]) || run;
      const last = lastEntry(entriesOf(chief, subject))?.outcome;
      if (last?.kind === "crash") return "crash";
      return last?.kind === "fail" || currentStage(subject).kind === "rollback" ? "objection" : "question";
    }
  }
}

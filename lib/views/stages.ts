import type { RunEvidence } from "@/lib/runs";
import { formatTime } from "@/lib/text";
import { toneOfResult } from "./run-flow";

/** An entry of a journal as a page shows it. Its time is a full date only if it is not on the day of `startedAt`. */
export function viewStage(stage: RunEvidence["stages"][number], startedAt: number, now: number) {
  return {
    ...stage,
    tone: toneOfResult(stage.result, stage),
    time: formatTime(stage.at, startedAt),
    probes: stage.probes?.map((probe) => ({ ...probe, time: formatTime(probe.at, now) })),
  };
}

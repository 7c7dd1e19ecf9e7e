import type { Step } from "@/db/schema";
import type { Stage } from "./stage";

/** When a stage first had to wait, since the owner last ruled. A rebase in between does not start the wait anew. */
export function waitingSince(journal: Step[], stage: Stage): number | undefined {
  const sinceRuling = journal.slice(journal.findLastIndex((entry) => entry.outcome?.kind === "ruling") + 1);
  const relevant = stage === "land" ? sinceRuling : sinceRuling.slice(-1);
  return relevant.find((entry) => entry.stage === stage && entry.outcome?.kind === "wait")?.startedAt;
}

import type { Run, Step } from "@/db/schema";
import { inWindow, lastNight, type Window } from "@/lib/config/window";
import type { Stage } from "./stage";

/** When a stage first had to wait, since the owner last ruled. A rebase in between does not start the wait anew. */
export function waitingSince(journal: Step[], stage: Stage): number | undefined {
  const sinceRuling = journal.slice(journal.findLastIndex((entry) => entry.outcome?.kind === "ruling") + 1);
  const relevant = stage === "land" ? sinceRuling : sinceRuling.slice(-1);
  return relevant.find((entry) => entry.stage === stage && entry.outcome?.kind === "wait")?.startedAt;
}

/** What the owner set going by day does not wait for the night, and a blocked landing gets a last try in the morning. */
export function retriesByDay({ mode, waiting }: Run, window: Window, now: number): boolean {
  if (!waiting) return false;
  if (mode === "dialog" || !inWindow(window, waiting.since)) return true;
  return (waiting.on === "owner-copy" || waiting.on === "settle") && waiting.since < lastNight(window, now).end;
}

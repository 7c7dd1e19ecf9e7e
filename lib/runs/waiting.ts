import type { JournalRow, Run } from "@/db";
import { type DispatchWindow, inWindow, lastNight } from "@/lib/config";
import type { Outage } from "@/lib/store";
import { MINUTE } from "@/lib/text";
import type { Stage, Wait } from "@/lib/types";
import { lastEntry } from "./journal";

/** After this long, one more order may find out whether an outage is really everyone's. */
export const OUTAGE_PROBE_AFTER = 15 * MINUTE;

export function waitForOutage({ key, reason }: Outage): Wait {
  return { kind: "wait", on: "outage", outage: key, reason };
}

/** Whether other work has got through, and so ended the outage, while this run has failed on for a long time. */
export function failsAlone({ waiting }: Run, { key, tries }: Outage, now: number): boolean {
  return waiting?.outage === key && tries === 1 && now - waiting.since >= OUTAGE_PROBE_AFTER;
}

/** When a stage first had to wait, since the owner last ruled. A rebase in between does not start the wait anew. */
export function waitingSince(journal: JournalRow[], stage: Stage): number | undefined {
  const sinceRuling = journal.slice(journal.findLastIndex((entry) => entry.outcome?.kind === "ruling") + 1);
  const relevant = stage.kind === "land" ? sinceRuling : [lastEntry(sinceRuling)];
  return relevant.find((entry) => entry?.stage === stage.name && entry.outcome?.kind === "wait")?.startedAt;
}

/** Such a run is held by an obstacle for as long as the cause lasts. Then it goes on, with no cycle and whatever the hour. */
export function resumesWhenCauseEnds({ waiting }: Run): boolean {
  return waiting?.on === "outage" || waiting?.on === "main";
}

/** What the owner set going by day does not wait for the night, and a blocked landing gets a last try in the morning. */
export function retriesByDay({ mode, waiting }: Run, window: DispatchWindow, now: number): boolean {
  if (!waiting) return false;
  if (mode === "dialog" || !inWindow(window, waiting.since)) return true;
  return (waiting.on === "owner-copy" || waiting.on === "settle") && waiting.since < lastNight(window, now).end;
}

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
export function failsAlone({ waiting }: Pick<Run, "waiting">, { key, tries }: Outage, now: number): boolean {
  return waiting?.outage === key && tries === 1 && now - waiting.since >= OUTAGE_PROBE_AFTER;
}

export const FOR_RELEASE: Wait = { kind: "wait", on: "release", reason: "it ships with its project's release" };

export function forLaterRelease({ orderId }: Run): Wait {
  return {
    kind: "wait",
    on: "later-release",
    reason: `you left it for the next release. “Release now” on its run's page starts one, as does \`chief run ${orderId}\``,
  };
}

/** Such a run has done its own work. Its state is that of its project's release, whose question it shares. */
export function awaitsRelease({ status, waiting }: Pick<Run, "status" | "waiting">): boolean {
  return (status === "waiting" || status === "asking") && waiting?.on === "release";
}

/** When a stage first had to wait, since the owner last ruled. A rebase in between does not start the wait anew. */
export function waitingSince(journal: JournalRow[], stage: Stage): number | undefined {
  const sinceRuling = journal.slice(journal.findLastIndex((entry) => entry.outcome?.kind === "ruling") + 1);
  const relevant = stage.kind === "land" ? sinceRuling : [lastEntry(sinceRuling)];
  return relevant.find((entry) => entry?.stage === stage.name && entry.outcome?.kind === "wait")?.startedAt;
}

/** Such a run is held by an obstacle for as long as the cause lasts. Then it goes on, with no cycle and whatever the hour. */
export function resumesWhenCauseEnds({ waiting }: Pick<Run, "waiting">): boolean {
  return waiting?.on === "outage" || waiting?.on === "main";
}

/** What the owner set going by day does not wait for the night, nor does a host's build or a pull request, and a blocked landing gets a last try in the morning. */
export function retriesByDay({ mode, waiting }: Run, window: DispatchWindow, now: number): boolean {
  if (!waiting) return false;
  if (mode === "dialog" || waiting.on === "host" || waiting.on === "pull-request" || !inWindow(window, waiting.since))
    return true;
  return (waiting.on === "owner-copy" || waiting.on === "settle") && waiting.since < lastNight(window, now).end;
}

/** It has conflicted with an order that worked beside it, and is not to do so again. */
export function worksAlone(journal: JournalRow[]): boolean {
  return journal.some(({ outcome }) => outcome?.kind === "again" && outcome.alone);
}

import type { JournalRow, Run } from "@/db";
import { latestRelease, openReleases } from "@/lib/release";
import { awaitsRelease, entriesOf, getRun, journalAt, journalOf, lastEntry, type RunAt, stageIn } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import type { Flow, RunStatus } from "@/lib/types";

/** How a run or a stage looks. Pass, objection and crash never share one. */
export type Tone = "pass" | "objection" | "crash" | "question" | "working" | "waiting" | "stopped" | "skipped";

export const needsOwner = (tone: Tone) => tone === "objection" || tone === "crash" || tone === "question";

const TONES: Record<Exclude<RunStatus, "asking">, Tone> = {
  done: "pass",
  working: "working",
  ready: "waiting",
  waiting: "waiting",
  "with-owner": "waiting",
  stopped: "stopped",
  replaced: "stopped",
};

export function toneOfRun(chief: Chief, { id, status }: Pick<Run, "id" | "status">): Tone {
  if (status !== "asking") return TONES[status];
  const run = getRun(chief, id);
  const subject = (awaitsRelease(run) && openReleases(chief, run.project)[0]) || run;
  return toneOfQuestion(subject.flow, lastEntry(entriesOf(chief, subject)));
}

/** How a run looked at a moment that has passed. Nothing in a record is still at work. */
export function toneAt(chief: Chief, run: RunAt, at: number): Tone {
  if (run.status !== "asking") return run.status === "working" ? "waiting" : TONES[run.status];
  const lastOf = (journal: JournalRow[]) => journalAt(journal, at).last;
  const own = lastOf(journalOf(chief, run.id));
  const release = own?.outcome?.kind === "wait" && latestRelease(chief, run.project, at);
  return release ? toneOfQuestion(release.flow, lastOf(entriesOf(chief, release))) : toneOfQuestion(run.flow, own);
}

function toneOfQuestion(flow: Flow, last: JournalRow | undefined): Tone {
  if (last?.outcome?.kind === "crash") return "crash";
  return last?.outcome?.kind === "fail" || stageIn(flow, last?.stage ?? "").kind === "rollback"
    ? "objection"
    : "question";
}

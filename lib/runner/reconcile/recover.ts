import { isDiskFull } from "@/lib/errors";
import { endOrphans } from "@/lib/jobs";
import { currentStage, getRun, interruptEntry, journalOf, moveRun, stageIn } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { saveRun } from "../context";
import { handoffOf } from "../handoff";
import { openRun } from "../open-run";
import { commitWork, discardEdits } from "../worktree/commit";
import { reconcileWorktree } from "./worktree";

/** Picks up a run that was at work when its dispatcher died: ends its processes, saves its edits, and makes it ready. */
export async function recoverRun(chief: Chief, runId: number): Promise<void> {
  await endOrphans(chief, runId);
  // With its repo gone or unreadable it still must not stay "working". Its worktree is kept, and the next try says why.
  await saveEdits(chief, runId).catch((error) => {
    if (isDiskFull(error)) throw error;
  });
  const run = getRun(chief, runId);
  chief.write(() => {
    interruptEntry(chief, run);
    moveRun(chief, "dispatcher", run, { from: ["working"], to: "ready", waiting: null });
  });
}

async function saveEdits(chief: Chief, runId: number): Promise<void> {
  const ctx = openRun(chief, runId);
  await reconcileWorktree(ctx);
  const open = journalOf(chief, runId).find((entry) => entry.outcome === null);
  const readsOnly = open && !stageIn(ctx.run.flow, open.stage).writes;
  // A swapped worktree is thrown away whole. It is read once more, as the owner may have been in it since.
  const baseline = ctx.run.baseline && { ...ctx.run.baseline, swapped: false };
  const readable = ctx.run.baseline?.swapped ? { ...ctx, run: { ...ctx.run, baseline } } : ctx;
  if (readsOnly) await discardEdits(readable, `refs/chief/leftovers/run-${runId}-${open.id}`);
  else await commitWork(ctx);
  saveRun(ctx, { handoff: await handoffOf(ctx, `Chief was stopped during ${currentStage(ctx.run).label}.`) });
}

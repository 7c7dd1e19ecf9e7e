import { and, eq, isNull } from "drizzle-orm";
import { steps } from "@/db";
import { isDiskFull } from "@/lib/errors";
import { endOrphans } from "@/lib/jobs";
import { localExecutor } from "@/lib/process";
import { getRun, journalOf, setStatus } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { STAGE_NAMES } from "@/lib/types";
import { saveRun } from "../context";
import { handoffOf } from "../handoff";
import { openRun } from "../open-run";
import { commitWork, discardEdits } from "../worktree/commit";
import { reconcileWorktree } from "./worktree";

/** Picks up a run that was at work when its dispatcher died: ends its processes, saves its edits, and makes it ready. */
export async function recoverRun(chief: Chief, runId: number): Promise<void> {
  await endOrphans(chief, localExecutor, runId);
  // With its repo gone or unreadable it still must not stay "working". Its worktree is kept, and the next try says why.
  await saveEdits(chief, runId).catch((error) => {
    if (isDiskFull(error)) throw error;
  });
  const run = getRun(chief, runId);
  chief.write(() => {
    chief.db
      .update(steps)
      .set({ outcome: { kind: "interrupted" }, head: run.head, endedAt: chief.now() })
      .where(and(eq(steps.runId, runId), isNull(steps.outcome)))
      .run();
    setStatus(chief, run, "ready", "chief", { waiting: null });
  });
}

async function saveEdits(chief: Chief, runId: number): Promise<void> {
  const ctx = openRun(chief, runId);
  await reconcileWorktree(ctx);
  const open = journalOf(chief, runId).find((entry) => entry.outcome === null);
  const readsOnly = open && open.stage !== "build" && open.stage !== "prepare";
  if (readsOnly) await discardEdits(ctx, `refs/chief/leftovers/run-${runId}-${open.id}`);
  else await commitWork(ctx);
  saveRun(ctx, { handoff: await handoffOf(ctx, `Chief was stopped during ${STAGE_NAMES[ctx.run.stage]}.`) });
}

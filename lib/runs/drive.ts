import type { Chief } from "@/lib/chief";
import { isPaused } from "@/lib/dispatch/pause";
import { ChiefError } from "@/lib/errors";
import { mayGoOn } from "@/lib/orders/approval";
import { limitsOf, type RunContext, saveRun } from "./context";
import { finish } from "./finish";
import { openRun } from "./open-run";
import { perform } from "./perform";
import { questionFor } from "./questions/stop";
import { reconcileBranch } from "./reconcile/branch";
import { rest } from "./rest";
import { standingOf } from "./standing";
import { getRun } from "./store";
import { commitEdits } from "./worktree/commit";

/** Takes a working run through its stages until it rests or is done. Returns false if it could only wait. */
export async function drive(chief: Chief, runId: number, signal: AbortSignal): Promise<boolean> {
  let ctx = openRun(chief, runId, signal);
  await reconcileBranch(ctx);
  // What is in a worktree that stayed open is somebody's work, and no check's leftovers.
  await commitEdits(ctx);
  if (ctx.run.baseline?.withOwner) saveRun(ctx, { baseline: { ...ctx.run.baseline, withOwner: false } });
  for (let moved = false; ; moved = true) {
    const fresh = reopen(ctx);
    ctx = fresh ?? { ...ctx, run: getRun(chief, runId) };
    const { run, order, config } = ctx;
    const limits = limitsOf(ctx.terms, config);
    const { journal, progress, next } = standingOf(chief, run, limits);

    if (next.do === "finish") {
      await finish(ctx, progress);
      return true;
    }
    if (next.do === "ask") {
      const crash = next.stop.why === "crash" ? next.stop.crash : undefined;
      await rest(ctx, {
        status: "asking",
        question: questionFor(run, next.stop, limits),
        crash,
        seenUpTo: journal.at(-1)?.id,
      });
      return true;
    }
    // A release that has begun is seen through to its acceptance or rollback, whatever the owner marks meanwhile.
    const wanted = run.releasing || (fresh && !isPaused(chief) && mayGoOn(order, run, config));
    if (!wanted || signal.aborted) {
      await rest(ctx, { status: "ready" });
      return moved;
    }
    const outcome = await perform({ ...ctx, step: next.step, journal, progress });
    if (outcome.kind === "wait") {
      await rest(ctx, { status: "waiting", wait: outcome });
      return moved;
    }
  }
}

/** The run as things are now, or null while the config or the project is broken. */
function reopen({ chief, run, signal }: RunContext): RunContext | null {
  try {
    return openRun(chief, run.id, signal);
  } catch (error) {
    if (error instanceof ChiefError) return null;
    throw error;
  }
}

import { ChiefError, isDiskFull, messageOf } from "@/lib/errors";
import { mayContinue } from "@/lib/orders";
import { maskSecrets } from "@/lib/process";
import { openQuestionFor, REDO } from "@/lib/questions";
import { productionCause } from "@/lib/release";
import { appendEntry, currentStage, getRun, limitsOf, onlyReads, runStateOf } from "@/lib/runs";
import { type Chief, isPaused } from "@/lib/store";
import { lacksPrerequisite } from "./consent";
import type { RunContext } from "./context";
import { executeStage } from "./execute-stage";
import { finishRun } from "./finish";
import { STAGES } from "./flows";
import { openRun } from "./open-run";
import { crashQuestion } from "./questions/crash";
import { refusedEditsQuestion } from "./questions/refused";
import { questionFor } from "./questions/stop";
import { reconcileBranch } from "./reconcile/branch";
import { notePrerequisitesGone } from "./reconcile/removed";
import { editsToAskAbout } from "./refused-edits";
import { check, passedInLine } from "./stages/check";
import { suspendRun } from "./suspend";
import { lineOf, noteStart } from "./together/line";
import { hasNothingToChange } from "./turns";
import { closeWorktree, commitWork } from "./worktree/commit";

/** Takes a working run through its stages until it is suspended or done. Returns false if it could only wait. */
export async function driveRun(chief: Chief, runId: number, signal: AbortSignal, catalog = STAGES): Promise<boolean> {
  const ctx = openRun(chief, runId, signal, catalog);
  noteStart(ctx);
  await resumeFromGit(ctx);
  return driveStages(ctx).finally(() => lineOf(ctx).leave(runId));
}

async function driveStages(given: RunContext): Promise<boolean> {
  const { chief, signal, catalog } = given;
  const runId = given.run.id;
  let ctx = given;
  let baseRead: string | null = null;
  for (let moved = false; ; moved = true) {
    const fresh = reopen(ctx);
    ctx = fresh ?? { ...ctx, run: getRun(chief, runId) };
    const { run, order, config } = ctx;
    const limits = limitsOf(ctx.terms, config);
    const { journal, progress, next } = runStateOf(chief, run, limits);
    const staysInLine =
      next.do === "stage" && (next.stage.kind === "land" || (next.stage.name === check.name && passedInLine(ctx)));
    if (!staysInLine) lineOf(ctx).leave(runId);

    if (next.do === "finish" || (next.do === "ask" && hasNothingToChange(run, next.stop, journal))) {
      await finishRun(ctx);
      return true;
    }
    if (next.do === "ask") {
      const crash = next.stop.why === "crash" ? next.stop.crash : undefined;
      // Work that is empty or keeps failing may only lack what its builder was refused.
      const refused =
        next.stop.why === "no-change" || next.stop.why === "rounds" ? editsToAskAbout({ run, journal }) : [];
      await suspendRun(ctx, {
        status: "asking",
        question: refused.length ? refusedEditsQuestion(run, refused) : questionFor(run, next.stop, limits, catalog),
        crash,
        seenUpTo: journal.at(-1)?.id,
      });
      return true;
    }
    if (run.base && run.base !== baseRead && !run.landed) await notePrerequisitesGone(ctx, run.base);
    baseRead = run.base;
    const projectHeld =
      !run.landed && !order.reverts && !onlyReads(run) && openQuestionFor(chief, productionCause(run.project));
    // An order that has gone live is finished, whatever the owner marked during its deploy.
    const wanted = run.releasing || (fresh && !isPaused(chief) && !projectHeld && mayContinue(order, run, config));
    if (!wanted || lacksPrerequisite(ctx) || signal.aborted) {
      await suspendRun(ctx, { status: "ready" });
      return moved;
    }
    const outcome = await executeStage({ ...ctx, stage: next.stage, journal, progress });
    if (outcome.kind === "again" && outcome.alone) {
      await suspendRun(ctx, { status: "ready" });
      return true;
    }
    if (outcome.kind === "wait") {
      await suspendRun(ctx, { status: "waiting", wait: outcome });
      return moved;
    }
  }
}

/** Updates the run from git. Edits in a worktree that stayed open are somebody's work, and are committed. */
async function resumeFromGit(ctx: RunContext): Promise<void> {
  try {
    await reconcileBranch(ctx);
    await commitWork(ctx);
    if (ctx.run.baseline?.withOwner) await closeWorktree(ctx);
  } catch (error) {
    if (isDiskFull(error)) throw error;
    const crash = {
      kind: "crash",
      cause: "git cannot read or save its worktree",
      detail: maskSecrets(messageOf(error), ctx.secrets),
    } as const;
    const question = {
      ...crashQuestion(ctx.run, currentStage(ctx.run), crash, ctx.catalog),
      cause: `take-up:${ctx.run.id}`,
    };
    const options = ctx.run.landed ? question.options : [...question.options, REDO];
    appendEntry(ctx.chief, ctx.run, { kind: "ask", question: { ...question, options } });
  }
}

/** The run as things are now, or null while the config or the project is broken. */
function reopen({ chief, run, signal, catalog }: RunContext): RunContext | null {
  try {
    return openRun(chief, run.id, signal, catalog);
  } catch (error) {
    if (error instanceof ChiefError) return null;
    throw error;
  }
}

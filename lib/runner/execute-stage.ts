import { lastNight } from "@/lib/config";
import { ChiefError, isDiskFull, messageOf } from "@/lib/errors";
import { ForgeError } from "@/lib/forge";
import { GitError } from "@/lib/git";
import { ServiceError, SetupError } from "@/lib/jobs";
import { maskSecrets, startStopwatch } from "@/lib/process";
import { updateRelease, waitForForgeOutage } from "@/lib/release";
import { beginEntry, endEntry, limitsOf, waitForOutage, waitingSince, worksAlone } from "@/lib/runs";
import { endOutage, OutageError, recordOutage } from "@/lib/store";
import { clip, tailOf, unreachableLine } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import { type StageContext, saveRun, subjectOf } from "./context";
import { landingBlockedQuestion } from "./questions/git";
import { rebaseOnto } from "./rebase";
import { baseTipOf } from "./sync-main";
import { commitWork } from "./worktree/commit";
import { BranchInUse } from "./worktree/open";

/** Runs one stage: records the intent, acts, and records the result. */
export async function executeStage(given: StageContext): Promise<Outcome> {
  const { chief, progress, stage } = given;
  const subject = subjectOf(given);
  // The other stages record their job or their deploy before they act, which takes this to the disk with it.
  const stepId = (stage.kind === "land" ? chief.write : chief.writeLightly)(() =>
    beginEntry(chief, subject, stage.name),
  );
  const timeLeft = stage.untimed
    ? Number.POSITIVE_INFINITY
    : limitsOf(given.terms, given.config).deadlineMs - progress.workedMs;
  let waitedMs = 0;
  const ctx = {
    ...given,
    onWait: (ms: number) => {
      waitedMs += ms;
    },
    jobScope: { ...given.jobScope, stepId },
    timeoutMs: Math.max(1, Math.min(given.timeoutMs, timeLeft)),
  };

  const stopwatch = startStopwatch();
  const raw = await runStage(ctx).catch((error) => outcomeOfError(ctx, error));
  const workedMs = Math.max(0, Math.ceil(stopwatch.elapsed() - waitedMs));
  stopwatch.stop();
  const outcome = askIfMorning(ctx, raw);

  chief.writeLightly(() => {
    endEntry(chief, subject, stepId, outcome, workedMs);
    const gotThrough = outcome.kind === "wait" ? outcome.on === "pull-request" : outcome.kind !== "interrupted";
    if (subject.waiting?.outage && gotThrough) {
      // The others are ended by the call or the fetch that gets through.
      if (/^(setup|push|check|probe|forge):/.test(subject.waiting.outage)) endOutage(chief, subject.waiting.outage);
      if (given.release) updateRelease(chief, given.release, { waiting: null });
      else saveRun(given, { waiting: null });
    }
  });
  return outcome;
}

async function runStage(ctx: StageContext): Promise<Outcome> {
  const definition = ctx.catalog.get(ctx.stage.name);
  if (!definition) throw new Error(`This version of Chief has no stage "${ctx.stage.name}".`);
  await catchUpBeforeWriting(ctx);
  const outcome = await definition.run(ctx);
  // The next stage that only reads would throw away what is not committed.
  if (ctx.stage.writes && !definition.commitsItself)
    await commitWork(ctx, outcome.kind === "pass" ? outcome.summary : undefined);
  return outcome;
}

/**
 * Main may be far ahead by the time that a design is approved, or that a conflicting order is built again. And the owner mends
 * a service's script on main. A conflict is left for landing to ask about.
 */
async function catchUpBeforeWriting(ctx: StageContext): Promise<void> {
  const { journal, stage, run } = ctx;
  const last = journal.findLast(({ outcome }) => outcome?.kind === "crash" || outcome?.kind === "pass")?.outcome;
  const beginsLate = !run.head?.patch && (stage.testsOnly || worksAlone(journal));
  if (!stage.writes || !(beginsLate || (last?.kind === "crash" && last.service))) return;
  const main = await baseTipOf(ctx);
  if (main && main !== ctx.run.base) await rebaseOnto(ctx, main);
}

function outcomeOfError(ctx: StageContext, error: unknown): Outcome {
  if (isDiskFull(error) || /No space left on device/.test(messageOf(error))) {
    return { kind: "crash", cause: "the disk is full", detail: "Free some space. What was saved before is intact." };
  }
  if (ctx.signal.aborted || (error instanceof ChiefError && error.code === "config")) return { kind: "interrupted" };
  const message = maskSecrets(messageOf(error), ctx.secrets);
  if (error instanceof ServiceError) return error.crash;
  if (error instanceof BranchInUse) return { kind: "wait", on: "owner-copy", reason: message };
  if (error instanceof ForgeError) return waitForForgeOutage(ctx, message, error.kind === "refused");
  // With production broken, and in a rehearsal, the owner hears at once.
  const mayWait = !ctx.progress.broken && !ctx.stage.dry;
  if (error instanceof OutageError)
    return error.instead && !mayWait
      ? outcomeOfError(ctx, error.instead)
      : waitForOutage(recordOutage(ctx.chief, error.outage));
  // Any git command in a checkout may have to fetch a submodule or an LFS file.
  if (error instanceof GitError && mayWait && unreachableLine(message)) {
    const reason = `${ctx.project}'s checkout cannot reach a server`;
    return waitForOutage(recordOutage(ctx.chief, { key: `setup:${ctx.project}`, reason, detail: tailOf(message) }));
  }
  if (error instanceof SetupError)
    return { kind: "crash", setup: true, cause: message, detail: tailOf(error.result?.output ?? "", 6000) };
  return { kind: "crash", cause: clip(message.split("\n")[0] ?? "", 200), detail: message };
}

function askIfMorning(ctx: StageContext, outcome: Outcome): Outcome {
  if (outcome.kind !== "wait" || outcome.on !== "owner-copy") return outcome;
  const since = waitingSince(ctx.journal, ctx.stage);
  const overdue = since !== undefined && since < lastNight(ctx.config.dispatch.window, ctx.chief.now()).end;
  return overdue ? { kind: "ask", question: landingBlockedQuestion(ctx, outcome.reason) } : outcome;
}

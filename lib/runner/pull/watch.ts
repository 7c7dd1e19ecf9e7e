import type { Run } from "@/db";
import { ChiefError } from "@/lib/errors";
import { type Forge, ForgeError, type Pull } from "@/lib/forge";
import { openQuestionsAbout } from "@/lib/questions";
import {
  currentStage,
  getRun,
  isOpen,
  journalOf,
  landingOf,
  type Progress,
  positionOf,
  readJournal,
  runsWithOpenPulls,
  unlessPastTurn,
} from "@/lib/runs";
import { type Chief, OutageError } from "@/lib/store";
import type { SeenPull } from "@/lib/types";
import type { RunContext } from "../context";
import { openRun } from "../open-run";
import { supersede } from "../reconcile/branch";
import { fetchRemoteMain } from "../sync-main";
import { whyNotOverLive } from "./before-deploy";
import { failsAlike, judgeChecks } from "./checks";
import { reopenIfMergedSince } from "./dropped";
import { mark } from "./marks";
import { landingOfPull } from "./merged";
import { BEFORE_MERGE, redCiCause } from "./questions";
import { PUBLISH, pullOf, savePull } from "./record";
import { forgeOf, seenOf, type Visit, visitPull } from "./visit";

/** A run that is at work, or that waits for its pull request, looks for itself. */
const looksItself = ({ status, waiting, landed }: Run) =>
  status === "working" ||
  status === "with-owner" ||
  (!landed && (status === "ready" || waiting?.on === "pull-request"));

/**
 * Follows the pull requests of a project's runs that ask or have stopped, and shows there what became of their orders. No run
 * of the project starts meanwhile. Returns whether one can go on.
 */
export async function watchPulls(chief: Chief, project: string, signal: AbortSignal): Promise<boolean> {
  let moved = false;
  for (const { id, status } of runsWithOpenPulls(chief).filter((run) => run.project === project && !looksItself(run))) {
    try {
      await watchPull(openRun(chief, id, signal));
    } catch (error) {
      // The next cycle looks again.
      if (
        !(signal.aborted || error instanceof ForgeError || error instanceof OutageError || error instanceof ChiefError)
      )
        throw error;
    }
    moved ||= status !== "ready" && getRun(chief, id).status === "ready";
  }
  return moved;
}

async function watchPull(ctx: RunContext): Promise<void> {
  const { chief, run, order } = ctx;
  const isOver = run.landed !== null || order.closed !== null || order.runId !== run.id || !unlessPastTurn(order, run);
  const forge = await forgeOf(ctx);
  if (!run.pull?.request) {
    // Chief may have been stopped before it heard that the pull request was open.
    const found = (await forge.pulls.from(run.pull?.branch ?? "")).find(({ state }) => state === "open");
    if (!found) return isOver ? savePull(ctx, { settled: true }) : undefined;
    savePull(ctx, { request: seenOf(ctx, { pull: found }) });
  }
  const pull = await forge.pulls.get(pullOf(run).request.number);
  if (pull.state === "merged") {
    const merged = !run.landed && order.runId === run.id ? await landingOfPull(ctx, pull) : null;
    const isNews = pullOf(run).request.state !== "merged" && !isOver;
    return chief.write(() => {
      savePull(ctx, { request: seenOf(ctx, { pull }), settled: isOver || merged !== null || undefined });
      if (merged) reopenIfMergedSince(ctx, pull);
      if (merged) supersede(ctx, merged, landingOf(run.flow)?.name);
      else if (isNews && getRun(chief, run.id).status === "asking") lookAgain(ctx);
    });
  }
  if (isOver || !isOpen(run)) return showStop(ctx, forge, pull, isOver);
  if (run.status === "asking") await takeQuestionBack(ctx, await visitPull(ctx, forge));
}

async function showStop(ctx: RunContext, forge: Forge, pull: Pull, isOver: boolean): Promise<void> {
  const { run, order } = ctx;
  const { marked, merging } = pullOf(run);
  savePull(ctx, { request: seenOf(ctx, { pull }) });
  if (pull.state === "open" && isOver) {
    const why = run.landed
      ? "Its work has reached main in another way."
      : order.closed
        ? `The order is ${order.closed}.`
        : unlessPastTurn(order, run)
          ? "The order is being built anew."
          : "This turn of the order was skipped.";
    await mark(ctx, forge, pull, "closed", why);
  } else if (pull.state === "open" && !marked) {
    // Nothing else takes it out of a merge queue.
    const how = merging?.removals === undefined ? "held" : "closed";
    await mark(ctx, forge, pull, how, "The order is on hold. Chief does not merge this until it is approved again.");
  }
  if (isOver) savePull(ctx, { settled: true });
}

/** The owner may answer a question on the forge: with a commit, a comment, a review, or by running a job again. */
async function takeQuestionBack(ctx: RunContext, visit: Visit): Promise<void> {
  const { chief, run } = ctx;
  const progress = readJournal(run.flow, journalOf(chief, run.id));
  const [before, now] = [pullOf(run).request, seenOf(ctx, visit)];
  const differs = (part: (seen: SeenPull) => unknown) => JSON.stringify(part(before)) !== JSON.stringify(part(now));
  const isAboutPull =
    positionOf(run.flow, run.stage) >= positionOf(run.flow, PUBLISH) && currentStage(run).kind !== "gate";
  const hasChanged =
    differs(({ state, head, base, comments }) => [
      state,
      head,
      base,
      comments.flatMap(({ id, byOwner, verdict }) => (byOwner && verdict !== "approves" ? id : [])),
    ]) ||
    (isAboutPull &&
      (differs(({ draft, standing, checks, comments }) => [
        ...[draft, standing === "blocked"],
        checks.map(({ name, state }) => [name, state]),
        comments.flatMap(({ id, verdict }) => (verdict ? id : [])),
      ]) ||
        (await hasCauseEnded(ctx, visit, progress))));
  chief.write(() => {
    savePull(ctx, { request: now });
    // The owner may have answered meanwhile.
    if (hasChanged && getRun(chief, run.id).status === "asking") lookAgain(ctx);
  });
}

function lookAgain(ctx: RunContext): void {
  const { back } = readJournal(ctx.run.flow, journalOf(ctx.chief, ctx.run.id));
  const again = back ? { from: PUBLISH } : { stale: [PUBLISH] };
  supersede(ctx, { kind: "again", summary: "Something has changed on the forge.", ...again });
}

async function hasCauseEnded(ctx: RunContext, visit: Visit, progress: Progress): Promise<boolean> {
  const causes = openQuestionsAbout(ctx.chief, ctx.run.orderId).map(({ cause }) => cause);
  if (causes.some((cause) => cause.startsWith(BEFORE_MERGE))) return (await whyNotOverLive(ctx, progress)) === null;
  if (!causes.includes(redCiCause(ctx.project))) return false;
  const { tip } = await fetchRemoteMain(ctx);
  return (await failsAlike(visit, tip, judgeChecks(visit.checks, progress).failed)) === "no";
}

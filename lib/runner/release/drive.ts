import type { Release } from "@/db";
import { ChiefError } from "@/lib/errors";
import { branchTip } from "@/lib/git";
import {
  askAboutRelease,
  attemptOf,
  endRelease,
  getRelease,
  leaveReleaseQuestion,
  letGoOfOrders,
  moveRelease,
  ordersOfRelease,
  ordersToRelease,
  setReleaseRuns,
  updateRelease,
  withdrawProductionQuestion,
} from "@/lib/release";
import { awaitsRelease, deferRun, entriesOf, limitsOf, runStateOf, waitingSince } from "@/lib/runs";
import { type Chief, isPaused } from "@/lib/store";
import type { QuestionDraft, Stage, Wait } from "@/lib/types";
import type { RunContext } from "../context";
import { executeStage } from "../execute-stage";
import { openRun } from "../open-run";
import { questionFor } from "../questions/stop";
import { claimRelease, lookAgainAt } from "./claim";
import { RELEASE_FLOW } from "./flow";
import { look, lookedAt } from "./stages/look";
import { rollback } from "./stages/rollback";

/** Takes a project's release through its stages, and first opens one if there is none. Returns false if it could only wait. */
export async function driveRelease(chief: Chief, project: string, signal: AbortSignal): Promise<boolean> {
  const claimed = chief.write(() => claimRelease(chief, project));
  if (!claimed) return false;
  for (let moved = false, first = true; ; first = false) {
    const release = getRelease(chief, claimed.id);
    const ctx = openRelease(chief, release, signal);
    if (!ctx) return suspend(chief, release, moved);
    const limits = limitsOf(ctx.terms, ctx.config);
    const { journal, progress, next } = runStateOf(chief, release, limits);
    const deployed = attemptOf(chief, release, "deploy") !== undefined;

    if (progress.passed.has(rollback.name)) return endRolledBack(chief, release);
    if (next.do === "finish") return endAccepted(ctx, release);
    if (!deployed && !release.underWay && ordersToRelease(chief, project).length === 0) {
      endRelease(chief, release, "stopped", "dispatcher");
      return true;
    }
    if (next.do === "ask") {
      const asRun = { ...ctx.run, flow: release.flow, stage: release.stage };
      return ask(chief, release, questionFor(asRun, next.stop, limits, RELEASE_FLOW.catalog), journal.at(-1)?.id);
    }
    if (signal.aborted || (isPaused(chief) && !release.underWay)) return suspend(chief, release, moved);

    const at = { ...ctx, stage: next.stage, journal, progress };
    // After a wait or a kill, what has landed meanwhile comes along.
    if (first && !deployed && !release.underWay && progress.passed.has(look.name)) {
      if ((await branchTip(ctx.repo, ctx.main)) !== lookedAt(at).tip) {
        lookAgainAt(chief, release, `${ctx.main} has moved since the look.`);
        continue;
      }
    }
    const outcome = await executeStage(at);
    if (outcome.kind === "wait") {
      return wait(chief, release, outcome, next.stage, moved);
    }
    moved ||= next.stage.name !== look.name;
  }
}

/** The release with its newest order and its project's settings as they are now. Null while the config is broken. */
function openRelease(chief: Chief, release: Release, signal: AbortSignal): RunContext | null {
  try {
    return { ...openRun(chief, release.runId, signal, RELEASE_FLOW.catalog), release };
  } catch (error) {
    if (error instanceof ChiefError && error.code === "config") return null;
    throw error;
  }
}

function suspend(chief: Chief, release: Release, moved: boolean): boolean {
  moveRelease(chief, "dispatcher", release, { from: ["working"], to: "ready", restedAt: chief.now() });
  return moved;
}

function ask(chief: Chief, release: Release, draft: QuestionDraft, seenUpTo: number | undefined): boolean {
  return chief.write(() => {
    // The owner may have answered the question that was still open.
    if (entriesOf(chief, release).at(-1)?.id !== seenUpTo) return suspend(chief, release, true);
    moveRelease(chief, "dispatcher", release, {
      from: ["working"],
      to: "asking",
      underWay: false,
      waiting: null,
      restedAt: chief.now(),
    });
    letGoOfOrders(chief, release);
    askAboutRelease(chief, release, draft);
    return true;
  });
}

function wait(chief: Chief, release: Release, outcome: Wait, stage: Stage, moved: boolean): boolean {
  chief.write(() => {
    const waiting = { ...outcome, since: waitingSince(entriesOf(chief, release), stage) ?? chief.now() };
    moveRelease(chief, "dispatcher", release, {
      from: ["working"],
      to: "waiting",
      underWay: false,
      waiting,
      restedAt: chief.now(),
    });
    letGoOfOrders(chief, release);
    leaveReleaseQuestion(chief, release);
    // They all wait with it. One that the look has left out would otherwise start it again at once.
    const waitingRuns = [...ordersOfRelease(chief, release), ...ordersToRelease(chief, release.project)];
    if (stage.name === look.name)
      setReleaseRuns(
        chief,
        release,
        waitingRuns.map(({ run }) => run.id),
      );
  });
  return moved;
}

function endAccepted({ chief, settings }: RunContext, release: Release): boolean {
  chief.write(() => {
    const deployed = attemptOf(chief, release, "deploy") !== undefined;
    updateRelease(chief, release, { watchUntil: deployed ? chief.now() + settings.watch : null });
    endRelease(chief, release, "done", "dispatcher");
    withdrawProductionQuestion(chief, release.project);
  });
  return true;
}

/** The owner has had it rolled back. Its orders stay on main, and want no new release of their own. */
function endRolledBack(chief: Chief, release: Release): boolean {
  chief.write(() => {
    for (const { run } of ordersOfRelease(chief, release))
      if (awaitsRelease(run)) deferRun(chief, run, "dispatcher", "deploy-failed");
    updateRelease(chief, release, { watchUntil: null });
    endRelease(chief, release, "failed", "dispatcher");
  });
  return true;
}

import type { Deploy } from "@/db";
import { verifyRepoIdentity } from "@/lib/changes";
import { settingsOf } from "@/lib/config";
import { commitsBetween, containsCommit, getBranch } from "@/lib/git";
import {
  forgetReplacements,
  landedOrders,
  latestDeploys,
  leaveReleaseQuestion,
  letGoOfOrders,
  lookAtProduction,
  ordersOfRelease,
  ordersToRelease,
  productionOf,
  recordDeploy,
  saveProduction,
  updateRelease,
} from "@/lib/release";
import { awaitsRelease, entriesOf, updateRun } from "@/lib/runs";
import { isPaused } from "@/lib/store";
import type { NoVerdict } from "@/lib/types";
import type { StageContext } from "../context";
import { projectSettingsHash } from "../red-main";
import { fetchUpstream, upstreamOf } from "../sync-main";
import { liveKey, releaseIn } from "./context";
import { judgeHeld, look, lookedAt } from "./stages/look";

/** Looks once more right before a push or a deploy. Returns an outcome if what was checked and read no longer fits. */
export async function whyNotNow(ctx: StageContext): Promise<NoVerdict | null> {
  const again = (summary: string): NoVerdict => ({ kind: "again", from: look.name, summary });
  const looked = lookedAt(ctx);
  const main = await getBranch(ctx.repo, ctx.main);
  if (await hasMainMoved(ctx, main.tip)) return again(`${main.name} has moved since the look.`);
  const upstream = upstreamOf(ctx, main);
  const theirs = upstream && (await fetchUpstream(ctx, upstream, ctx.signal));
  const pushed = ctx.progress.passed.get("push")?.how === "pass";
  if (theirs !== (pushed ? looked.commit : looked.theirs)) return again("The remote has moved since the look.");

  const seen = await lookAtProduction(ctx, (_, answered) => answered);
  // A host may deploy the push by itself.
  const isAsBefore = liveKey(seen) === looked.live || (pushed && seen.how === "known" && seen.commit === looked.commit);
  return isAsBefore ? null : again("Production has changed since the look.");
}

/** Orders that have landed since go out with the next release. Anything else on main may be meant to stop this one. */
export async function hasMainMoved(ctx: StageContext, tip: string): Promise<boolean> {
  const { chief, project, repo } = ctx;
  const looked = lookedAt(ctx);
  if (tip === looked.tip) return false;
  if (!(await containsCommit(repo, tip, looked.tip))) return true;
  const landed = landedOrders(chief, project).flatMap(({ order, run }) => (order.reverts ? [] : run.landed));
  return (await commitsBetween(repo, looked.tip, tip)).some((commit) => !landed.includes(commit));
}

/** Read in the transaction before an act that cannot be taken back: no hold, pause, answer or new setting has come in. */
export function whyNotAfterAll(ctx: StageContext): NoVerdict | null {
  const { chief, project, signal, jobScope } = ctx;
  const release = releaseIn(ctx);
  verifyRepoIdentity(chief, project);
  const aboard = ordersOfRelease(chief, release);
  const wanted = ordersToRelease(chief, project).some(({ run }) => aboard.some((each) => each.run.id === run.id));
  if (signal.aborted || isPaused(chief) || entriesOf(chief, release).at(-1)?.id !== jobScope.stepId)
    return { kind: "interrupted" };
  const settings = projectSettingsHash({ ...ctx, settings: settingsOf(chief.config(), project) });
  if (settings !== lookedAt(ctx).settings)
    return { kind: "again", from: look.name, summary: "The project's settings have changed." };
  return wanted && !judgeHeld(ctx, aboard)
    ? null
    : { kind: "again", from: look.name, summary: "One of its orders was stopped." };
}

/** From here on the release is seen through. Call it in the same transaction as `whyNotAfterAll`. */
export function setUnderWay(ctx: StageContext, underWay: boolean): void {
  const release = releaseIn(ctx);
  updateRelease(ctx.chief, release, { underWay });
  if (!underWay) {
    letGoOfOrders(ctx.chief, release);
    return;
  }
  leaveReleaseQuestion(ctx.chief, release);
  for (const { run } of ordersOfRelease(ctx.chief, release))
    if (awaitsRelease(run)) updateRun(ctx.chief, run.id, { releasing: true });
}

/** Records that this release changes production. */
export function beginDeploy(ctx: StageContext, phase: "running" | "ran", output?: string): Deploy {
  const { chief, project, run, jobScope } = ctx;
  const { commit, base, known, before } = lookedAt(ctx);
  return chief.write(() => {
    forgetReplacements(chief, project);
    const production = productionOf(chief, project);
    // A rollback of this deploy is not one of the owner's.
    if (production)
      saveProduction(chief, project, { ...production, had: !base || (known && !production.sound) ? [] : [base] });
    const ids = { releaseId: releaseIn(ctx).id, runId: run.id, stepId: jobScope.stepId };
    // Over a deploy that went wrong, the way back leads to what was live before that one.
    const last = latestDeploys(chief, project).find(({ kind }) => kind === "deploy");
    const overBroken = last !== undefined && last.commit === base && last.phase !== "accepted";
    const previous = overBroken ? last.previous : base === commit ? null : base;
    return recordDeploy(chief, {
      ...ids,
      project,
      kind: "deploy",
      commit,
      previous,
      previousKnown: known && !overBroken,
      before,
      phase,
      output,
    });
  });
}

import type { Deploy, Release } from "@/db";
import { getBranch } from "@/lib/git";
import { openProjectContext, type ProjectContext } from "@/lib/jobs";
import { openQuestionFor, rewordQuestion } from "@/lib/questions";
import {
  allPass,
  askAboutRelease,
  attemptOf,
  changedCause,
  changedQuestion,
  endRelease,
  getRelease,
  isOffline,
  lacksForge,
  lastDeployedRelease,
  lookAtProduction,
  moveDeploy,
  moveRelease,
  openReleases,
  productionCause,
  productionOf,
  productionQuestion,
  updateRelease,
  withdrawProductionQuestion,
  withProbeCheckout,
} from "@/lib/release";
import { appendEntry } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import type { ProbeResult, Sighting } from "@/lib/types";
import { fetchUpstream, upstreamOf } from "../sync-main";
import { lookAgainAt } from "./claim";
import { situationOf } from "./context";
import { watchOwnersPush } from "./owners-push";
import { recordSighting } from "./record";
import { acceptRelease, namesRelease } from "./stages/accept";

/** Each cycle looks at production again, so that every screen and every open question says what is live now. */
export async function watchProduction(chief: Chief, project: string, signal: AbortSignal): Promise<void> {
  if (openReleases(chief, project).some(({ underWay, status }) => underWay || status === "working")) return;
  try {
    await withProbeCheckout(openProjectContext(chief, project, signal), watch);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

const seemsWell = (probes: ProbeResult[]) => probes.every((probe) => probe.ok || lacksForge(probe));

async function watch(ctx: ProjectContext): Promise<void> {
  const { chief, project } = ctx;
  const release = lastDeployedRelease(chief, project);
  const deploy = release && attemptOf(chief, release, "deploy");
  const isAsked = [productionCause, changedCause].some((causeOf) => openQuestionFor(chief, causeOf(project)));
  const before = productionOf(chief, project);
  // A failed release that was left as it is may still arrive, and break what the rollback had mended.
  const wasLeftWell = release?.status === "failed" && before?.sound && openReleases(chief, project).length === 0;
  const until = wasLeftWell
    ? (release.restedAt ?? 0) + ctx.settings.watch
    : release?.status === "done"
      ? release.watchUntil
      : null;
  const isWatched = !isAsked && chief.now() <= (until ?? 0);
  // One bad answer wakes nobody.
  const seen = await lookAtProduction(ctx, ({ probes }) => !isWatched || seemsWell(probes));
  await recordSighting(ctx, seen);

  if (release && deploy && (isAsked || isWatched || release.status === "failed")) {
    const named = await namesRelease(ctx, seen, deploy.commit ?? "");
    const isWell =
      seen.sound &&
      (named || (seen.how !== "known" && deploy.phase === "accepted" && !attemptOf(chief, release, "rollback")));
    chief.write(() => {
      const fresh = getRelease(chief, release.id);
      if (fresh.status === "ready" || fresh.waiting?.on === "host") return;
      if (isWell) settle(ctx, fresh, deploy, seen);
      else report(ctx, fresh, deploy, seen, isWatched && !(wasLeftWell && allPass(seen.probes)));
    });
  }
  resumeAccepting(ctx);
  await watchOwnersPush(ctx);
  await resumeIfChanged(ctx);
}

/** Production has the release, and is well: its host was only slow, it has recovered, or the owner has deployed a fix. */
function settle({ chief, project, settings }: ProjectContext, release: Release, deploy: Deploy, seen: Sighting): void {
  const wentLiveLate = deploy.phase !== "accepted" && deploy.phase !== "failed" && seen.commit === deploy.commit;
  if (wentLiveLate) {
    moveDeploy(chief, deploy.id, { from: [deploy.phase], to: "accepted", verified: true });
    const summary = "It has gone live after all, and the probes pass.";
    appendEntry(
      chief,
      release,
      { kind: "pass", summary, commit: seen.commit ?? undefined, probes: seen.probes },
      acceptRelease.name,
    );
    updateRelease(chief, release, { watchUntil: chief.now() + settings.watch });
  }
  if (wentLiveLate || release.status === "asking")
    endRelease(chief, release, wentLiveLate ? "done" : "failed", "dispatcher");
  withdrawProductionQuestion(chief, project);
}

function report(ctx: ProjectContext, release: Release, deploy: Deploy, seen: Sighting, isWatched: boolean): void {
  const { chief, project } = ctx;
  const broken = openQuestionFor(chief, productionCause(project));
  const open = broken ?? openQuestionFor(chief, changedCause(project));
  const onlyChanged = open ? !broken : seen.how === "known" && allPass(seen.probes);
  if (open && onlyChanged && seen.how !== "known") return;
  const question = onlyChanged ? changedQuestion(ctx, deploy, seen) : productionQuestion(ctx, release, deploy, seen);
  if (open) rewordQuestion(chief, open, question);
  if (open || !isWatched || (!onlyChanged && seemsWell(seen.probes)) || seen.probes.some(isOffline)) return;
  appendEntry(chief, release, { kind: "ask", question, probes: seen.probes }, "watch");
  if (release.status === "failed" && deploy.phase !== "accepted")
    moveRelease(chief, "dispatcher", release, { from: ["failed"], to: "asking" });
  askAboutRelease(chief, release, question);
}

/** A release that waits for its host or its forge is seen through, by day too, and also once no order waits for it. */
function resumeAccepting({ chief, project }: ProjectContext): void {
  chief.write(() => {
    const [release] = openReleases(chief, project);
    if (release?.status !== "waiting" || !attemptOf(chief, release, "deploy")) return;
    const outage =
      release.waiting?.outage === `forge:${project}` && !productionOf(chief, project)?.probes.some(lacksForge);
    if (release.waiting?.on === "host" || outage)
      moveRelease(chief, "dispatcher", release, { from: ["waiting"], to: "ready", underWay: true });
  });
}

/** A question from before the deploy may have settled itself. The release finds out, and its question stays open meanwhile. */
async function resumeIfChanged(ctx: ProjectContext): Promise<void> {
  const { chief, project, repo } = ctx;
  const isStopped = ({ status, waiting }: Release) =>
    status === "asking" || (status === "waiting" && waiting?.on === "production");
  const [release] = openReleases(chief, project).filter(isStopped);
  if (!release || attemptOf(chief, release, "deploy")) return;
  if (release.status === "asking") {
    const main = await getBranch(repo, ctx.main);
    const upstream = upstreamOf(ctx, main);
    const theirs = upstream && (await fetchUpstream(ctx, upstream, ctx.signal).catch(() => undefined));
    if (theirs === undefined || situationOf(ctx, main.tip, theirs) === release.situation) return;
  }
  chief.write(() => {
    if (getRelease(chief, release.id).status !== release.status) return;
    if (release.status === "asking") lookAgainAt(chief, release, "Something has changed since it asked.");
    moveRelease(chief, "dispatcher", release, { from: [release.status], to: "ready" });
  });
}

import type { Run } from "@/db";
import { changeOrder, inBatch } from "@/lib/changes";
import { containsCommit, fetchedTip } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { getOrder, mayContinue } from "@/lib/orders";
import { openQuestionFor, openQuestions, raiseQuestion, wasAnswered, withdrawQuestion } from "@/lib/questions";
import {
  failedPushCause,
  failedPushQuestion,
  hasFailedBuild,
  isBuilding,
  isLiveIn,
  landedOrders,
  latestDeploys,
  openReleases,
  productionCause,
  productionOf,
  runProbes,
} from "@/lib/release";
import {
  acceptOf,
  appendEntry,
  forLaterRelease,
  getRun,
  isOpen,
  isStillLive,
  isTurn,
  moveRun,
  revertedByHand,
} from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { hasRevertOf } from "../removal";
import { runsIn } from "./record";

/**
 * The owner may push or merge what no release waits for: a held or dropped order, a revert, or work that they put back.
 * Where that is the deploy, they still hear of a build that fails, once for each commit.
 */
export async function watchOwnersPush(ctx: ProjectContext): Promise<void> {
  const { chief, project, settings } = ctx;
  const probes = settings.deploy === undefined ? settings.accept.filter(({ deployment }) => deployment) : [];
  const withdrawAllBut = (kept?: string) => {
    for (const { id, cause } of openQuestions(chief))
      if (cause.startsWith(failedPushCause(project, "")) && cause !== kept) withdrawQuestion(chief, id);
  };
  const push = probes.length > 0 ? await leftToTheHost(ctx) : null;
  if (!push) return withdrawAllBut();
  const cause = failedPushCause(project, push.commit);
  if (wasAnswered(chief, cause)) return;
  const builds = await runProbes(ctx, probes, push.commit);
  const failed = builds.find(hasFailedBuild);
  chief.write(() => {
    if (failed || builds.some(isBuilding))
      for (const { id } of push.brings) waitUntilLiveAgain(chief, getRun(chief, id));
    if (!failed) return;
    withdrawAllBut(cause);
    raiseQuestion(chief, failedPushQuestion(project, push, failed), []);
  });
}

/** The remote's main, and the runs that it would bring to production or take out. Null where a release reports on it. */
async function leftToTheHost({ chief, project, repo, main }: ProjectContext) {
  const production = productionOf(chief, project);
  const landed = landedOrders(chief, project);
  const due = landed.filter(({ run }) => !isLiveIn(production, run) && !run.goneSince);
  const gone = landed.flatMap(({ run }) => (isLiveIn(production, run) && run.goneSince ? run : []));
  const removed = [...revertedByHand(chief, project).filter(isStillLive), ...gone];
  const commit = due.length + removed.length > 0 && (await fetchedTip(repo, main));
  if (!commit || openReleases(chief, project).length > 0 || openQuestionFor(chief, productionCause(project)))
    return null;
  if (latestDeploys(chief, project).some((deploy) => deploy.commit === commit)) return null;

  const pushed = await runsIn(repo, commit, due);
  const brought = due.filter(({ run }) => pushed.has(run.id));
  const getsRelease = brought.some(
    ({ order, run }) => isOpen(run) && run.waiting?.on !== "later-release" && mayContinue(order, run, chief.config()),
  );
  const removes: Run[] = [];
  for (const run of removed)
    if (await (run.goneSince ? containsCommit(repo, commit, run.goneSince) : hasRevertOf(repo, commit, run)))
      removes.push(run);
  if (getsRelease || brought.length + removes.length === 0) return null;
  return { commit, brings: brought.map(({ run }) => run), removes };
}

/** Work that was put back is not done until the host has built it. The owner's push is the consent to see that through. */
function waitUntilLiveAgain(chief: Chief, run: Run): void {
  const order = getOrder(chief, run.orderId);
  const stage = acceptOf(run.flow)?.name;
  if (order.closed !== "done" || order.reverts || run.delivery !== "not-live" || isTurn(run)) return;
  const wait = { ...forLaterRelease(run), reason: "the host has not built the commit that has it again" };
  inBatch(chief, "dispatcher", (batch) => {
    appendEntry(
      chief,
      run,
      { kind: "again", from: stage, summary: "Its work waits for the host's build again." },
      stage,
    );
    appendEntry(chief, run, wait, stage);
    const waiting = { ...wait, since: chief.now() };
    moveRun(chief, "dispatcher", run, { from: ["done"], to: "waiting", waiting, mode: "dialog" });
    changeOrder(chief, batch, order, "not-live", { closed: null, closedAt: null });
  });
}

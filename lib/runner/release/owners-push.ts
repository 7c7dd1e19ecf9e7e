import { fetchedTip } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { mayContinue } from "@/lib/orders";
import { openQuestionFor, openQuestions, raiseQuestion, wasAnswered, withdrawQuestion } from "@/lib/questions";
import {
  failedPushCause,
  failedPushQuestion,
  hasFailedBuild,
  isLiveIn,
  landedOrders,
  latestDeploys,
  openReleases,
  productionCause,
  productionOf,
  runProbes,
} from "@/lib/release";
import { isOpen } from "@/lib/runs";
import { runsIn } from "./record";

/**
 * The owner may merge or push an order's work that no release waits for: one that is held, dropped, or put back after a
 * revert. Where that is the deploy, they still hear of a build that fails, once for each commit.
 */
export async function watchOwnersPush(ctx: ProjectContext): Promise<void> {
  const { chief, project, settings } = ctx;
  const probes = settings.deploy === undefined ? settings.accept.filter(({ deployment }) => deployment) : [];
  const withdrawAllBut = (kept?: string) => {
    for (const { id, cause } of openQuestions(chief))
      if (cause.startsWith(failedPushCause(project, "")) && cause !== kept) withdrawQuestion(chief, id);
  };
  const { commit, orders } = (probes.length > 0 && (await leftToTheHost(ctx))) || {};
  if (!commit || !orders?.length) return withdrawAllBut();
  const cause = failedPushCause(project, commit);
  if (wasAnswered(chief, cause)) return;
  const build = (await runProbes(ctx, probes, commit)).find(hasFailedBuild);
  if (!build) return;
  chief.write(() => {
    withdrawAllBut(cause);
    raiseQuestion(chief, failedPushQuestion(project, commit, orders, build), []);
  });
}

/** The remote's main, and the orders in it that are not live. Null where a release reports on that commit. */
async function leftToTheHost({ chief, project, repo, main }: ProjectContext) {
  const production = productionOf(chief, project);
  const waiting = landedOrders(chief, project).filter(({ run }) => !isLiveIn(production, run) && !run.goneSince);
  const commit = waiting.length > 0 && (await fetchedTip(repo, main));
  if (!commit || openReleases(chief, project).length > 0 || openQuestionFor(chief, productionCause(project)))
    return null;
  if (latestDeploys(chief, project).some((deploy) => deploy.commit === commit)) return null;
  const pushed = await runsIn(repo, commit, waiting);
  const there = waiting.filter(({ run }) => pushed.has(run.id));
  const getsRelease = there.some(
    ({ order, run }) => isOpen(run) && run.waiting?.on !== "later-release" && mayContinue(order, run, chief.config()),
  );
  return getsRelease ? null : { commit, orders: there.map(({ order }) => order.id) };
}

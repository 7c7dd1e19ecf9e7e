import { pushTarget } from "@/lib/git";
import {
  heldKey,
  heldOrdersQuestion,
  isLiveIn,
  judgeLive,
  landedOrders,
  lookAtProduction,
  openReleases,
  ownerStepsQuestion,
  productionOf,
  waitForForge,
} from "@/lib/release";
import { builderNotesOf, openStepsIn, type Progress } from "@/lib/runs";
import type { NoVerdict } from "@/lib/types";
import type { RunContext, StageContext } from "../context";
import { withheld } from "../release/context";
import { fetchRemoteMain } from "../sync-main";
import { beforeMerge, DEPLOY_ANYWAY, linkTo, mergeDeploysQuestion } from "./questions";

/** Where the merge is the deploy, what a release would ask before it ships has to be asked before the merge. */
export async function whyNotDeploy(ctx: StageContext): Promise<NoVerdict | null> {
  const { chief, run, progress } = ctx;
  if (!ctx.terms.deploy && !progress.allowed.has(DEPLOY_ANYWAY))
    return { kind: "ask", question: mergeDeploysQuestion(ctx) };
  const steps = openStepsIn(builderNotesOf(ctx.journal));
  if (steps.length) {
    const question = {
      ...beforeMerge(ownerStepsQuestion(ctx, [{ run, steps }], run.orderId)),
      cause: `pull-steps:${run.id}`,
      context: `The builder named this; read it before you act. Your host deploys the merge, so that waits.${linkTo(run)}`,
      recommendation: "Hold the order until you have done it. Approving it again brings this question back.",
    };
    return { kind: "ask", question };
  }
  const building = openReleases(chief, ctx.project).find(
    ({ status, waiting }) => status !== "asking" && (status !== "waiting" || waiting?.on === "host"),
  );
  // A host drops the build of a commit that a later one overtakes.
  if (building && !ctx.order.reverts)
    return { kind: "wait", on: "host", reason: `its merge would deploy, and release ${building.id} has not ended` };
  return whyNotOverLive(ctx, progress);
}

/** A hotfix or a rollback that the host's next deploy would undo. */
export async function whyNotOverLive(ctx: RunContext, { allowed }: Progress): Promise<NoVerdict | null> {
  const main = await fetchRemoteMain(ctx);
  const seen = await lookAtProduction(ctx, (_, answered) => answered);
  const judged =
    waitForForge(ctx, seen.probes) ??
    (await judgeLive(ctx, seen, {
      main,
      remote: pushTarget(main).remote,
      theirs: main.tip,
      before: main.tip,
      reverts: ctx.order.reverts !== null,
      had: productionOf(ctx.chief, ctx.project)?.had ?? [],
      allowed,
    }));
  if (!("kind" in judged)) return whyNotWithHeld(ctx, allowed);
  return judged.kind === "ask" ? { kind: "ask", question: beforeMerge(judged.question) } : judged;
}

/** A held order that is merged and not live goes out with the next merge. */
function whyNotWithHeld(ctx: RunContext, allowed: Set<string>): NoVerdict | null {
  const production = productionOf(ctx.chief, ctx.project);
  const notLive = landedOrders(ctx.chief, ctx.project).filter(({ run }) => !isLiveIn(production, run));
  const held = withheld(ctx, notLive).flatMap(({ order: { id }, why }) =>
    allowed.has(heldKey(id)) || ctx.order.reverts?.order === id ? [] : { id, why },
  );
  if (held.length === 0) return null;
  const question = beforeMerge(heldOrdersQuestion(ctx, held));
  const context = `Your host deploys all of ${ctx.main} with the merge of ${ctx.run.orderId}, so that waits.${linkTo(ctx.run)}`;
  const options = question.options.filter(({ key }) => key !== "revert");
  return { kind: "ask", question: { ...question, context, options } };
}

import { ForgeError, type MergeMethod, type MergeQueue } from "@/lib/forge";
import { git, splitOutput } from "@/lib/git";
import { mergeDeploys } from "@/lib/release";
import { HOUR } from "@/lib/text";
import type { NoVerdict, Outcome } from "@/lib/types";
import { mayStillProceed } from "../consent";
import { branchOf, type StageContext, type StageDefinition } from "../context";
import { partsOf, readCommit, withTrailer } from "../message";
import { whyNotDeploy } from "../pull/before-deploy";
import { catchUpWithMain } from "../pull/branch";
import { judgeChecks } from "../pull/checks";
import { messageOfChange } from "../pull/description";
import { followPull } from "../pull/follow";
import { commitsOfOthers } from "../pull/people";
import {
  blockedQuestion,
  draftQuestion,
  notMergedQuestion,
  othersCommitsQuestion,
  unchangedQuestion,
} from "../pull/questions";
import { pullOf, savePull, waitOrAsk } from "../pull/record";
import type { Visit } from "../pull/visit";
import { rewordCommit } from "../reword";
import { repeatStalePasses } from "../stale-passes";
import { joinLine } from "../together/stack";
import { ci } from "./ci";
import { finalGate } from "./final-gate";

/** GitHub lets a merge queue wait this long for its checks. */
const LONGEST_IN_QUEUE = 6 * HOUR;

export const mergePull: StageDefinition = {
  name: "merge",
  label: "merge",
  kind: "land",
  voidsLater: true,
  untimed: true,
  announce: () => ["merge"],
  run: mergeWhatPassed,
};

async function mergeWhatPassed(ctx: StageContext): Promise<Outcome> {
  // CI tests the merged tree, so nothing is checked while it waits.
  const inLine = joinLine(ctx);
  await inLine?.line.until(() => inLine.line.isFirst(inLine.place), ctx.signal);
  if (ctx.signal.aborted) return { kind: "interrupted" };
  const visit = await followPull(ctx);
  if ("kind" in visit) return visit;
  const queue = visit.rules.hasQueue ? visit.forge.pulls.queue : undefined;
  if (queue && pullOf(ctx.run).merging?.ticket !== undefined) return awaitQueue(ctx, visit, queue);
  const obstacle = await whyNotMerge(ctx, visit);
  if (obstacle) return obstacle;

  const { number } = visit.pull;
  const { commit } = branchOf(ctx.run).head;
  const request = await mergeRequestOf(ctx, visit);
  if (!request && !queue)
    return { kind: "ask", question: notMergedQuestion(ctx, "The repo allows no way of merging that Chief knows.") };
  const merging = { commit, removals: await queue?.timesRemoved(number) };
  if (!mayStillProceed(ctx)) return { kind: "interrupted" };
  savePull(ctx, { merging });
  try {
    if (queue) savePull(ctx, { merging: { ...merging, ticket: await queue.add(number, commit) } });
    else if (request) await visit.forge.pulls.merge(number, request);
  } catch (error) {
    // Without an answer it may be merged, which the next look tells.
    if (!(error instanceof ForgeError) || error.kind !== "refused") throw error;
    savePull(ctx, { merging: undefined });
    return afterRefusal(ctx, error);
  }
  const after = await followPull(ctx);
  if ("kind" in after) return after;
  return queue ? awaitQueue(ctx, after, queue) : waitForForge(ctx, `the forge is merging pull request #${number}`);
}

const waitForForge = (ctx: StageContext, reason: string, why = `For an hour, ${reason}.`) =>
  waitOrAsk(ctx, reason, notMergedQuestion(ctx, why));

async function whyNotMerge(ctx: StageContext, visit: Visit): Promise<NoVerdict | null> {
  const { forge, pull, rules, checks, comments } = visit;
  const { run, settings, progress } = ctx;
  if (pull.head !== branchOf(run).head.commit || !judgeChecks(checks, progress).isGreen)
    return { kind: "again", stale: [ci.name], summary: "The pull request's checks have changed since they passed." };
  if (run.message !== null && settings.commitCheck !== undefined && (await rewordCommit(ctx, run.message)))
    return { kind: "again", summary: "The branch has your message now, and is checked again." };
  // A merge queue tests the merged tree itself.
  const behind = (!rules.hasQueue || pull.standing === "conflict") && (await catchUpWithMain(ctx));
  if (behind) return behind;
  const stale = await repeatStalePasses(ctx);
  if (stale) return stale;
  if (pull.draft) return { kind: "ask", question: draftQuestion(ctx) };
  // "Do not merge this yet" leaves the builder nothing to change.
  const { commentedOn, passedOn } = pullOf(run);
  const leave = `comments:${passedOn.length}`;
  const isConfirmed = progress.passed.get(finalGate.name)?.how === "ruling" || progress.allowed.has(leave);
  if (commentedOn === branchOf(run).head.patch && !isConfirmed)
    return { kind: "ask", question: unchangedQuestion(ctx, leave) };
  // The order's approval does not cover them.
  const others = (await commitsOfOthers(ctx, forge)).filter(({ hash }) => !progress.allowed.has(hash));
  if (others.length) return { kind: "ask", question: othersCommitsQuestion(ctx, others) };

  // GitHub lets an admin's token merge past a classic protection, so Chief does not leave it to the forge to refuse.
  const verdicts = new Map(comments.flatMap(({ author, verdict }) => (verdict ? [[author, verdict]] : [])));
  const lacksReview = [...verdicts.values()].filter((verdict) => verdict === "approves").length < rules.approvals;
  if (lacksReview || (pull.standing === "blocked" && !rules.hasQueue))
    return {
      kind: "ask",
      question: blockedQuestion(
        ctx,
        lacksReview,
        [...verdicts].flatMap(([who, verdict]) => (verdict === "objects" ? who : [])),
      ),
    };
  if (pull.standing === "conflict" || (pull.standing === "unknown" && !rules.hasQueue))
    return waitForForge(ctx, `the forge has not said that pull request #${pull.number} can be merged`);
  return mergeDeploys(settings) ? whyNotDeploy(ctx) : null;
}

/** Main gets one commit for the order where the repo allows that, and someone else's commits as they are. */
async function mergeRequestOf(ctx: StageContext, { pull, rules }: Visit) {
  const { repo, run } = ctx;
  const { base, head } = branchOf(run);
  const own = await messageOfChange(ctx);
  const subject = run.message === null ? pull.title : own.subject;
  const commits = await Promise.all(
    splitOutput(await git(repo, ["rev-list", head.commit, `^${base}`]), "\n").map((each) =>
      readCommit(repo, each, run),
    ),
  );
  const preferred: MergeMethod[] = commits.some(({ trailer, parents }) => !trailer && parents.length === 1)
    ? ["merge", "fast-forward", "rebase", "squash"]
    : commits.length === 1 && partsOf(commits[0]?.text ?? "").subject === subject && run.message === null
      ? ["fast-forward", "squash", "rebase", "merge"]
      : ["squash", "merge", "fast-forward", "rebase"];
  const method = preferred.find((each) => rules.methods.includes(each));
  return (
    method && { head: head.commit, method, subject, body: withTrailer(own.body, run, commits[0]?.tree ?? "").trim() }
  );
}

async function afterRefusal(ctx: StageContext, { status, message }: ForgeError): Promise<Outcome> {
  // The head or main may have moved, or the owner was quicker.
  const after = await followPull(ctx);
  if ("kind" in after) return after;
  const behind = !after.rules.hasQueue && (await catchUpWithMain(ctx));
  if (behind) return behind;
  return status === 409 || /try again/i.test(message)
    ? waitForForge(ctx, `the forge is not ready to merge pull request #${after.pull.number}`, message)
    : { kind: "ask", question: notMergedQuestion(ctx, message) };
}

async function awaitQueue(ctx: StageContext, { pull }: Visit, queue: MergeQueue): Promise<Outcome> {
  const { ticket, removals = 0 } = pullOf(ctx.run).merging ?? {};
  const refusal = ticket && (await queue.refusal(pull.number, ticket));
  const why = refusal || ((await queue.timesRemoved(pull.number)) > removals && "The merge queue has dropped it.");
  if (!why) {
    const question = notMergedQuestion(ctx, "It has been in the merge queue for six hours.");
    return waitOrAsk(ctx, `pull request #${pull.number} is in the merge queue`, question, LONGEST_IN_QUEUE);
  }
  // A merge takes it out of the queue too.
  const after = await followPull(ctx);
  if ("kind" in after) return after;
  savePull(ctx, { merging: undefined });
  return { kind: "ask", question: notMergedQuestion(ctx, why) };
}

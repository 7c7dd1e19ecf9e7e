import { commitsBetween, contains, fetchTip, showCommits, statusOf } from "@/lib/git";
import { briefingOf, withCheckout } from "@/lib/jobs";
import { findOrder } from "@/lib/orders";
import { blocking, openQuestionFor } from "@/lib/questions";
import {
  askWhatIsLive,
  knownLive,
  liveNotOnMainQuestion,
  orderShips,
  releaseObjectionCause,
  releaseObjectionQuestion,
  ruleOnCommits,
  unreadCommits,
  wouldReplace,
} from "@/lib/release";
import { latestRun } from "@/lib/runs";
import { PLACEHOLDERS } from "@/lib/sandbox";
import { count, shortSha } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import { askAgent, changedTreeCrash } from "../ask-agent";
import { catchUpToRelease } from "../catch-up";
import { branchOf, type StageContext } from "../context";
import { releaseReviewerPrompt } from "../prompts/review";
import { findingsOf } from "./review";

/** Settles what is live and what would ship, and has every commit in between read that nobody has passed. */
export async function releaseReview(ctx: StageContext): Promise<Outcome> {
  const { chief, repo, run, project } = ctx;
  if (!orderShips(ctx.settings, ctx.terms)) return { kind: "skipped", summary: "Nothing ships." };
  const main = await catchUpToRelease(ctx);
  if ("kind" in main) return main;
  const landed = run.landed ?? "";
  if (!(await contains(repo, main.tip, landed)))
    return { kind: "wait", on: "release", reason: `its commit is no longer on ${main.name}` };

  const found = await knownLive(ctx, main.tip, landed);
  if (!found) return { kind: "ask", question: await askWhatIsLive(ctx, branchOf(run).base, fetchTip) };
  const live = found.commit;
  if (live && (await contains(repo, live, landed))) {
    return { kind: "skipped", summary: `It is already live, in ${shortSha(live)}.`, commit: live, live };
  }
  if (ctx.progress.deferred) {
    return {
      kind: "wait",
      on: "release",
      reason: `you left it for the next deploy (\`chief run ${run.orderId}\` deploys now)`,
    };
  }
  if (live && (await wouldReplace(ctx, main.tip, live)))
    return { kind: "ask", question: liveNotOnMainQuestion(ctx, live) };

  const shipping = await commitsBetween(repo, live, main.tip);
  const { rulings, objectedTo, unread } = unreadCommits(ctx, shipping);
  const evidence = { commit: main.tip, live };
  if (unread.length === 0)
    return { kind: "skipped", summary: "Every commit since the live one has passed a review.", ...evidence };
  // An objection stands until the owner rules or commits something, also if the order that met it has been held since.
  const earlier = unread.map(objectedTo).findLast(Boolean) ?? [];
  const last = ctx.journal.at(-1)?.outcome;
  const askedAgain = last?.kind === "ruling" && last.answers === "objection";
  const stands = !askedAgain && unread.every((commit) => rulings.get(commit)?.ruling === "objected");
  if (stands || openQuestionFor(chief, releaseObjectionCause(project))) {
    return { kind: "ask", question: releaseObjectionQuestion(project, unread, earlier) };
  }
  const awaited = unread.map((commit) => awaitedFix(ctx, rulings.get(commit)?.fixOrder));
  if (awaited.every(Boolean))
    return { kind: "wait", on: "release", reason: `it ships with the fix order ${awaited[0]}` };

  // What was objected to is read together with all that came after, which may have fixed it.
  const objected = shipping.findIndex(objectedTo);
  const toRead = shipping.filter((commit, index) => unread.includes(commit) || (objected >= 0 && index > objected));
  const [briefing, commits] = await Promise.all([briefingOf(ctx), showCommits(repo, toRead)]);
  const reply = await withCheckout(ctx, main.tip, async (checkout) => {
    const answer = await askAgent(ctx, "release-reviewer", checkout, (attach) =>
      releaseReviewerPrompt({ briefing, commits, earlier }, attach),
    );
    const status = await statusOf(checkout);
    const written = status.changes.map((change) => change.path).filter((path) => !PLACEHOLDERS.includes(path));
    return written.length || status.commit !== main.tip ? changedTreeCrash(ctx, "release-reviewer", written) : answer;
  });
  if (reply.kind !== "reply") return reply;
  const findings = findingsOf(reply.result);
  if (blocking(findings).length) {
    ruleOnCommits(chief, project, unread, "objected", { findings });
    return { kind: "ask", question: releaseObjectionQuestion(project, unread, findings), findings, ...evidence };
  }
  ruleOnCommits(chief, project, unread, "reviewed");
  return { kind: "pass", summary: `Read ${count(toRead.length, "commit")}.`, findings, ...evidence };
}

/** The fix order's id while it is still to land. */
function awaitedFix({ chief }: StageContext, id: string | null | undefined): string | null {
  const fix = id ? findOrder(chief, id) : undefined;
  return fix && !fix.closed && !latestRun(chief, fix)?.landed ? fix.id : null;
}

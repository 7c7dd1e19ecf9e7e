import { type AgentRole, type ReviewFinding, verdictSchema } from "@/lib/agents";
import { commitsBetween, containsCommit, fetchTip, showCommits, statusOf } from "@/lib/git";
import { type Attach, briefingOf, withCheckout } from "@/lib/jobs";
import { findOrder } from "@/lib/orders";
import { blockingFindings, listFindings, openQuestionFor } from "@/lib/questions";
import {
  askWhatIsLive,
  attemptOf,
  knownLive,
  liveNotOnMainQuestion,
  orderShips,
  releaseObjectionCause,
  releaseObjectionQuestion,
  ruleOnCommits,
  unreadCommits,
  wouldReplace,
} from "@/lib/release";
import { lastEntry, latestRun } from "@/lib/runs";
import { PLACEHOLDERS } from "@/lib/sandbox";
import { countOf, shortSha } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import { askAgent, changedTreeCrash } from "../ask-agent";
import { branchOf, evidenceFrom, type StageContext, type StageDefinition } from "../context";
import { joinPrompt, ONLY_MATERIAL, promptSection, READ_ONLY, VERDICT_RESULT } from "../prompt";
import { findingsOf } from "../review-diff";
import { syncMainForRelease } from "../sync-main";

const releaseReviewer = { name: "release-reviewer", result: verdictSchema } satisfies AgentRole;

interface Release {
  /** The commit of main that is to ship. */
  commit: string;
  /** What is live before that. Null: nothing is. */
  live: string | null;
  findings: ReviewFinding[];
}

export const releaseReview: StageDefinition<Release> = {
  name: "release-review",
  label: "release review",
  kind: "review",
  roles: [releaseReviewer],
  untimed: true,
  run: readWhatShips,
};

/** What the release review settled, and what has been done about it since. Null for an order that ships nothing. */
export function releaseOf({ chief, run, progress }: StageContext) {
  const reviewed = progress.passed.get(releaseReview.name);
  const { commit, live = null } = evidenceFrom(progress, releaseReview);
  if (!reviewed || !commit) return null;
  return {
    commit,
    live,
    alreadyLive: commit === live,
    deploy: attemptOf(chief, run.id, "deploy", reviewed.entry),
    rollback: attemptOf(chief, run.id, "rollback", reviewed.entry),
  };
}

/** Settles what is live and what would ship, and has every commit in between read that nobody has passed. */
async function readWhatShips(ctx: StageContext): Promise<Outcome<Release>> {
  const { chief, repo, run, project } = ctx;
  if (!orderShips(ctx.settings, ctx.terms)) return { kind: "skipped", summary: "Nothing ships." };
  const main = await syncMainForRelease(ctx);
  if ("kind" in main) return main;
  const landed = run.landed ?? "";
  if (!(await containsCommit(repo, main.tip, landed)))
    return { kind: "wait", on: "release", reason: `its commit is no longer on ${main.name}` };

  const found = await knownLive(ctx, main.tip, landed);
  if (!found) return { kind: "ask", question: await askWhatIsLive(ctx, branchOf(run).base, fetchTip) };
  const live = found.commit;
  if (live && (await containsCommit(repo, live, landed))) {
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
  const last = lastEntry(ctx.journal)?.outcome;
  const askedAgain = last?.kind === "ruling" && last.answers === "objection";
  const objectionHolds = !askedAgain && unread.every((commit) => rulings.get(commit)?.ruling === "objected");
  if (objectionHolds || openQuestionFor(chief, releaseObjectionCause(project))) {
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
    const answer = await askAgent(ctx, releaseReviewer, checkout, (attach) =>
      releaseReviewerPrompt({ briefing, commits, earlier }, attach),
    );
    const status = await statusOf(checkout);
    const written = status.changes.map((change) => change.path).filter((path) => !PLACEHOLDERS.includes(path));
    return written.length || status.commit !== main.tip ? changedTreeCrash(ctx, releaseReviewer.name, written) : answer;
  });
  if (reply.kind !== "reply") return reply;
  const findings = findingsOf(reply.result);
  if (blockingFindings(findings).length) {
    ruleOnCommits(chief, "dispatcher", project, unread, "objected", { findings });
    return { kind: "ask", question: releaseObjectionQuestion(project, unread, findings), findings, ...evidence };
  }
  ruleOnCommits(chief, "dispatcher", project, unread, "reviewed");
  return { kind: "pass", summary: `Read ${countOf(toRead.length, "commit")}.`, findings, ...evidence };
}

/** The fix order's id while it is still to land. */
function awaitedFix({ chief }: StageContext, id: string | null | undefined): string | null {
  const fix = id ? findOrder(chief, id) : undefined;
  return fix && !fix.closed && !latestRun(chief, fix)?.landed ? fix.id : null;
}

function releaseReviewerPrompt(
  { briefing, commits, earlier }: { briefing: string; commits: string; earlier: ReviewFinding[] },
  attach: Attach,
): string {
  return joinPrompt(
    `You review commits that are about to go to production and that no review has passed. The working directory holds what would ship. Object to what is broken, unfinished, destructive or leaks a secret, unless a later commit has fixed it. ${READ_ONLY}`,
    promptSection("project-briefing", briefing),
    promptSection("commits", attach("commits.diff", commits)),
    promptSection("earlier-findings", listFindings(earlier)),
    ONLY_MATERIAL,
    VERDICT_RESULT,
  );
}

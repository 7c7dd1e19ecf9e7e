import { type AgentRole, type ReviewFinding, verdictSchema } from "@/lib/agents";
import { commitsBetween, showCommits, statusOf } from "@/lib/git";
import { type Attach, briefingOf, withCheckout } from "@/lib/jobs";
import { findOrder } from "@/lib/orders";
import { blockingFindings, listFindings, openQuestionFor } from "@/lib/questions";
import { releaseObjectionCause, releaseObjectionQuestion, ruleOnCommits, unreadCommits } from "@/lib/release";
import { latestRun } from "@/lib/runs";
import { PLACEHOLDERS } from "@/lib/sandbox";
import { countOf } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import { askAgent, changedTreeCrash } from "../../ask-agent";
import type { StageContext, StageDefinition } from "../../context";
import { bullets, joinPrompt, ONLY_MATERIAL, promptSection, READ_ONLY, VERDICT_RESULT } from "../../prompt";
import { findingsOf } from "../../review-diff";
import { lookedAt } from "./look";

const releaseReviewer = { name: "release-reviewer", result: verdictSchema } satisfies AgentRole;

type Read = { findings: ReviewFinding[] };

/** Where nobody knows what is live, all of history may be new to production. No one can read years of it. */
const LONGEST_HISTORY = 200;

const ABOUT_A_SECRET =
  /secret|password|credential|\bleak|\btokens?\b|(?<!foreign |primary |cache |sort |unique )\bkeys?\b|_key\b/i;

export const releaseReview: StageDefinition<Read> = {
  name: "release-review",
  label: "release review",
  kind: "review",
  roles: [releaseReviewer],
  holdsFor: "commit",
  untimed: true,
  run: readWhatShips,
};

/** Has every commit read that production or the remote lacks, and that nobody has passed. */
async function readWhatShips(ctx: StageContext): Promise<Outcome<Read>> {
  const { chief, repo, project, settings } = ctx;
  const { commit, base, theirs } = lookedAt(ctx);
  const [undeployed, unpushed] = await Promise.all([
    commitsBetween(repo, base, commit),
    settings.push ? commitsBetween(repo, theirs, commit) : ([] as string[]),
  ]);
  const toPublish = new Set(unpushed);
  const shipping = [
    ...new Set(undeployed.length > unpushed.length ? [...undeployed, ...unpushed] : [...unpushed, ...undeployed]),
  ];
  const { rulings, objectedTo, unread } = unreadCommits(ctx, shipping);
  if (unread.length === 0) return { kind: "skipped", summary: "Every commit that goes out has passed a review." };

  const isInHistory = (commits: string[], findings: ReviewFinding[]) =>
    commits.some((each) => toPublish.has(each)) &&
    blockingFindings(findings).some(({ text }) => ABOUT_A_SECRET.test(text));
  const object = (findings: ReviewFinding[]): Outcome<Read> => ({
    kind: "ask",
    question: releaseObjectionQuestion(ctx, unread, findings, isInHistory(unread, findings)),
    findings,
  });
  // An objection stands until the owner rules or commits something, also if the order that met it has been held since.
  const earlier = unread.map(objectedTo).findLast(Boolean) ?? [];
  const ruled = ctx.journal.findLast(({ stage }) => stage === ctx.stage.name)?.outcome;
  const askedAgain = ruled?.kind === "ruling" && ruled.answers === "objection";
  const stands = earlier.length > 0 && openQuestionFor(chief, releaseObjectionCause(project));
  if (stands || (!askedAgain && unread.every((each) => rulings.get(each)?.ruling === "objected")))
    return object(earlier);
  // No later commit takes a secret out of what a push sends, whatever a reviewer makes of it.
  if (isInHistory(unread.filter(objectedTo), earlier)) return object(earlier);
  const awaited = unread.map((each) => awaitedFix(ctx, rulings.get(each)?.fixOrder));
  if (awaited.every(Boolean))
    return { kind: "wait", on: "commit", reason: `it ships with the fix order ${awaited[0]}` };

  // What was objected to is read together with all that came after, which may have fixed it.
  const objected = shipping.findIndex(objectedTo);
  const isUnread = new Set(unread);
  const all = shipping.filter((each, index) => isUnread.has(each) || (objected >= 0 && index > objected));
  const toRead = all.filter((each, index) => base || toPublish.has(each) || index >= all.length - LONGEST_HISTORY);
  const reply = await askReviewer(ctx, commit, toRead, earlier);
  if (reply.kind !== "reply") return reply;
  const findings = findingsOf(reply.result);
  if (blockingFindings(findings).length) {
    ruleOnCommits(chief, "dispatcher", project, unread, "objected", { findings });
    return object(findings);
  }
  ruleOnCommits(chief, "dispatcher", project, unread, "reviewed");
  const rest = all.length - toRead.length;
  const older = rest ? ` Of the ${countOf(rest, "commit")} before those, it had only the files as they are now.` : "";
  return { kind: "pass", summary: `Read ${countOf(toRead.length, "commit")}.${older}`, findings };
}

/** The fix order's id while it is still to land. */
function awaitedFix({ chief }: StageContext, id: string | null | undefined): string | null {
  const fix = id ? findOrder(chief, id) : undefined;
  return fix && !fix.closed && !latestRun(chief, fix)?.landed ? fix.id : null;
}

async function askReviewer(ctx: StageContext, tip: string, toRead: string[], earlier: ReviewFinding[]) {
  const commits = await showCommits(ctx.repo, toRead);
  const published = ctx.settings.push
    ? " These commits are also pushed, so a secret in any of them is published even if a later one deletes it."
    : "";
  const prompt = (attach: Attach) =>
    joinPrompt(
      `You review commits that are about to go to production and that no review has passed. Most are the owner's own, and have no order to meet: judge only whether they are safe to ship. An objection holds the project's whole release until the owner answers. The working directory holds what would ship. ${READ_ONLY} Object to:`,
      bullets([
        "what is broken, unfinished or destructive, unless a later commit has fixed it",
        "what its author marked as not to be shipped",
        `what leaks a secret.${published} Never quote a secret.`,
      ]),
      promptSection("project-briefing", briefingOf(ctx)),
      promptSection("commits", attach("commits.diff", commits)),
      promptSection("earlier-findings", listFindings(earlier)),
      ONLY_MATERIAL,
      VERDICT_RESULT,
    );
  return withCheckout(ctx, tip, async (checkout) => {
    const answer = await askAgent(ctx, releaseReviewer, checkout, prompt);
    const status = await statusOf(checkout);
    const written = status.changes.map((change) => change.path).filter((path) => !PLACEHOLDERS.includes(path));
    return written.length || status.commit !== tip ? changedTreeCrash(ctx, releaseReviewer.name, written) : answer;
  });
}

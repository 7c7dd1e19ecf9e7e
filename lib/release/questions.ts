import type { Run } from "@/db";
import type { ReviewFinding } from "@/lib/agents";
import type { ProjectContext } from "@/lib/jobs";
import { DROP, HOLD, listFindings, recommended, retryOption } from "@/lib/questions";
import { countOf, shortSha } from "@/lib/text";
import type { QuestionDraft, QuestionOption } from "@/lib/types";

const RELEASE_AGAIN = { do: "retry", from: "release-review" } as const;
const DEPLOY_AGAIN: QuestionOption = {
  key: "retry",
  label: "Deploy again",
  detail: "Deploys the latest main.",
  effect: RELEASE_AGAIN,
};
const DEFER: QuestionOption = {
  key: "defer",
  label: "Leave it merged, not live",
  detail: "The project's other orders go on, and the next deploy ships this one too.",
  effect: { do: "defer" },
};
const REVERT: QuestionOption = {
  key: "revert",
  label: "Revert this order",
  detail: "The revert is checked, reviewed and deployed.",
  effect: { do: "revert" },
};

/** `guess.remote` is the remote that has the guessed commit. A null commit: it has no such branch. */
export function whatIsLiveQuestion(
  { project, main }: ProjectContext,
  guess: { commit: string | null; remote: string | null },
): QuestionDraft {
  const declare = (key: string, label: string, commit?: string | null): QuestionOption => ({
    key,
    label,
    needsText: commit === undefined,
    effect: { do: "declare-live", commit, next: RELEASE_AGAIN },
  });
  const other = declare("commit", "Another commit, which I enter");
  const nothing = declare("nothing", "Nothing is live yet; review the whole history", null);
  const commit = guess.commit && shortSha(guess.commit);
  const where = guess.remote ? `${main} on ${guess.remote}` : main;
  const likely = commit
    ? `If you have deployed all of ${where}, it is ${commit}.`
    : `${guess.remote} has nothing of ${main} yet.`;
  return {
    kind: "deploy-unknown",
    cause: `what-is-live:${project}`,
    project,
    question: `Which commit of ${project} is live now?`,
    context: `No probe names it and Chief has not deployed this project before. It asks once, so that every later commit is reviewed before it ships and a failed deploy can be rolled back. Nothing ships until then.`,
    recommendation: `${likely} A probe with "{commit}" lets Chief find this out itself.`,
    options: commit
      ? [recommended(declare("approve", `${commit}, from ${where}`, guess.commit)), other, nothing, HOLD]
      : [recommended(nothing), other, HOLD],
    words: other.effect,
  };
}

export function liveNotOnMainQuestion({ project, main }: ProjectContext, live: string): QuestionDraft {
  const replace: QuestionOption = {
    key: "approve",
    label: `Replace it with ${main}`,
    detail: "Changes that only the live commit has are removed from production.",
    effect: { do: "rule-commits", ruling: "replaced", commits: [live] },
  };
  return {
    kind: "deploy-unknown",
    cause: `live-not-on-main:${project}`,
    project,
    question: `${project} runs ${shortSha(live)}, which is not on ${main}. Merge it before the next deploy.`,
    context: "A deploy would take its changes out of production, so nothing ships until then.",
    recommendation: `Merge ${shortSha(live)} into ${main}, then try again.`,
    options: [recommended({ ...DEPLOY_AGAIN, label: "It is merged; try again" }), replace, HOLD],
  };
}

export function releaseObjectionQuestion(project: string, commits: string[], findings: ReviewFinding[]): QuestionDraft {
  return {
    kind: "objection",
    cause: releaseObjectionCause(project),
    project,
    question: `The release review objects to what is waiting on main in ${project}. Ship it anyway?`,
    context: `A deploy ships all of main. The review read ${countOf(commits.length, "commit")} that no review had passed: ${commits.slice(-8).map(shortSha).join(", ")}. Nothing was deployed; these orders are merged, not live.`,
    detail: listFindings(findings),
    recommendation: "Write a fix order. The waiting orders ship with it.",
    options: [
      { key: "fix", label: "Write a fix order", recommended: true, effect: { do: "write-fix", commits, findings } },
      { key: "approve", label: "Ship anyway", effect: { do: "rule-commits", ruling: "ship-anyway", commits } },
      { ...DEPLOY_AGAIN, label: "I have fixed it on main; review again" },
    ],
  };
}

export const releaseObjectionCause = (project: string) => `release-objection:${project}`;

export function pushFailedQuestion({ project, main }: ProjectContext, detail: string): QuestionDraft {
  return {
    kind: "deploy-failed",
    cause: `push-failed:${project}`,
    project,
    question: `Pushing ${main} of ${project} failed. Try again?`,
    context:
      "Chief could not confirm the commit on the remote, and ran no deploy command. The work is merged, not live.",
    detail,
    recommendation: "Make sure that `git push` works there without a prompt, then try again.",
    options: [recommended({ ...DEPLOY_AGAIN, label: "Push again" }), DEFER, HOLD],
  };
}

export function brokenReleaseQuestion(
  run: Run,
  failure: { deployFailed: boolean; summary: string; detail: string; rollback: string; rolledBack: boolean },
): QuestionDraft {
  const { deployFailed } = failure;
  const probeAgain: QuestionOption = {
    key: "probe",
    label: "Run the probes again",
    effect: { do: "retry", from: "accept" },
  };
  return {
    kind: deployFailed ? "deploy-failed" : "acceptance-failed",
    cause: `production:${run.project}`,
    project: run.project,
    question: `${deployFailed ? `The deploy of ${run.project} failed` : `${run.project} did not pass its probes after the deploy`}. Choose how to continue.`,
    context: `${failure.summary} ${failure.rollback} ${run.orderId} is on main but not done, and the project's other orders wait.`,
    detail: failure.detail,
    recommendation: failure.rolledBack
      ? "Fix the cause, then deploy again."
      : "Look at production now. Then fix the cause and deploy again.",
    options: [recommended(DEPLOY_AGAIN), ...(deployFailed || failure.rolledBack ? [] : [probeAgain]), DEFER, REVERT],
    breaksProduction: true,
  };
}

export function deployUnknownQuestion(run: Run, commit: string, detail: string): QuestionDraft {
  const isLive: QuestionOption = {
    key: "approve",
    label: "I have checked: the deploy succeeded",
    effect: { do: "declare-live", commit, next: { do: "retry", from: "accept" } },
  };
  return {
    kind: "deploy-unknown",
    cause: `production:${run.project}`,
    project: run.project,
    question: `Chief was stopped while it deployed ${shortSha(commit)} of ${run.project}. Did the deploy succeed?`,
    context:
      "No probe proves that it did, and Chief never repeats a deploy without asking. The project's other orders wait.",
    detail,
    recommendation: "Look at production. Deploy again if that is safe to repeat.",
    options: [recommended(DEPLOY_AGAIN), isLive, DEFER],
    breaksProduction: true,
  };
}

export function expectationQuestion(run: Run, detail: string, onlyItsOwn: boolean): QuestionDraft {
  return {
    kind: "acceptance-failed",
    cause: `expectation:${run.id}`,
    project: run.project,
    question: `${run.orderId} is on main, but an expected result is missing. Choose how to continue.`,
    context: `${onlyItsOwn ? "Only the order's own expect fields failed" : "A probe of the project fails, but this order deployed nothing"}, so nothing was rolled back. It does not count as done.`,
    detail,
    recommendation: "If the expectation is wrong, correct it and approve the order again. Otherwise revert the order.",
    options: [retryOption("Look again", "accept"), REVERT, { ...DROP, detail: "Its commit stays on main." }],
    words: { do: "retry", from: "accept" },
  };
}

import type { Run } from "@/db";
import type { Check } from "@/lib/forge";
import { DROP, HOLD, IN_MAIN, REDO, recommended, retryOption, reviseOption } from "@/lib/questions";
import { writerOf } from "@/lib/runs";
import { listOf, shortSha } from "@/lib/text";
import type { PullCheck, QuestionDraft, QuestionOption } from "@/lib/types";
import type { RunContext, RunQuestionDraft } from "../context";
import { NO_CI, withoutCheck } from "./checks";

export const allowOption = (label: string, keys: string[]): QuestionOption => ({
  key: "approve",
  label,
  effect: { do: "allow", keys },
});

export const linkTo = ({ pull }: Run) => (pull?.request ? ` The pull request is at <${pull.request.url}>.` : "");

const nameOf = ({ pull, orderId }: Run) => `pull request #${pull?.request?.number} of ${orderId}`;

const BY_ITSELF = "Chief goes on by itself once that is settled on the forge.";

const LOOK_AGAIN = recommended(retryOption("Look again"));

function about(run: Run, draft: RunQuestionDraft, cause = `pull:${run.id}`): QuestionDraft {
  const question = draft.question.replace(/^pull/, "Pull");
  return { ...draft, question, cause, project: run.project, context: draft.context + linkTo(run) };
}

export const describeChecks = (checks: PullCheck[]) =>
  checks.map(({ name, words, link }) => `${name} (${words})${link ? ` ${link}` : ""}`).join("\n");

/** The forge would refuse the merge without a required one. */
export function withoutChecksOption(checks: PullCheck[]): QuestionOption[] {
  if (checks.some(({ required }) => required)) return [];
  const names = checks.map(({ name }) => name);
  return [
    names.length
      ? allowOption(`Merge without ${listOf(names, 3)}`, names.map(withoutCheck))
      : allowOption("Merge without CI", [NO_CI]),
  ];
}

export function silentCiQuestion({ run }: RunContext, open: Check[]): QuestionDraft {
  const verb = open.some(({ state }) => state === "pending") ? "finished" : "reported";
  return about(run, {
    kind: "stalled",
    question: `${
      open.length
        ? listOf(
            open.map(({ name }) => name),
            3,
          )
        : "CI"
    } has not ${verb} for ${nameOf(run)}. Look at CI, then retry.`,
    context: `Nothing was merged. ${BY_ITSELF}`,
    detail: describeChecks(open) || undefined,
    recommendation: "See that CI runs for pull requests, and that main requires no check that no longer exists.",
    options: [recommended(retryOption("Keep waiting")), ...withoutChecksOption(open), HOLD, DROP],
  });
}

export const FIX_ON_RED_MAIN = "fix-on-red-main";
export const redCiCause = (project: string) => `ci-fails-on-main:${project}`;

export function redCiQuestion(
  { project, main }: RunContext,
  commit: string,
  failed: Check[],
  output: string,
): QuestionDraft {
  return {
    kind: "check-failed",
    cause: redCiCause(project),
    project,
    question: `CI of ${project} fails on ${main} too (${shortSha(commit)}): ${listOf(
      failed.map(({ name }) => name),
      3,
    )}. Fix ${main}, then retry.`,
    context: `No builder is paid to look for a fault that its change has not made. The pull requests stay open, and go on by themselves once ${main} passes.`,
    detail: output,
    recommendation: `Fix ${main}, or run the job there again.`,
    options: [LOOK_AGAIN, { ...allowOption("Have the builder fix it anyway", [FIX_ON_RED_MAIN]), key: "mend" }, HOLD],
  };
}

export function blockedQuestion({ run, main }: RunContext, needsReview: boolean, objecting: string[]): QuestionDraft {
  const why = objecting.length
    ? `has a request for changes from ${listOf(objecting, 3)}`
    : needsReview
      ? "needs a review on the forge"
      : `is held up by a rule of ${main}, such as a required review`;
  return about(run, {
    kind: "landing-blocked",
    question: `${nameOf(run)} ${why}.`,
    context: `CI has passed, and Chief bypasses no protection. ${BY_ITSELF}`,
    recommendation: "Have it reviewed there, or merge it yourself.",
    options: [LOOK_AGAIN, HOLD, DROP],
  });
}

export function unchangedQuestion({ run }: RunContext, leave: string): QuestionDraft {
  return about(run, {
    kind: "landing-blocked",
    question: `You commented on ${nameOf(run)}, and the builder changed nothing. Merge it as it is?`,
    context: "CI has passed. Another comment goes to the builder too.",
    detail: run.pull?.request?.comments.findLast(({ byOwner, text }) => byOwner && text)?.text,
    recommendation: "Hold it, unless your comment asked for nothing.",
    options: [recommended(HOLD), allowOption("Merge it as it is", [leave]), DROP],
  });
}

export function othersCommitsQuestion(
  { run }: RunContext,
  commits: { hash: string; name: string; subject: string }[],
): QuestionDraft {
  const names = listOf([...new Set(commits.map(({ name }) => name))], 3);
  return about(run, {
    kind: "landing-blocked",
    question: `${nameOf(run)} has commits by ${names}. Merge it with them?`,
    context: "Your approval was for the order alone. CI has passed, and nothing is merged.",
    detail: commits.map(({ hash, name, subject }) => `${shortSha(hash)} ${subject} (${name})`).join("\n"),
    recommendation: "Hold it, unless you have read those commits.",
    options: [
      recommended(HOLD),
      allowOption(
        "Merge it with their commits",
        commits.map(({ hash }) => hash),
      ),
      DROP,
    ],
  });
}

export function draftQuestion({ run }: RunContext): QuestionDraft {
  return about(run, {
    kind: "landing-blocked",
    question: `${nameOf(run)} is a draft. Mark it as ready, and Chief merges it.`,
    context: `CI has passed. ${BY_ITSELF}`,
    recommendation: "Mark it as ready when you are, or hold the order.",
    options: [LOOK_AGAIN, HOLD, DROP],
  });
}

export function notMergedQuestion({ run }: RunContext, why: string): QuestionDraft {
  return about(run, {
    kind: "landing-blocked",
    question: `The forge has not merged ${nameOf(run)}. See why there, then retry.`,
    context: "Its work is kept, and Chief bypasses no protection.",
    detail: why,
    recommendation: "Remove the cause and try again, or merge it yourself.",
    options: [recommended(retryOption("Try again")), HOLD, DROP],
  });
}

export const closedCause = ({ id }: Run) => `pull-closed:${id}`;

export function closedQuestion({ run }: RunContext, hasBranch: boolean): QuestionDraft {
  const draft: RunQuestionDraft = {
    kind: "conflict",
    question: `${nameOf(run)} ${hasBranch ? "was closed" : "has lost its branch"} without a merge. Is the order still wanted?`,
    context: `Its work is kept on ${run.branch}.`,
    recommendation: "Hold it, unless you know that you want it dropped or merged.",
    options: [recommended(HOLD), ...(hasBranch ? [retryOption("Reopen it and go on")] : []), REDO, DROP, IN_MAIN],
  };
  return about(run, draft, closedCause(run));
}

export function otherBaseQuestion({ run, main }: RunContext, base: string): QuestionDraft {
  return about(run, {
    kind: "conflict",
    question: `${nameOf(run)} is now for ${base}, and Chief merges only into ${main}. Change it back, or hold the order.`,
    context: BY_ITSELF,
    recommendation: "Hold the order if you have taken the pull request over.",
    options: [recommended(HOLD), retryOption("Look again"), DROP],
  });
}

export function notOnMainQuestion({ run, main }: RunContext): QuestionDraft {
  return about(run, {
    kind: "conflict",
    question: `${nameOf(run)} is merged, but ${main} does not have it. Is the order still wanted?`,
    context: `It was merged into another branch, or ${main} has been reset since.`,
    recommendation: `Bring it to ${main} yourself, or have it built again.`,
    options: [LOOK_AGAIN, REDO, DROP, IN_MAIN],
  });
}

/** Without `files`, the branch on the forge was rewritten. */
export function theirCommitsQuestion({ run }: RunContext, files: string[]): QuestionDraft {
  const what = files.length
    ? `has commits that conflict with the builder's in ${listOf(files, 3)}`
    : "was rewritten while the builder worked on it";
  return about(run, {
    kind: "conflict",
    question: `${nameOf(run)} ${what}. Merge the two, or redo the order?`,
    context: `Chief has overwritten nothing. The builder's work is on ${run.branch}, which is free to check out.`,
    recommendation: `Merge the remote's ${run.pull?.branch} into ${run.branch}, or reset ${run.branch} to it, then retry.`,
    options: [recommended(retryOption("I have merged them; go on")), REDO, HOLD, DROP],
  });
}

export function mainRewrittenQuestion({ run, main }: RunContext): QuestionDraft {
  return {
    kind: "conflict",
    cause: `conflict:${run.id}`,
    project: run.project,
    question: `${main} was rewritten under ${nameOf(run)}. Rebase it yourself, or redo the order?`,
    context: `Merging it would bring back commits that ${main} no longer has.`,
    recommendation: "Build it again, unless the change was large.",
    options: [recommended(REDO), retryOption(`I have rebased ${run.branch}; go on`), DROP],
  };
}

export function pushRefusedQuestion({ project }: RunContext, detail: string): QuestionDraft {
  return {
    kind: "setup",
    cause: `branch-push:${project}`,
    project,
    question: `The remote of ${project} refused the branch for a pull request. Fix the push, then retry.`,
    context: "The work is kept on its branch.",
    detail,
    recommendation: "Make sure that `git push` of a new branch works there without a prompt.",
    options: [recommended(retryOption("Try again")), HOLD],
  };
}

export function unpushedQuestion({ run, main }: RunContext, lines: string[], key: string): QuestionDraft {
  return about(run, {
    kind: "conflict",
    question: `${run.branch} has commits from your ${main} that you have not pushed. Publish them with it?`,
    context: "Chief has pushed none of them.",
    detail: lines.join("\n"),
    recommendation: `Rebase ${run.branch} onto the remote's ${main} without them, then retry.`,
    options: [LOOK_AGAIN, allowOption("Publish them too", [key]), REDO, HOLD],
  });
}

/** A release's question about the secret scan, for a branch that has not been pushed. */
export function aboutBranch({ run }: RunContext, draft: QuestionDraft): QuestionDraft {
  const writer = writerOf(run.flow)?.name;
  return {
    ...draft,
    cause: `branch-secret:${run.id}`,
    context: `Chief has pushed nothing of it. The work is on ${run.branch}, which is free to check out. Switch away from it before you retry.`,
    options: [...draft.options, ...(writer ? [reviseOption("Tell the builder what to take out", writer)] : []), DROP],
  };
}

export const DEPLOY_ANYWAY = "deploy-anyway";

export function mergeDeploysQuestion({ run }: RunContext): QuestionDraft {
  return about(run, {
    kind: "landing-blocked",
    question: `${run.orderId} is not to be deployed, but your host deploys each merge. Merge it?`,
    context: "CI has passed, and the pull request stays open.",
    recommendation: "Hold it until it may go live.",
    options: [recommended(HOLD), allowOption("Merge it, and so deploy it", [DEPLOY_ANYWAY]), DROP],
  });
}

export const BEFORE_MERGE = "before-merge:";

/** A release's question, asked before a merge that deploys. Nothing is merged yet that could be left for later. */
export function beforeMerge(draft: QuestionDraft): QuestionDraft {
  const defers = draft.options.find(({ effect }) => effect.do === "defer");
  const hold = defers?.recommended ? recommended(HOLD) : HOLD;
  const options = draft.options.map((option) => (option === defers ? hold : option));
  return { ...draft, cause: BEFORE_MERGE + draft.cause, options };
}

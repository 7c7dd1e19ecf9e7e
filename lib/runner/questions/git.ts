import type { Run } from "@/db";
import type { ProjectContext } from "@/lib/jobs";
import { DROP, HOLD, IN_MAIN, REDO, recommended, retryOption, workGoneCause } from "@/lib/questions";
import { listOf, shortSha } from "@/lib/text";
import type { QuestionDraft } from "@/lib/types";
import type { RunContext } from "../context";

export const divergedCause = (project: string) => `diverged:${project}`;

export function divergedQuestion({ project, main, repo, settings }: ProjectContext, remote: string): QuestionDraft {
  const [waits, meanwhile] =
    settings.land === "pr"
      ? ["it cannot follow the merged pull requests", "Orders are still merged there, and are done"]
      : ["its release waits", `Orders still land on your ${main}. The release continues by itself`];
  return {
    kind: "conflict",
    cause: divergedCause(project),
    project,
    question: `${main} in ${project} has diverged from ${remote}, so ${waits}. Merge or rebase it, then retry.`,
    context: `Each has commits that the other lacks, and Chief only fast-forwards. ${meanwhile} once ${main} has every commit of ${remote}.`,
    recommendation: `Run \`git pull --rebase\` on ${main} in ${repo.dir}.`,
    options: [recommended(retryOption("I have merged or rebased; try again")), HOLD],
  };
}

export function conflictQuestion({ project, main }: ProjectContext, run: Run, files: string[]): QuestionDraft {
  return {
    kind: "conflict",
    cause: `conflict:${run.id}`,
    project,
    question: `Conflict in ${listOf(files, 3)}: resolve it yourself, or redo the order on the current ${main}?`,
    context: `The same lines were changed on ${main} while the order ran, and Chief has left ${main} as it is. The work is on ${run.branch}, which is free to check out; \`chief work ${run.orderId}\` opens it too.`,
    recommendation: "Build it again, unless the change was large.",
    options: [recommended(REDO), retryOption(`I have resolved it on ${run.branch}; check and land it`), DROP, IN_MAIN],
  };
}

export function landingBlockedQuestion({ project, main, release }: RunContext, reason: string): QuestionDraft {
  return {
    kind: "landing-blocked",
    cause: `landing-blocked:${project}`,
    project,
    question: `${release ? `The release of ${project} could not bring ${main} up to date` : `Work for ${project} could not land on ${main}`} overnight. Remove what blocks it, then retry.`,
    context: `It waits because ${reason}. Your files are untouched, and the work is safe on ${release ? main : "its branch"}.`,
    recommendation: "Commit your edits, or fix the other cause named, then try again.",
    options: [recommended(retryOption("Nothing blocks it now; try again")), HOLD],
  };
}

export function branchGoneQuestion(run: Run, restorable: boolean): QuestionDraft {
  const restore = recommended(retryOption(`Restore the branch at ${shortSha(run.head?.commit ?? "")} and go on`));
  return {
    kind: "conflict",
    cause: `branch-gone:${run.id}`,
    project: run.project,
    question: `The branch ${run.branch} was deleted before its work reached main. Is the order still wanted?`,
    context: restorable ? "Git still has its last commit." : "Git no longer has its last commit.",
    recommendation: `${restorable ? "Restore it" : "Build it again"}, unless you have merged it or deleted it to drop the order.`,
    options: [...(restorable ? [restore, REDO] : [recommended(REDO)]), { ...DROP, detail: undefined }, IN_MAIN],
  };
}

/** `purged`: the remote has dropped the work, so a release would not take it. */
export function leftMainQuestion({ project, main }: ProjectContext, purged: boolean): QuestionDraft {
  const [again, drop] = [retryOption("Check it and land it again"), { ...DROP, label: "I took it out; drop it" }];
  const where = purged ? `the remote's ${main}` : main;
  return {
    kind: "conflict",
    cause: `left-main${purged ? "-and-remote" : ""}:${project}`,
    project,
    question: `Work that had landed is no longer on ${where} in ${project}. Should it land again?`,
    context: `The history of ${where} was reset or rewritten, so these orders no longer count as done. Where git still had an order's commit, it is back on the order's branch.`,
    recommendation: purged
      ? "Drop it: the remote had it, and it was removed there."
      : "Land it again, unless you took it out on purpose or main has it in another form.",
    options: [...(purged ? [again, recommended(drop)] : [recommended(again), drop]), IN_MAIN],
  };
}

export function wordTakenBackQuestion({ main }: ProjectContext, run: Run): QuestionDraft {
  return {
    kind: "conflict",
    cause: `not-in-main:${run.id}`,
    project: run.project,
    question: `You took back that the work of ${run.orderId} is in ${main}. Should the order go on?`,
    context:
      "It no longer counts as landed, and what comes after it waits. What has landed or shipped since then stays.",
    recommendation: "Let it go on. It must still pass every stage that it had not passed.",
    options: [recommended(retryOption("Go on from where it stopped")), REDO, DROP, IN_MAIN],
  };
}

export function workGoneQuestion({ main, project }: ProjectContext, commit: string): QuestionDraft {
  return {
    kind: "conflict",
    cause: workGoneCause(project, commit),
    project,
    question: `Since ${shortSha(commit)}, Chief cannot find work that had landed on ${main} in ${project}. Is it there in another form?`,
    context: "Until you answer, it does not count as done, and what comes after it waits.",
    recommendation: "If you have reworked it, say that it is in main. If you took it out, drop it.",
    options: [
      { ...IN_MAIN, effect: { do: "in-main", reworked: true } },
      { ...DROP, label: "I took it out; drop it", detail: undefined, effect: { do: "drop", revertedIn: commit } },
      retryOption("I have put it back; look again"),
    ],
  };
}

export function revertConflictQuestion(run: Run, files: string[], detail: string): QuestionDraft {
  return {
    kind: "conflict",
    cause: `conflict:${run.id}`,
    project: run.project,
    question: `Git cannot make ${run.orderId} by itself${files.length ? `: later commits changed ${listOf(files, 3)}` : ""}. Make the revert by hand.`,
    context: "Main is untouched.",
    detail,
    recommendation: `Make the revert with \`chief work ${run.orderId}\`, and hand it back with \`chief submit\`.`,
    options: [{ ...REDO, key: "retry", label: "Try again on the current main" }, DROP],
  };
}

export function revertsOthersQuestion(run: Run, undone: string, others: string[]): QuestionDraft {
  return {
    ...revertConflictQuestion(run, [], ""),
    question: `The change of ${undone} holds that of ${listOf(others, 3)}, which its revert would take out too. Make the revert by hand.`,
    detail: undefined,
  };
}

export function revertOfWordQuestion({ main, run }: RunContext, undone: string): QuestionDraft {
  return {
    ...revertConflictQuestion(run, [], ""),
    question: `Chief cannot find the change of ${undone} on ${main}, so it cannot take it back. Make the revert by hand, or drop it.`,
    context: `It counts as landed only because you answered "It is in main". Main is untouched.`,
    detail: undefined,
    recommendation: `If main has it in another form, take it out with \`chief work ${run.orderId}\` and \`chief submit\`. If not, drop this revert and run \`chief reopen ${undone}\`.`,
  };
}

import type { Run } from "@/db";
import {
  approveOption,
  DROP,
  firstDenial,
  grantOptions,
  HOLD,
  IN_MAIN,
  recommended,
  redMainQuestion,
  retryOption,
  reviseOption,
} from "@/lib/questions";
import { agentAt, currentStage, type Limits, landingOf, type StopReason, stageIn } from "@/lib/runs";
import { clip, countOf, formatDuration } from "@/lib/text";
import type { Fail, QuestionDraft, SharedEvidence, Stage } from "@/lib/types";
import type { RunQuestionDraft, StageCatalog } from "../context";
import { crashQuestion, describeBranch } from "./crash";
import { describeRounds, isConverging, roundOptions } from "./rounds";

/** Puts a run's stop to the owner. */
export function questionFor(run: Run, stop: StopReason, limits: Limits, catalog: StageCatalog): QuestionDraft {
  const own = { project: run.project, cause: `${stop.why}:${run.id}` };
  // The owner may finish stopped work themselves, in a way that git cannot trace.
  const orInMain = (draft: RunQuestionDraft, hasWork = Boolean(run.head?.patch)): QuestionDraft => ({
    ...own,
    ...draft,
    options: [...draft.options, ...(hasWork && landingOf(run.flow) ? [IN_MAIN] : [])],
  });
  switch (stop.why) {
    case "asked":
      return stop.question;
    case "crash":
      return crashQuestion(run, stop.stage, stop.crash, catalog);
    case "rounds":
      return orInMain((catalog.get(stop.stage.name)?.atLastRound ?? objectionsQuestion)(run, stop.stage, stop.fails));
    case "main-fails": {
      const { mainFails = "", output = "", denials = [] } = stop.fail;
      return redMainQuestion(run.project, { commit: mainFails, output, denials });
    }
    case "no-change":
      return orInMain(noChangeQuestion(run, stop.stage, stop.evidence), true);
    case "deadline":
      return {
        ...own,
        kind: "timeout",
        question: `${run.orderId} has used its ${formatDuration(limits.deadlineMs)} of working time. Give it the same time again?`,
        context: describeBranch(run),
        recommendation: "Look at the work so far, and split the order if it is not close.",
        options: [retryOption(`Go on for another ${formatDuration(limits.deadlineMs)}`), HOLD, DROP],
      };
    case "restless":
      return {
        ...own,
        kind: "stalled",
        question: `${run.orderId} keeps starting its ${currentStage(run).label} stage over. Try again?`,
        context: `Either Chief was stopped there again and again, or main kept moving. ${describeBranch(run)}`,
        recommendation: "Try again while nothing else writes to the repo.",
        options: [recommended(retryOption("Try again")), HOLD, DROP],
      };
  }
}

function noChangeQuestion(
  run: Run,
  stage: Stage,
  { summary, output, denials, ownerSteps = [] }: SharedEvidence,
): RunQuestionDraft {
  const again = { do: "revise", to: stage.name } as const;
  const says = summary ? ` The ${agentAt(stage)} says: ${clip(summary, 1500)}` : "";
  return {
    kind: "no-change",
    question: `The ${agentAt(stage)} changed nothing for ${run.orderId}${ownerSteps.length ? `, and needs ${countOf(ownerSteps.length, "step")} from you. Try again?` : ". Is it still needed?"}`,
    context: `An order with an empty diff does not count as done.${says}${firstDenial(denials)}`,
    detail: [...ownerSteps.map((step) => `Your step: ${step}`), output].filter(Boolean).join("\n") || undefined,
    recommendation: ownerSteps.length
      ? "Read what it needs, do that, and try again."
      : "If the work already exists, say that it is in main. Otherwise say what is missing.",
    options: [
      { key: "retry", label: "Try again", effect: again },
      reviseOption("Say what is missing", stage.name),
      ...grantOptions(denials, again),
      DROP,
    ],
  };
}

function objectionsQuestion(run: Run, stage: Stage, fails: Fail[]): RunQuestionDraft {
  const { name, label, kind } = stage;
  const backTo = fails.at(-1)?.backTo ?? stage.backTo;
  const maker = backTo && agentAt(stageIn(run.flow, backTo));
  const rounds = backTo ? roundOptions(fails, `Redirect the ${maker}`, backTo) : [retryOption("More rounds")];
  return {
    kind: "objection",
    question: `The ${label} of ${run.orderId} objected ${countOf(fails.length, "time")} (findings ${describeRounds(fails)}). How should it go on?`,
    context: describeBranch(run),
    detail: fails.at(-1)?.feedback,
    recommendation: !backTo
      ? "Read the findings: no stage of this flow fixes them."
      : isConverging(fails)
        ? "Give it more rounds: the number of findings is falling."
        : `Redirect the ${maker}: the number of findings is not falling.`,
    options: [
      ...rounds,
      ...(kind === "check" ? [] : [approveOption(run, "Accept these findings and go on", name)]),
      DROP,
    ],
  };
}

import type { Run } from "@/db";
import {
  approve,
  blocking,
  DROP,
  firstDenial,
  grant,
  HOLD,
  recommended,
  redMainQuestion,
  retry,
  revise,
} from "@/lib/questions";
import { agentAt, currentStage, type Limits, type Stop, stageIn } from "@/lib/runs";
import { clip, count, formatDuration } from "@/lib/text";
import type { Fail, QuestionDraft, SharedEvidence, Stage } from "@/lib/types";
import type { Catalog, OwnQuestion } from "../context";
import { crashQuestion, whereTheWorkIs } from "./crash";

/** Puts a run's stop to the owner. */
export function questionFor(run: Run, stop: Stop, limits: Limits, catalog: Catalog): QuestionDraft {
  const own = { project: run.project, cause: `${stop.why}:${run.id}` };
  switch (stop.why) {
    case "asked":
      return stop.question;
    case "crash":
      return crashQuestion(run, stop.stage, stop.crash, catalog);
    case "rounds":
      return {
        ...own,
        ...(catalog.get(stop.stage.name)?.atLastRound ?? objectionsQuestion)(run, stop.stage, stop.fails),
      };
    case "main-fails": {
      const { mainFails = "", output = "", denials = [] } = stop.fail;
      return redMainQuestion(run.project, { commit: mainFails, output, denials });
    }
    case "no-change":
      return { ...own, ...noChangeQuestion(run, stop.stage, stop.evidence) };
    case "deadline":
      return {
        ...own,
        kind: "timeout",
        question: `${run.orderId} has used its ${formatDuration(limits.deadlineMs)} of working time. Give it as much again?`,
        context: whereTheWorkIs(run),
        recommendation: "Look at the work so far, and split the order if it is not close.",
        options: [retry(`Go on for another ${formatDuration(limits.deadlineMs)}`), HOLD, DROP],
        words: { do: "retry" },
      };
    case "restless":
      return {
        ...own,
        kind: "stalled",
        question: `${run.orderId} keeps starting its ${currentStage(run).label} stage over. Try again?`,
        context: `Either Chief was stopped there again and again, or main kept moving. ${whereTheWorkIs(run)}`,
        recommendation: "Try again while nothing else writes to the repo.",
        options: [recommended(retry("Try again")), HOLD, DROP],
        words: { do: "retry" },
      };
  }
}

function noChangeQuestion(run: Run, stage: Stage, { summary, output, denials }: SharedEvidence): OwnQuestion {
  const again = { do: "revise", to: stage.name } as const;
  const says = summary ? ` The ${agentAt(stage)} says: ${clip(summary, 1500)}` : "";
  return {
    kind: "no-change",
    question: `The ${agentAt(stage)} changed nothing for ${run.orderId}. Is it still needed?`,
    context: `An empty diff is never done.${says}${firstDenial(denials)}`,
    detail: output,
    recommendation: "Drop it if the work already exists. Otherwise say what is missing.",
    options: [
      { key: "retry", label: "Try again", effect: again },
      revise("Say what is missing", stage.name),
      ...grant(denials, again),
      DROP,
    ],
    words: again,
  };
}

function objectionsQuestion(run: Run, { name, label, backTo = name }: Stage, fails: Fail[]): OwnQuestion {
  const counts = fails.map((fail) => blocking(fail.findings).length);
  const maker = agentAt(stageIn(run.flow, backTo));
  const converging = counts.length > 1 && (counts.at(-1) ?? 0) < (counts.at(-2) ?? 0);
  const more = retry("More rounds");
  const redirect = revise(`Redirect the ${maker}`, backTo);
  return {
    kind: "objection",
    question: `The ${label} of ${run.orderId} objected ${count(fails.length, "time")} (findings ${counts.join(" → ")}). How should it go on?`,
    context: whereTheWorkIs(run),
    detail: fails.at(-1)?.feedback,
    recommendation: converging
      ? "Give it more rounds: the findings are getting fewer."
      : `Redirect the ${maker}: the findings are not getting fewer.`,
    options: [
      ...(converging ? [recommended(more), redirect] : [more, recommended(redirect)]),
      ...(stageIn(run.flow, name).kind === "check" ? [] : [approve(run, "Accept these findings and go on", name)]),
      DROP,
    ],
    words: { do: "revise", to: backTo },
  };
}

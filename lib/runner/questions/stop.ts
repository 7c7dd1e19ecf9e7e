import type { Run } from "@/db";
import {
  blocking,
  DROP,
  describeDenial,
  grant,
  HOLD,
  recommended,
  redMainQuestion,
  retry,
  revise,
} from "@/lib/questions";
import type { Limits, Stop } from "@/lib/runs";
import { clip, count, formatDuration } from "@/lib/text";
import { type Fail, type QuestionDraft, STAGE_NAMES, type Stage } from "@/lib/types";
import { crashQuestion, whereTheWorkIs } from "./crash";
import { approve } from "./gates";

const CHECK_AGAIN = { do: "retry", from: "check" } as const;

/** Puts a run's stop to the owner. */
export function questionFor(run: Run, stop: Stop, limits: Limits): QuestionDraft {
  const own = { project: run.project, cause: `${stop.why}:${run.id}` };
  switch (stop.why) {
    case "asked":
      return stop.question;
    case "crash":
      return crashQuestion(run, stop.stage, stop.crash);
    case "rounds":
      return { ...own, ...roundsQuestion(run, stop.stage, stop.fails) };
    case "main-fails": {
      const { mainFails = "", output = "", denials = [] } = stop.fail;
      return redMainQuestion(run.project, { commit: mainFails, output, denials });
    }
    case "no-change":
      return {
        ...own,
        kind: "no-change",
        question: `The builder changed nothing for ${run.orderId}. Is it still needed?`,
        context: `An empty diff is never done.${stop.summary && ` The builder says: ${clip(stop.summary, 1500)}`}${stop.denials?.[0] ? ` ${describeDenial(stop.denials[0])}` : ""}`,
        detail: stop.output,
        recommendation: "Drop it if the work already exists. Otherwise say what is missing.",
        options: [
          { key: "retry", label: "Try again", effect: { do: "revise", to: "build" } },
          revise("Say what is missing"),
          ...grant(stop.denials, { do: "revise", to: "build" }),
          DROP,
        ],
        words: { do: "revise", to: "build" },
      };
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
        question: `${run.orderId} keeps starting its ${STAGE_NAMES[run.stage]} stage over. Try again?`,
        context: `Either Chief was stopped there again and again, or main kept moving. ${whereTheWorkIs(run)}`,
        recommendation: "Try again while nothing else writes to the repo.",
        options: [recommended(retry("Try again")), HOLD, DROP],
        words: { do: "retry" },
      };
  }
}

function roundsQuestion(run: Run, stage: Stage, fails: Fail[]): Omit<QuestionDraft, "project" | "cause"> {
  const last = fails.at(-1);
  const times = count(fails.length, "time");
  if (stage === "check") {
    const denied = last?.denials?.[0];
    return {
      kind: "check-failed",
      question: `The check failed ${times} for ${run.orderId}. Give the builder more rounds?`,
      context: `${whereTheWorkIs(run)}${denied ? ` ${describeDenial(denied)}` : ""}`,
      detail: last?.output,
      recommendation: "Read the output and give the builder a hint: more of the same rarely helps.",
      options: [retry("More rounds"), recommended(revise("Give a hint")), ...grant(last?.denials, CHECK_AGAIN), DROP],
      words: { do: "revise", to: "build" },
    };
  }
  const counts = fails.map((fail) => blocking(fail.findings).length);
  if (stage === "plan-check" || stage === "plan-review") {
    const anyway =
      stage === "plan-review" ? [approve(run, "Build by this plan anyway", "plan-review", "plan-gate")] : [];
    return {
      kind: "plan-approval",
      question: `No agreed plan for ${run.orderId} after ${count(fails.length, "round")}. How should it go on?`,
      context: `No code has changed. ${stage === "plan-check" ? "The plan is still incomplete." : `Findings by round: ${counts.join(" → ")}.`}`,
      detail: last?.feedback,
      recommendation: "Settle the open point yourself, in words.",
      options: [recommended(revise("Redirect the planner", "plan")), retry("More rounds"), ...anyway, DROP],
      words: { do: "revise", to: "plan" },
    };
  }
  const converging = counts.length > 1 && (counts.at(-1) ?? 0) < (counts.at(-2) ?? 0);
  const more = retry("More rounds");
  const redirect = revise("Redirect the builder");
  return {
    kind: "objection",
    question: `The ${STAGE_NAMES[stage]} of ${run.orderId} objected ${times} (findings ${counts.join(" → ")}). How should it go on?`,
    context: whereTheWorkIs(run),
    detail: last?.feedback,
    recommendation: converging
      ? "Give it more rounds: the findings are getting fewer."
      : "Redirect the builder: the findings are not getting fewer.",
    options: [
      ...(converging ? [recommended(more), redirect] : [more, recommended(redirect)]),
      approve(run, "Accept these findings and go on", stage),
      DROP,
    ],
    words: { do: "revise", to: "build" },
  };
}

import type { Run } from "@/db";
import { DROP, firstDenial, grantOptions, recommended, retryOption, reviseOption } from "@/lib/questions";
import { clip, countOf } from "@/lib/text";
import type { Fail, SharedEvidence, Stage } from "@/lib/types";
import type { RunQuestionDraft } from "../context";
import { plan } from "../stages/plan";
import { describeBranch } from "./crash";

export function checkFailedQuestion(
  run: Run,
  { name, backTo = name }: Stage,
  fails: Fail<Pick<SharedEvidence, "denials"> & { planCommand?: string }>[],
): RunQuestionDraft {
  const { output, denials, planCommand } = fails.at(-1) ?? {};
  const hint = reviseOption("Give a hint", backTo);
  const others = [...grantOptions(denials, { do: "retry", from: name }), DROP];
  const common = {
    kind: "check-failed",
    context: `${describeBranch(run)}${firstDenial(denials)}`,
    detail: output,
  } as const;
  if (planCommand === undefined)
    return {
      ...common,
      question: `The check failed ${countOf(fails.length, "time")} for ${run.orderId}. Give the builder more rounds?`,
      recommendation: "Read the output and give the builder a hint: more rounds alone rarely help.",
      options: [retryOption("More rounds"), recommended(hint), ...others],
    };
  const replan = { ...reviseOption("Have the plan changed", plan.name), key: "replan" };
  return {
    ...common,
    question: `The plan's command \`${clip(planCommand, 80)}\` failed for ${run.orderId}. Is the work wrong, or the plan?`,
    recommendation: "Give the builder a hint if the command is right. If it is not, only the planner can change it.",
    options: [retryOption("More rounds"), recommended(hint), replan, ...others],
  };
}

import { posix } from "node:path";
import type { Run } from "@/db";
import { DROP, recommended, retryOption, reviseOption } from "@/lib/questions";
import { countOf } from "@/lib/text";
import type { Fail, Plan, QuestionOption } from "@/lib/types";
import type { RunQuestionDraft, StageDefinition } from "../context";
import { codeSoFar, currentPlan, plan } from "./plan";

export const planCheck: StageDefinition = {
  name: "plan-check",
  label: "plan self-check",
  kind: "check",
  backTo: plan.name,
  rounds: 3,
  atLastRound: (run, _stage, fails) => noAgreedPlan(run, fails, "The plan is still incomplete."),
  async run(ctx) {
    const faults = planFaults(currentPlan(ctx).plan);
    return faults.length ? { kind: "fail", summary: faults.join(" "), feedback: faults.join("\n") } : { kind: "pass" };
  },
};

export function noAgreedPlan(run: Run, fails: Fail[], why: string, ...more: QuestionOption[]): RunQuestionDraft {
  return {
    kind: "plan-approval",
    question: `No agreed plan for ${run.orderId} after ${countOf(fails.length, "round")}. How should it go on?`,
    context: `${codeSoFar(run)} ${why}`,
    detail: fails.at(-1)?.feedback,
    recommendation: "Tell the planner how to resolve the open point.",
    options: [recommended(reviseOption("Redirect the planner", plan.name)), retryOption("More rounds"), ...more, DROP],
  };
}

const EVASIVE =
  /\b(TBD|TBC|to be (determined|decided|defined)|as (needed|necessary|appropriate|required)|(if|where|when) (needed|necessary|appropriate|possible)|and so (on|forth)|etc\b|somehow|figure (it |this |that )?out|(handle|cover) (the |all |any )?edge cases\s*(\.|$)|appropriate (error handling|tests|changes)|similar to step|(decide|implement|fill in) (it |this )?later)|^\s*TODO\b|\bTODO:|\?\?\?/i;

/** What keeps a plan from being reviewed at all. */
function planFaults(draft: Plan): string[] {
  const sections = {
    understanding: [draft.understanding],
    assumptions: draft.assumptions,
    impact: draft.impact,
    "success criteria": draft.successCriteria,
    steps: draft.steps.map(({ step }) => step),
  };
  const missing = Object.entries(sections).filter(([, items]) => !items.some((item) => item.trim()));
  const vague = draft.impact.filter(
    (path) => /[*?]/.test(path) || /^(\.\.?)?\/*$|^(\/|\.\.\/)/.test(posix.normalize(path.trim())),
  );
  return [
    ...missing.map(([name]) => `The section "${name}" is missing.`),
    ...vague.map((path) => `"${path}" in the impact list is not the path of one file in the repo.`),
    ...draft.steps.flatMap(({ step, verify }, index) => {
      const evasive = (EVASIVE.exec(step) ?? EVASIVE.exec(verify))?.[0];
      return [
        ...(verify.trim() ? [] : [`Step ${index + 1} has no verification.`]),
        ...(evasive ? [`Step ${index + 1} is evasive ("${evasive.trim()}"). Say exactly what is done.`] : []),
      ];
    }),
  ];
}

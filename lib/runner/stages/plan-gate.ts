import { ABORT, approveOption, listFindings, recommended, reviseOption } from "@/lib/questions";
import { gateAlwaysAsks, wasWithdrawn } from "@/lib/runs";
import { countOf } from "@/lib/text";
import type { QuestionDraft } from "@/lib/types";
import { endingsOf, type StageContext, type StageDefinition } from "../context";
import { codeSoFar, currentPlan, plan, planText } from "./plan";
import { planReview } from "./plan-review";

export const planGate: StageDefinition = {
  name: "plan-gate",
  label: "gate one",
  kind: "gate",
  backTo: plan.name,
  async run(ctx) {
    if (!gateAlwaysAsks(ctx.stage, ctx.run.mode, ctx.journal))
      return { kind: "pass", summary: "Both ratings are safe." };
    const objections = endingsOf(ctx.journal, planReview, "fail");
    const findings = objections.flatMap((fail) => fail.findings ?? []);
    const changes = objections.length
      ? `The plan review sent it back ${countOf(objections.length, "time")}.${findings.length ? ` It was revised for:\n\n${listFindings(findings)}` : ""}`
      : "The plan review changed nothing.";
    return { kind: "ask", question: planGateQuestion(ctx, changes) };
  },
};

function planGateQuestion(ctx: StageContext, changes: string): QuestionDraft {
  const { run, stage } = ctx;
  const withdrawn = wasWithdrawn(stage, ctx.journal);
  const approve = approveOption(run, "Approve the plan", stage.name);
  return {
    kind: "plan-approval",
    cause: `plan-gate:${run.id}`,
    project: run.project,
    question: `Build ${run.orderId} by this plan?`,
    context: `${codeSoFar(run)} ${changes}`,
    detail: planText(currentPlan(ctx).plan),
    recommendation: withdrawn
      ? "You withdrew an approval here. Approve the plan if it is right now, or ask for changes."
      : "Approve it if the assumptions are right: both agents rate it safe.",
    options: [withdrawn ? approve : recommended(approve), reviseOption("Ask for changes", plan.name), ABORT],
    words: { do: "revise", to: plan.name },
  };
}

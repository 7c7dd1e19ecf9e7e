import { ABORT, approveOption, listFindings, recommended, reviseOption } from "@/lib/questions";
import { gateAlwaysAsks, textOfPlanning, wasWithdrawn } from "@/lib/runs";
import { countOf } from "@/lib/text";
import type { JournalEntry, QuestionDraft } from "@/lib/types";
import { endingsOf, type StageContext, type StageDefinition } from "../context";
import { audit } from "./audit";
import { codeSoFar, plan } from "./plan";
import { planReview } from "./plan-review";

export const planGate: StageDefinition = {
  name: "plan-gate",
  label: "gate one",
  kind: "gate",
  backTo: plan.name,
  async run(ctx) {
    const audited = ctx.progress.passed.has(audit.name);
    if (!gateAlwaysAsks(ctx.stage, ctx.run.mode, ctx.journal))
      return { kind: "pass", summary: audited ? "The audit has passed." : "Both ratings are safe." };
    return { kind: "ask", question: planGateQuestion(ctx, audited) };
  },
};

function describeChanges(journal: JournalEntry[], audited: boolean): string {
  const { label } = audited ? audit : planReview;
  const objections = audited ? endingsOf(journal, audit, "fail") : endingsOf(journal, planReview, "fail");
  if (objections.length === 0) return `The ${label} changed nothing.`;
  // An audit's can run to dozens, which the run's page has by round.
  const findings = audited ? [] : objections.flatMap((fail) => fail.findings ?? []);
  return `The ${label} sent it back ${countOf(objections.length, "time")}.${findings.length ? ` It was revised for:\n\n${listFindings(findings)}` : ""}`;
}

function planGateQuestion({ run, stage, journal, progress }: StageContext, audited: boolean): QuestionDraft {
  const { backTo = plan.name } = stage;
  const withdrawn = wasWithdrawn(stage, journal);
  const approve = approveOption(run, audited ? "Approve the design" : "Approve the plan", stage.name);
  const judged =
    progress.passed.get(audited ? audit.name : planReview.name)?.how === "pass"
      ? `: ${audited ? "the audit has passed it" : "both agents rate it safe"}`
      : "";
  return {
    kind: "plan-approval",
    cause: `plan-gate:${run.id}`,
    project: run.project,
    question: `Build ${run.orderId} by this ${audited ? "design" : "plan"}?`,
    context: `${codeSoFar(run)} ${describeChanges(journal, audited)}`,
    detail: textOfPlanning(journal),
    recommendation: withdrawn
      ? `You withdrew an approval here. ${approve.label} if it is right now, or ask for changes.`
      : `Approve it if the ${audited ? "requirements" : "assumptions"} are right${judged}.`,
    options: [withdrawn ? approve : recommended(approve), reviseOption("Ask for changes", backTo), ABORT],
    words: { do: "revise", to: backTo },
  };
}

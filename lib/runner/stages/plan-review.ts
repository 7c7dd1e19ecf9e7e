import * as z from "zod";
import type { Run } from "@/db";
import { type AgentRole, findingSchema, type ReviewFinding } from "@/lib/agents";
import { approveOption, blockingFindings, listFindings } from "@/lib/questions";
import { positionOf } from "@/lib/runs";
import type { QuestionOption, Stage } from "@/lib/types";
import { askInWorktree } from "../ask-agent";
import type { StageContext, StageDefinition } from "../context";
import { bullets, FINDINGS_RESULT, joinPrompt, promptSection, READ_ONLY, runBackground } from "../prompt";
import { describeRounds } from "../questions/rounds";
import { currentPlan, plan, RATING, type Rating, ratingSchema } from "./plan";
import { noAgreedPlan } from "./plan-check";

export const planReviewer = {
  name: "plan-reviewer",
  result: z.object({ rating: ratingSchema, findings: z.array(findingSchema).default([]) }),
} satisfies AgentRole;

export const planReview: StageDefinition<{ rating: Rating; findings: ReviewFinding[] }> = {
  name: "plan-review",
  label: "plan review",
  kind: "review",
  roles: [planReviewer],
  backTo: plan.name,
  rounds: 3,
  atLastRound: (run, stage, fails) =>
    noAgreedPlan(
      run,
      fails,
      `Findings by round: ${describeRounds(fails)}.`,
      approveWithGate(run, stage, "Build by this plan anyway"),
    ),
  async run(ctx) {
    const earlier = ctx.progress.fails.get(ctx.stage.name)?.at(-1)?.feedback;
    const reply = await askInWorktree(ctx, planReviewer, await planReviewerPrompt(ctx, earlier));
    if (reply.kind !== "reply") return reply;
    const { rating, findings } = reply.result;
    const own = currentPlan(ctx).rating;
    const summary = `The planner rates it ${own}, the reviewer ${rating}.`;
    if (own === "safe" && rating === "safe" && blockingFindings(findings).length === 0)
      return { kind: "pass", summary, rating, findings };
    const feedback = findings.length
      ? listFindings(findings)
      : "The plan is not yet safe by both ratings. Remove what is doubtful in it.";
    return { kind: "fail", summary, rating, findings, feedback };
  },
};

/** Whoever chooses this has read the plan, so the gate after the review need not ask again. */
export function approveWithGate(run: Run, { name, backTo }: Stage, label: string): QuestionOption {
  const gate = run.flow.slice(positionOf(run.flow, name)).find(({ kind }) => kind === "gate");
  return approveOption(run, label, name, ...(gate && gate.backTo === backTo ? [gate.name] : []));
}

/** The planner's own rating is left out, so that the two are independent. */
async function planReviewerPrompt(ctx: StageContext, earlier: string | undefined): Promise<string> {
  return joinPrompt(
    `You review the plan for one work order before anything is built. If you and the planner both rate it safe, it may be built with nobody watching. ${READ_ONLY} Test the plan against the code:`,
    bullets([
      "Would following it meet the order? Find the step for each requirement.",
      "Are its assumptions true, also those that it calls verified?",
      "Is the impact list complete, and do names agree throughout?",
      "Would the success commands fail today and pass once the order is done, without doing harm?",
    ]),
    await runBackground(ctx),
    earlier && "The plan has been revised for the findings below. Judge first whether they are settled.",
    promptSection("earlier-findings", earlier),
    `Return your rating and findings. ${RATING} ${FINDINGS_RESULT}`,
  );
}

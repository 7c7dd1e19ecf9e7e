import * as z from "zod";
import { type AgentRole, findingSchema, type ReviewFinding } from "@/lib/agents";
import { approveOption, blockingFindings, listFindings } from "@/lib/questions";
import { positionOf } from "@/lib/runs";
import { askInWorktree } from "../ask-agent";
import type { StageContext, StageDefinition } from "../context";
import { FINDINGS_RESULT, joinPrompt, promptSection, READ_ONLY, runBackground } from "../prompt";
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
  atLastRound(run, stage, fails) {
    // Whoever chooses this has read the plan, so the gate after the review need not ask again.
    const gate = run.flow.slice(positionOf(run.flow, stage.name)).find(({ kind }) => kind === "gate");
    const anyway = approveOption(
      run,
      "Build by this plan anyway",
      stage.name,
      ...(gate?.backTo === plan.name ? [gate.name] : []),
    );
    const counts = fails.map((fail) => blockingFindings(fail.findings).length);
    return noAgreedPlan(run, fails, `Findings by round: ${counts.join(" → ")}.`, anyway);
  },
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

/** The planner's own rating is left out, so that the two are independent. */
async function planReviewerPrompt(ctx: StageContext, earlier: string | undefined): Promise<string> {
  return joinPrompt(
    `You review the plan for one work order before anything is built. Test it against the code: is every requirement covered by a step, are the assumptions true, is the impact list complete, do names agree, and would the success commands prove the order done without doing harm? ${READ_ONLY}`,
    await runBackground(ctx),
    promptSection("earlier-findings", earlier),
    `Return your rating and findings. ${RATING} ${FINDINGS_RESULT}`,
  );
}

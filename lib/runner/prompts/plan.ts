import type { StageContext } from "../context";
import { background, FINDINGS_RESULT, prompt, QUESTION_RESULT, READ_ONLY, section } from "./parts";

const RATING = 'The rating is "safe" (ready to build), "warning" (a doubt remains) or "risk" (likely to go wrong).';

export async function plannerPrompt(ctx: StageContext): Promise<string> {
  return prompt(
    `You plan one work order before anything is built. ${READ_ONLY}`,
    await background(ctx),
    section("handoff", ctx.run.handoff),
    ctx.progress.passed.has("plan") && "Revise the plan above, and return it whole.",
    section("fix-this", ctx.progress.feedback.join("\n\n")),
    [
      'Return status "done", your own rating of the plan, and the plan in five sections:',
      "- understanding: what is asked, with one real example and the edge cases",
      "- assumptions: each labelled [verified] or [unverified]; say so if there are none",
      "- impact: the path of every file that will be added, changed or deleted, tests too, and nothing but the path",
      "- successCriteria: shell commands, and nothing else, that exit 0 once the order is done",
      "- steps: each with `step` and its verification, `verify`",
    ].join("\n"),
    `Before you return it, see that every requirement has a step, that no evasive wording is left, and that names agree throughout. ${RATING}`,
    QUESTION_RESULT,
  );
}

/** The planner's own rating is left out, so that the two are independent. */
export async function planReviewerPrompt(ctx: StageContext, earlier: string | undefined): Promise<string> {
  return prompt(
    `You review the plan for one work order before anything is built. Test it against the code: is every requirement covered by a step, are the assumptions true, is the impact list complete, do names agree, and would the success commands prove the order done without doing harm? ${READ_ONLY}`,
    await background(ctx),
    section("earlier-findings", earlier),
    `Return your rating and findings. ${RATING} ${FINDINGS_RESULT}`,
  );
}

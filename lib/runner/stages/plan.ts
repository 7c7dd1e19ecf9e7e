import { posix } from "node:path";
import * as z from "zod";
import type { Run } from "@/db";
import { type AgentRole, questionSchema } from "@/lib/agents";
import { changedPaths } from "@/lib/git";
import { planText, testerOf } from "@/lib/runs";
import type { Plan } from "@/lib/types";
import { askInWorktree } from "../ask-agent";
import { branchOf, endingsOf, evidenceFrom, type StageContext, type StageDefinition } from "../context";
import { joinPrompt, prerequisitesDelivered, promptSection, READ_ONLY, runBackground, WHEN_TO_ASK } from "../prompt";
import { agentQuestion } from "../questions/agent";

export const ratingSchema = z.enum(["risk", "warning", "safe"]);
export type Rating = z.infer<typeof ratingSchema>;

export const RATING =
  'The rating is "safe" (ready to build), "warning" (a doubt remains) or "risk" (likely to go wrong).';

/** Sections may come back empty: the plan's self-check names what is missing and sends it back. */
const planSchema = z.object({
  understanding: z.string().default(""),
  assumptions: z.array(z.string()).default([]),
  impact: z.array(z.string()).default([]),
  successCriteria: z.array(z.string()).default([]),
  steps: z.array(z.object({ step: z.string().default(""), verify: z.string().default("") })).default([]),
});

export const planner = {
  name: "planner",
  result: z.discriminatedUnion("status", [
    z.object({ status: z.literal("done"), plan: planSchema, rating: ratingSchema }),
    questionSchema,
  ]),
} satisfies AgentRole;

export const plan: StageDefinition<{ plan: Plan; rating: Rating }> = {
  name: "plan",
  label: "plan",
  kind: "work",
  roles: [planner],
  voidsLater: true,
  material: (evidence) => promptSection("plan", planText(evidence.plan)),
  decisions: (evidence) => evidence.plan.assumptions.map((text) => `The plan assumes: ${text}`),
  async run(ctx) {
    const reply = await askInWorktree(ctx, planner, await plannerPrompt(ctx));
    if (reply.kind !== "reply") return reply;
    const { result } = reply;
    if (result.status === "question") return { kind: "ask", question: agentQuestion(ctx, result, reply.denials) };
    return { kind: "pass", plan: result.plan, rating: result.rating };
  },
};

/** For the stages that judge a plan. */
export function currentPlan({ progress, run }: StageContext): { plan: Plan; rating: Rating } {
  const made = evidenceFrom(progress, plan);
  if (!made.plan || !made.rating) throw new Error(`Run ${run.id} has no plan yet.`);
  return { plan: made.plan, rating: made.rating };
}

/** For a question about a plan, which may be asked again after the build has begun. */
export function codeSoFar({ head, branch }: Run): string {
  return head?.patch ? `Main is untouched; the edits so far are on ${branch}.` : "No code has changed yet.";
}

async function plannerPrompt(ctx: StageContext): Promise<string> {
  const { check = "none" } = ctx.settings;
  const earlier = !ctx.progress.passed.has(plan.name) && endingsOf(ctx.journal, plan, "pass").at(-1)?.plan;
  return joinPrompt(
    `You plan one work order before anything is built. A builder who has not seen your reasoning will follow the plan, and may change only the files that it lists. Plan the smallest change that does all that the order asks, and verify in the code what you can. ${READ_ONLY}`,
    await runBackground(ctx),
    prerequisitesDelivered(ctx),
    promptSection("handoff", ctx.run.handoff),
    earlier && promptSection("plan-before-the-design-was-revised", planText(earlier)),
    (earlier || ctx.progress.passed.has(plan.name)) && "Revise the plan above, and return it whole.",
    testerOf(ctx.run.flow) &&
      "Follow the design. A tester writes the tests first, and the builder also brings the docs up to date: list the files of both.",
    [
      'Return status "done", your own rating of the plan, and the plan in five sections:',
      "- understanding: what is asked, with one real example and the edge cases",
      "- assumptions: each labelled [verified] or [unverified]; say so if there are none",
      "- impact: the path of every file that will be added, changed or deleted, tests too, and nothing but the path",
      "- successCriteria: shell commands, and nothing else, that exit 0 once the order is done",
      "- steps: each with `step` and its verification, `verify`",
    ].join("\n"),
    `${check === "none" ? "The project has no check of its own." : `The project's check, \`${check}\`, runs in any case.`} Your commands run unattended beside the code, without the owner's logins or production, so they must only test.`,
    `Before you return it, see that every requirement has a step, that no evasive wording is left, and that names agree throughout. ${RATING}`,
    WHEN_TO_ASK,
  );
}

/** The changed files that the impact list does not name. */
export function strayFiles({ impact }: Plan, changed: string[]): string[] {
  const planned = new Set(impact.map((path) => posix.normalize(path.trim().replaceAll("`", "")).normalize()));
  return changed.filter((path) => !planned.has(path.normalize()));
}

/** The files that the run has changed and that its plan does not name. None without a plan. */
export async function filesOutsidePlan({ repo, run, progress }: StageContext): Promise<string[]> {
  const { base, head } = branchOf(run);
  const made = evidenceFrom(progress, plan).plan;
  return made ? strayFiles(made, await changedPaths(repo, base, head.commit)) : [];
}

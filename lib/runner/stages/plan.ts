import { blocking, listFindings } from "@/lib/questions";
import { count } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import { askAgent, readOnly } from "../ask-agent";
import type { StageContext } from "../context";
import { planFaults } from "../plan/check";
import { planText } from "../plan/text";
import { plannerPrompt, planReviewerPrompt } from "../prompts/plan";
import { agentQuestion } from "../questions/agent";
import { planGateQuestion } from "../questions/gates";
import { openWorktree } from "../worktree/open";

export async function plan(ctx: StageContext): Promise<Outcome> {
  const worktree = await openWorktree(ctx);
  const text = await plannerPrompt(ctx);
  const reply = await readOnly(ctx, "planner", () => askAgent(ctx, "planner", worktree, () => text));
  if (reply.kind !== "reply") return reply;
  const { result } = reply;
  if (result.status === "question")
    return { kind: "ask", question: agentQuestion(ctx.run, result, "plan", reply.denials) };
  return { kind: "pass", plan: result.plan, rating: result.rating };
}

function planOf({ progress, run }: StageContext) {
  const { plan, rating } = progress.passed.get("plan")?.evidence ?? {};
  if (!plan) throw new Error(`Run ${run.id} has no plan yet.`);
  return { plan, rating };
}

export async function planCheck(ctx: StageContext): Promise<Outcome> {
  const faults = planFaults(planOf(ctx).plan);
  return faults.length ? { kind: "fail", summary: faults.join(" "), feedback: faults.join("\n") } : { kind: "pass" };
}

export async function planReview(ctx: StageContext): Promise<Outcome> {
  const worktree = await openWorktree(ctx);
  const text = await planReviewerPrompt(ctx, ctx.progress.fails.get("plan-review")?.at(-1)?.feedback);
  const reply = await readOnly(ctx, "plan-reviewer", () => askAgent(ctx, "plan-reviewer", worktree, () => text));
  if (reply.kind !== "reply") return reply;
  const { rating, findings } = reply.result;
  const own = planOf(ctx).rating;
  const summary = `The planner rates it ${own}, the reviewer ${rating}.`;
  if (own === "safe" && rating === "safe" && blocking(findings).length === 0)
    return { kind: "pass", summary, rating, findings };
  const feedback = findings.length
    ? listFindings(findings)
    : "The plan is not yet safe by both ratings. Remove what is doubtful in it.";
  return { kind: "fail", summary, rating, findings, feedback };
}

export async function planGate(ctx: StageContext): Promise<Outcome> {
  if (ctx.run.mode === "autonomous") return { kind: "pass", summary: "Both ratings are safe." };
  const raised = ctx.journal.flatMap(({ stage, outcome }) =>
    stage === "plan-review" && outcome?.kind === "fail" ? [outcome] : [],
  );
  const findings = raised.flatMap((fail) => fail.findings ?? []);
  const changes = raised.length
    ? `The cross-review sent it back ${count(raised.length, "time")}.${findings.length ? ` It was revised for:\n\n${listFindings(findings)}` : ""}`
    : "The cross-review changed nothing.";
  return { kind: "ask", question: planGateQuestion(ctx.run, planText(planOf(ctx).plan), changes) };
}

import { and, desc, eq } from "drizzle-orm";
import { jobs } from "@/db/schema";
import type { ResultOf } from "@/lib/agents/results";
import type { Role } from "@/lib/config/schema";
import { agentFor } from "@/lib/config/settings";
import { chargedTo, SMALLEST_CAP } from "@/lib/dispatch/budget";
import type { Worktree } from "@/lib/git/worktree";
import { type Attach, consult } from "@/lib/jobs/agent";
import type { Denial } from "@/lib/process/types";
import { formatDuration } from "@/lib/text/duration";
import { listOf, usd, when } from "@/lib/text/words";
import { limitsOf, type StageContext } from "./context";
import { budgetQuestion, cannotStartQuestion, loginQuestion } from "./questions/agent";
import type { Outcome } from "./types";
import { discardEdits } from "./worktree/commit";

export type Reply<R extends Role> = { kind: "reply"; result: ResultOf<R>; denials: Denial[] };

/** Calls a role's agent for a stage. Whatever is not a result comes back as the stage's outcome. */
export async function askAgent<R extends Role>(
  ctx: StageContext,
  role: R,
  worktree: Worktree,
  prompt: (attach: Attach) => string,
): Promise<Reply<R> | Outcome> {
  const { chief, config, run, progress } = ctx;
  const agent = agentFor(config, run.project, role, ctx.terms.agents);
  const { budgetUsd } = limitsOf(ctx.terms, config);
  const spent = chargedTo(chief, run.id, progress.budget.since);
  const overBudget = (why: string): Outcome => ({ kind: "ask", question: budgetQuestion(run, budgetUsd, why) });
  // Reviewers that work side by side share what is left. A reviewer cannot be resumed, so each renewal doubles its cap.
  const share = (budgetUsd - chargedBefore(ctx, spent)) / (ctx.step.roles?.length ?? 1);
  const capUsd = Math.min(share, config.budget.perCall * 2 ** progress.budget.renewals);
  if (budgetUsd - spent < SMALLEST_CAP / 2 || capUsd < SMALLEST_CAP / 2) {
    return overBudget(
      `It has been charged ${usd(spent)} of ${usd(budgetUsd)}. A call that was stopped counts with its whole cap.`,
    );
  }

  const resume = role === "builder" ? conversationToResume(ctx, agent) : undefined;
  const report = await consult(ctx, { agent, role, worktree, prompt, capUsd, resume });
  if ("refused" in report) return { kind: "wait", on: report.refused, reason: report.reason };
  const { ending, denials } = report;
  const by = { agent, role };
  switch (ending.kind) {
    case "result":
      return { kind: "reply", result: ending.result, denials };
    case "crash":
      return { kind: "crash", cause: ending.cause, detail: ending.detail, by, denials };
    case "timeout": {
      const limit = formatDuration(ending.limit === "silence" ? config.dispatch.silence : ctx.timeoutMs);
      const detail = ending.limit === "silence" ? `No output for ${limit}.` : `Stopped after ${limit}.`;
      return { kind: "crash", cause: "timed out", detail, timedOut: ending.limit, by, denials };
    }
    case "cancelled":
      return { kind: "interrupted" };
    case "capped":
      if (role !== "builder") return overBudget(`The ${role} did not finish within the cap of one call.`);
      return { kind: "again", summary: "The builder reached the cap of one call, and goes on in another." };
    case "usage-limit": {
      const until = ending.resetsAt === null ? "" : ` until ${when(ending.resetsAt, chief.now())}`;
      return { kind: "wait", on: "agent", reason: `${agent} is at its usage limit${until}` };
    }
    case "login":
      return { kind: "ask", question: loginQuestion(agent, ending.detail) };
    case "not-started":
      return { kind: "ask", question: cannotStartQuestion(agent, ending.detail) };
  }
}

/** What the run had been charged when this stage began. */
function chargedBefore({ chief, run, owner }: StageContext, spent: number): number {
  return spent - chargedTo(chief, run.id, (owner.stepId ?? 0) - 1);
}

/** A builder that was cut short, or that asked, goes on in its conversation. A fix round starts a new one. */
function conversationToResume({ chief, run, journal }: StageContext, agent: string): string | undefined {
  const last = journal.findLast((entry) => entry.stage === "build" && entry.outcome?.kind !== "ruling")?.outcome;
  if (!last || last.kind === "pass" || (last.kind === "crash" && !last.timedOut)) return undefined;
  const own = and(eq(jobs.runId, run.id), eq(jobs.what, "builder"), eq(jobs.agent, agent));
  return chief.db.select().from(jobs).where(own).orderBy(desc(jobs.seq)).get()?.session ?? undefined;
}

/** A read-only agent that changed the tree has crashed, whatever it said. */
export function changedTreeCrash(ctx: StageContext, role: Role, paths: string[]): Outcome {
  const by = { agent: agentFor(ctx.config, ctx.project, role, ctx.terms.agents), role };
  const what = paths.length ? `changed ${listOf(paths)}` : "moved the branch";
  return {
    kind: "crash",
    cause: "it changed files",
    detail: `The ${role} may only read, and it ${what}. That was undone.`,
    by,
  };
}

/** Runs read-only agents in the run's worktree, and undoes anything that they wrote. */
export async function readOnly<T>(ctx: StageContext, role: Role, work: () => Promise<T>): Promise<T | Outcome> {
  const result = await work();
  const { changes, nested, usedGit } = await discardEdits(ctx);
  const paths = [...changes.map((change) => change.path), ...nested];
  return paths.length || usedGit ? changedTreeCrash(ctx, role, paths) : result;
}

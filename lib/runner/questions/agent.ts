import { hash } from "node:crypto";
import type { Run } from "@/db";
import type { AgentQuestion } from "@/lib/agents";
import type { Denial } from "@/lib/process";
import {
  choicesOf,
  DROP,
  firstDenial,
  grantOptions,
  HOLD,
  recommended,
  retryOption,
  reviseOption,
} from "@/lib/questions";
import { agentAt } from "@/lib/runs";
import { listOf, usd } from "@/lib/text";
import type { QuestionDraft, QuestionOption } from "@/lib/types";
import type { StageContext } from "../context";

export function agentQuestion(
  { run, stage, terms }: StageContext,
  asked: AgentQuestion,
  denials: Denial[],
): QuestionDraft {
  const effect = { do: "revise", to: stage.name } as const;
  const choices = choicesOf(asked.options ?? [], asked.recommendation);
  const options = choices.map((choice, index): QuestionOption => ({ ...choice, key: String(index + 1), effect }));
  // A grant is for one project.
  const group = denials.length === 0 && terms.group;
  const words = hash("sha256", JSON.stringify([stage.name, asked.question, asked.options]), "base64url");
  return {
    kind: "agent-question",
    cause: `agent-question:${group ? `${group}:${words}` : run.id}`,
    project: group ? null : run.project,
    question: asked.question,
    context: group
      ? `The ${agentAt(stage)} has this question about the group ${group}. Your answer resumes each order in which it has asked that.`
      : `The ${agentAt(stage)} of ${run.orderId} has a question. Your answer resumes it.${firstDenial(denials)}`,
    recommendation: asked.recommendation || "The agent made no recommendation. Answer in your own words.",
    options: [
      ...(options.length ? options : [reviseOption("Answer in words", stage.name)]),
      ...grantOptions(denials, effect),
      DROP,
    ],
    words: effect,
  };
}

export function nestedRepoQuestion({ run, stage }: StageContext, paths: string[]): QuestionDraft {
  return {
    kind: "setup",
    cause: `nested:${run.id}`,
    project: run.project,
    question: `The ${agentAt(stage)} changed ${listOf(paths)}, which is a separate git repo. What should happen to those changes?`,
    context: `A commit on ${run.branch} cannot hold changes inside a submodule or another repo. They are kept in ${run.worktree}, and nothing was merged.`,
    recommendation: "Take what you want from there, undo the rest, and try again.",
    options: [
      recommended(retryOption("I have moved or undone them; try again")),
      reviseOption(`Tell the ${agentAt(stage)} what to do`, stage.name),
      DROP,
    ],
  };
}

export function loginQuestion(agent: string, detail: string): QuestionDraft {
  return {
    kind: "login",
    cause: `login:${agent}`,
    project: null,
    question: `${agent} is not logged in, or its account was refused. Fix that, then retry.`,
    context: "Every order that needs it waits, and continues when you answer. Their work is kept.",
    detail,
    recommendation: `Start ${agent} in a terminal. Log in, or add credit if it says that none is left. Then try again.`,
    options: [recommended(retryOption("It works again; try again")), HOLD],
    stopsAgent: agent,
  };
}

/** `agent` is null where it was a check that could not start. */
export function cannotStartQuestion(agent: string | null, detail: string): QuestionDraft {
  return {
    kind: "setup",
    // A missing sandbox is one cause, whether an agent or a check meets it.
    cause: `cannot-start:${detail}`,
    project: null,
    question: `${agent ?? "The check"} cannot start on this machine. Fix the cause, then retry.`,
    context: "It did not run, with or without a sandbox. Every order that needs it waits.",
    recommendation: detail,
    options: [recommended(retryOption("It is fixed; try again")), HOLD],
    stopsAgent: agent ?? undefined,
  };
}

export function budgetQuestion(run: Run, budgetUsd: number, why: string): QuestionDraft {
  return {
    kind: "budget",
    cause: `budget:${run.id}`,
    project: run.project,
    question: `${run.orderId} has used up its budget. Give it another ${usd(budgetUsd)}?`,
    context: `${why} The work so far is kept${run.branch ? ` on ${run.branch}` : ""}.`,
    recommendation: run.head?.patch
      ? "Look at the work so far, and let it go on if it is close."
      : "Split the order: it has no change to show yet.",
    options: [retryOption(`Go on with another ${usd(budgetUsd)}`), HOLD, DROP],
  };
}

import type { Run } from "@/db";
import { DROP, firstDenial, grantOptions, HOLD, recommended, retryOption } from "@/lib/questions";
import type { Crash, QuestionDraft, Stage } from "@/lib/types";
import type { StageCatalog } from "../context";

export function describeBranch(run: Run): string {
  if (run.landed) return "The work is on main.";
  return run.head?.patch ? `Nothing was merged; the work is kept on ${run.branch}.` : "Nothing was merged.";
}

export function crashQuestion(run: Run, stage: Stage, crash: Crash, catalog: StageCatalog): QuestionDraft {
  const { project, orderId } = run;
  const denied = firstDenial(crash.denials);
  const common = {
    project,
    detail: crash.detail,
    options: [recommended(retryOption("Try again")), ...grantOptions(crash.denials), HOLD],
  } satisfies Partial<QuestionDraft>;

  if (crash.service) {
    return {
      ...common,
      kind: "setup",
      cause: serviceCause(project),
      question: `A service of ${project} does not run. Try again?`,
      context: `Chief tried twice: ${crash.cause}. No round was spent, and no work was lost.${denied}`,
      recommendation: `Fix the service in Settings or on main, then try again. \`chief doctor --rehearse ${project}\` tries it on main.`,
    };
  }
  if (crash.by && crash.timedOut) {
    const silent = crash.timedOut === "silence";
    return {
      ...common,
      kind: "timeout",
      cause: `timeout:${run.id}`,
      question: `The ${crash.by.role} of ${orderId} ${silent ? "went silent" : "ran out of time"}. Let it go on?`,
      context: `It was stopped, with all that it had started. ${describeBranch(run)}${denied}`,
      recommendation: silent
        ? "Try again: a stalled connection is the usual cause."
        : "Let it go on once. If it runs out again, split the order.",
      options: [...common.options, DROP],
    };
  }
  if (crash.by) {
    const { agent, role } = crash.by;
    return {
      ...common,
      kind: "crash",
      // A grant is for one project, so a denial makes the cause that project's.
      cause: `crash:${agent}:${role}:${crash.cause}${denied && `:${project}`}`,
      project: denied ? project : null,
      question: `The ${role} (${agent}) crashed twice: ${crash.cause}. Try again?`,
      context: `The crash does not mean that the work is wrong, and the work is kept. Trying again resumes at ${stage.label}.${denied}`,
      recommendation: "Run `chief doctor`, then try again.",
    };
  }
  return {
    ...common,
    kind: "crash",
    cause: `${stage.name}:${project}`,
    question: `Chief cannot finish the ${stage.label} stage for ${project}. Try again?`,
    context: `It tried twice: ${crash.cause.replace(/\.$/, "")}. No work was lost.`,
    recommendation: "Fix the cause, then try again.",
    ...(crash.setup && setupFailure(project)),
    ...catalog.get(stage.name)?.afterCrash?.(run, crash),
  };
}

export const serviceCause = (project: string) => `service:${project}`;
export const setupCause = (project: string) => `setup:${project}`;

export function setupFailure(project: string): Partial<QuestionDraft> {
  return {
    kind: "setup",
    cause: setupCause(project),
    question: `Chief cannot set up a checkout for ${project}. Try again?`,
  };
}

import type { Run } from "@/db";
import { DROP, describeDenial, grant, HOLD, recommended, retry } from "@/lib/questions";
import { type Crash, type QuestionDraft, STAGE_NAMES, type Stage } from "@/lib/types";

export function whereTheWorkIs(run: Run): string {
  if (run.landed) return "The work is on main.";
  return run.head?.patch ? `Nothing was merged; the work is kept on ${run.branch}.` : "Nothing was merged.";
}

export function crashQuestion(run: Run, stage: Stage, crash: Crash): QuestionDraft {
  const { project, orderId } = run;
  const denied = crash.denials?.[0] ? ` ${describeDenial(crash.denials[0])}` : "";
  const common = {
    project,
    detail: crash.detail,
    options: [recommended(retry("Try again")), ...grant(crash.denials), HOLD],
    words: { do: "retry" },
  } satisfies Partial<QuestionDraft>;

  if (crash.by && crash.timedOut) {
    const silent = crash.timedOut === "silence";
    return {
      ...common,
      kind: "timeout",
      cause: `timeout:${run.id}`,
      question: `The ${crash.by.role} of ${orderId} ${silent ? "went silent" : "ran out of time"}. Let it go on?`,
      context: `It was stopped, with all that it had started. ${whereTheWorkIs(run)}${denied}`,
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
      context: `A crash is no verdict on the work, which is kept. Trying again resumes at ${STAGE_NAMES[stage]}.${denied}`,
      recommendation: "Run `chief doctor`, then try again.",
    };
  }
  if (stage === "check") {
    return {
      ...common,
      kind: "crash",
      cause: `check-crash:${project}:${crash.cause}`,
      question: `The check of ${project} did not come to a result: ${crash.cause}. Try again?`,
      context: `That is neither a pass nor a failure. Nothing was merged, and the work is kept on its branch.${denied}`,
      recommendation: `Try the command with \`chief doctor --rehearse ${project}\`, then try again.`,
    };
  }
  const setup = stage === "prepare" || crash.setup;
  return {
    ...common,
    kind: setup ? "setup" : "crash",
    cause: `${setup ? "setup" : stage}:${project}`,
    question: `Chief cannot ${setup ? "set up a checkout" : `finish the ${STAGE_NAMES[stage]} stage`} for ${project}. Try again?`,
    context: `It tried twice: ${crash.cause.replace(/\.$/, "")}. No work was lost.`,
    recommendation: "Fix the cause, then try again.",
  };
}

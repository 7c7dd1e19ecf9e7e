import type { Run } from "@/db";
import type { ProjectContext } from "@/lib/jobs";
import { recommended } from "@/lib/questions";
import { countOf, listOf } from "@/lib/text";
import type { QuestionDraft } from "@/lib/types";
import { DEFER } from "./options";

export interface DueSteps {
  run: Run;
  steps: string[];
}

const listSteps = (due: DueSteps[]) =>
  due.map(({ run, steps }) => [`${run.orderId}:`, ...steps.map((step) => `- ${step}`)].join("\n")).join("\n\n");

export const mergedStepsCause = (project: string) => `merged-steps:${project}`;

export function mergedStepsQuestion(project: string, due: DueSteps[]): QuestionDraft {
  const count = due.flatMap(({ steps }) => steps).length;
  const ids = due.map(({ run }) => run.orderId);
  const [it, is] = count > 1 ? ["them", "They are"] : ["it", "It is"];
  return {
    kind: "owner-steps",
    cause: mergedStepsCause(project),
    project,
    question: `${listOf(ids, 3)} ${ids.length > 1 ? "need" : "needs"} ${countOf(count, "step")} from you before you push or deploy ${project}. Have you done ${it}?`,
    context: `The builder named ${it}; read ${it} before you act. The work is on main, and Chief cannot hold your own push or deploy. No order waits for this.`,
    detail: listSteps(due),
    recommendation: `Do not push or deploy ${project} until you have done ${it}.`,
    options: [
      recommended({
        key: "defer",
        label: "Not yet",
        detail: "Chief asks again when the project's next order is done.",
        effect: { do: "dismiss" },
      }),
      {
        key: "approve",
        label: `${is} done`,
        detail: "Chief cannot check that, and does not ask again.",
        effect: { do: "steps-done", runs: due.map(({ run }) => run.id) },
      },
    ],
  };
}

/** `waiting` is an order that wants this release. */
export function ownerStepsQuestion({ project }: ProjectContext, due: DueSteps[], waiting: string): QuestionDraft {
  const count = due.flatMap(({ steps }) => steps).length;
  const ids = due.map(({ run }) => run.orderId);
  const [it, is] = count > 1 ? ["them", "They are"] : ["it", "It is"];
  return {
    kind: "owner-steps",
    cause: `owner-steps:${project}`,
    project,
    question: `${listOf(ids, 3)} ${ids.length > 1 ? "need" : "needs"} ${countOf(count, "step")} from you before ${project} ships. Have you done ${it}?`,
    context: `The builder named ${it}; read ${it} before you act. Chief has pushed and deployed nothing of this, and orders that land meanwhile wait too.`,
    detail: listSteps(due),
    recommendation: `Wait until you have done ${it}. “Release now” on the run's page, or \`chief run ${waiting}\`, then brings this question back.`,
    options: [
      recommended({
        ...DEFER,
        label: "Not yet; leave it merged, not live",
        detail: "The next release asks again.",
      }),
      {
        key: "approve",
        label: `${is} done; ship`,
        detail: "Chief cannot check that, and does not ask again.",
        effect: { do: "steps-done", runs: due.map(({ run }) => run.id) },
      },
    ],
  };
}

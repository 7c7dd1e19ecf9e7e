import type { Run } from "@/db";
import type { RefusedEdit } from "@/lib/agents";
import { DROP } from "@/lib/questions";
import { writerOf } from "@/lib/runs";
import { listOf } from "@/lib/text";
import type { QuestionDraft } from "@/lib/types";
import { describeEdits, namesOf } from "../refused-edits";
import { describeBranch } from "./crash";

export function refusedEditsQuestion(run: Run, edits: RefusedEdit[]): QuestionDraft {
  const these = edits.length > 1 ? "these edits" : "this edit";
  const to = writerOf(run.flow)?.name ?? run.stage;
  return {
    kind: "setup",
    cause: `refused-edits:${run.id}`,
    project: run.project,
    question: `The builder of ${run.orderId} was refused ${listOf(namesOf(edits), 3)}. Allow ${edits.length > 1 ? "them" : "it"}?`,
    context: `The agent's CLI refuses edits that could later run code on your machine, so the order may not be complete. ${describeBranch(run)}`,
    detail: describeEdits(edits),
    recommendation: `Read ${these}, and allow ${edits.length > 1 ? "them" : "it"} if the order asked for that.`,
    options: [
      {
        key: "approve",
        label: `Make ${these} and go on`,
        detail: "The whole change is checked and reviewed again before it lands.",
        effect: { do: "revise", to, edits },
      },
      {
        key: "without",
        label: `Go on without ${these}`,
        detail: "The reviewer then judges the rest by itself.",
        effect: { do: "revise", to, edits: [] },
      },
      DROP,
    ],
  };
}

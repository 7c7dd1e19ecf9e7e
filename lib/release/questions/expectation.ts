import type { Run } from "@/db";
import { DROP, retryOption } from "@/lib/questions";
import type { QuestionDraft, QuestionOption } from "@/lib/types";

const REVERT: QuestionOption = {
  key: "revert",
  label: "Revert this order",
  detail: "The revert is checked, reviewed and deployed.",
  effect: { do: "revert" },
};

export function expectationQuestion(run: Run, detail: string): QuestionDraft {
  return {
    kind: "acceptance-failed",
    cause: `expectation:${run.id}`,
    project: run.project,
    question: `${run.orderId} is on main, but an expected result is missing. Choose how to continue.`,
    context: "Only the order's own expect fields failed, so nothing was rolled back. It does not count as done.",
    detail,
    recommendation: "If the expectation is wrong, correct it and approve the order again. Otherwise revert the order.",
    options: [retryOption("Look again", "accept"), REVERT, { ...DROP, detail: "Its commit stays on main." }],
  };
}

import { openQuestionFor, raiseQuestion, withdrawQuestion } from "@/lib/questions";
import { getRun, openStepsOfProject } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { mergedStepsCause, mergedStepsQuestion } from "./questions/owner-steps";

/** Where Chief ships nothing, the owner's own next push may be the deploy. Without `mayAsk`, only an open question is updated. */
export function askForMergedSteps(chief: Chief, project: string, mayAsk: boolean): void {
  const open = openQuestionFor(chief, mergedStepsCause(project));
  if (!open && !mayAsk) return;
  const due = [...openStepsOfProject(chief, project)]
    .map(([id, steps]) => ({ run: getRun(chief, id), steps }))
    .filter(({ run }) => run.delivery === "merged" && !run.revertedBy && !run.covers.repoReplaced);
  if (due.length) raiseQuestion(chief, mergedStepsQuestion(project, due), []);
  else if (open) withdrawQuestion(chief, open.id);
}

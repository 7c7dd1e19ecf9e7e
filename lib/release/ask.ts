import { isDeepStrictEqual } from "node:util";
import type { Release } from "@/db";
import { openQuestionById, openQuestionFor, raiseQuestion, rewordQuestion } from "@/lib/questions";
import { awaitsRelease, moveRun, unblockRuns } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import type { QuestionDraft } from "@/lib/types";
import { changedCause, productionCause } from "./questions/production";
import { leaveReleaseQuestion } from "./rule";
import { ordersOfRelease, ordersToRelease, updateRelease } from "./store";

/** Puts a release's question to the owner, with the orders that wait for it. The same question stays the same one. */
export function askAboutRelease(chief: Chief, release: Release, draft: QuestionDraft): void {
  const asked = openQuestionById(chief, release.questionId);
  const sameOptions = isDeepStrictEqual(asked?.options, JSON.parse(JSON.stringify(draft.options)));
  if (asked?.cause === draft.cause && sameOptions) rewordQuestion(chief, asked, draft);
  else if (draft.breaksProduction) withdrawProductionQuestion(chief, release.project);
  else if (asked) leaveReleaseQuestion(chief, release);

  // That was the same news, without a release that waits on it.
  if (draft.kind === "deploy-unknown" && draft.cause !== changedCause(release.project))
    withdrawChangedQuestion(chief, release.project);

  const aboard = ordersOfRelease(chief, release);
  const about = draft.breaksProduction || release.status === "done" ? aboard : ordersToRelease(chief, release.project);
  const named = draft.options.flatMap(({ effect }) => (effect.do === "revert" && effect.orders) || []);
  const questionId = raiseQuestion(chief, draft, [...about.map(({ order }) => order.id).sort(), ...named]);
  updateRelease(chief, release, { questionId });
  for (const { run } of about.filter((each) => each.run.status === "waiting" && awaitsRelease(each.run)))
    moveRun(chief, "dispatcher", run, { from: ["waiting"], to: "asking", restedAt: chief.now() });
}

export function withdrawProductionQuestion(chief: Chief, project: string): void {
  const question = openQuestionFor(chief, productionCause(project));
  if (question) unblockRuns(chief, question, { summary: "Production is settled." });
  withdrawChangedQuestion(chief, project);
}

function withdrawChangedQuestion(chief: Chief, project: string): void {
  const question = openQuestionFor(chief, changedCause(project));
  if (question) unblockRuns(chief, question, { summary: "Production has moved on." });
}

import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { type Question, questions } from "@/db";
import { inBatch } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { getOrder } from "@/lib/orders";
import { answerText, ordersOf, parseAnswer } from "@/lib/questions";
import { loadWorld } from "@/lib/queue";
import { setConfirmedMain, tidyReleases } from "@/lib/release";
import { type Chief, recordEvent } from "@/lib/store";
import type { AnswerInput } from "@/lib/types";
import { prepareEffect } from "./effects";
import { clearSentDrafts, withDrafts } from "./gate-drafts";
import { consequencesOfEffects } from "./option-consequences";

function getOpenQuestion(chief: Chief, id: number): Question {
  const question = chief.db.select().from(questions).where(eq(questions.id, id)).get();
  if (!question) throw new ChiefError("not-found", `There is no question ${id}. \`chief needs\` lists the open ones.`);
  if (question.closedAt === null) return question;
  const how = question.answer ? `was already answered: ${answerText(question.answer)}` : "no longer applies";
  throw new ChiefError("stale", `Question ${id} ${how}. Nothing was changed.`);
}

/** Checks an answer and changes nothing. `apply` gives it, for all the orders that wait, and says what happens now. */
export async function prepareAnswer(chief: Chief, id: number, given: AnswerInput) {
  const question = { ...getOpenQuestion(chief, id), orders: ordersOf(chief, id) };
  const reply = withDrafts(chief, question, given);
  const { answer, effect } = parseAnswer(question, reply);
  const applyEffect = await prepareEffect(chief, question, effect, answer, reply);
  const consequences = consequencesOfEffects(chief, loadWorld(chief), question)(effect);
  const apply = () => {
    let result = "";
    inBatch(chief, chief.actor, (batch) => {
      // Another tab may have answered it, or written to it, meanwhile.
      if (!isDeepStrictEqual(withDrafts(chief, getOpenQuestion(chief, id), given), reply))
        throw new ChiefError(
          "stale",
          `What you wrote for question ${id} has just changed. Read it, then answer again.`,
        );
      chief.db.update(questions).set({ answer, closedAt: chief.now() }).where(eq(questions.id, id)).run();
      clearSentDrafts(chief, question, reply);
      const about = ordersOf(chief, id);
      const data = { question: id, kind: question.kind, asked: question.question, answer: answerText(answer) };
      for (const orderId of about.length ? about : [undefined])
        recordEvent(chief, { ...batch, type: "answered", orderId, data });
      if (consequences.releases.length)
        setConfirmedMain(
          chief,
          about.flatMap((order) => getOrder(chief, order).runId ?? []),
          null,
        );
      result = applyEffect(batch);
      tidyReleases(chief, chief.actor);
    });
    return result;
  };
  return { question, reply, answer, effect, consequences, apply };
}

/** Answers at once, with no wait. */
export async function answerQuestion(chief: Chief, id: number, reply: AnswerInput): Promise<string> {
  return (await prepareAnswer(chief, id, reply)).apply();
}

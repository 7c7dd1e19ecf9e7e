import { eq } from "drizzle-orm";
import { type Question, questions } from "@/db";
import { inBatch } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { type AnswerInput, answerText, ordersOf, parseAnswer } from "@/lib/questions";
import { tidyReleases } from "@/lib/release";
import { type Chief, recordEvent } from "@/lib/store";
import { prepareEffect } from "./effects";

function getOpenQuestion(chief: Chief, id: number): Question {
  const question = chief.db.select().from(questions).where(eq(questions.id, id)).get();
  if (!question) throw new ChiefError("not-found", `There is no question ${id}. \`chief needs\` lists the open ones.`);
  if (question.closedAt === null) return question;
  const how = question.answer ? `was already answered: ${answerText(question.answer)}` : "no longer applies";
  throw new ChiefError("stale", `Question ${id} ${how}. Nothing was changed.`);
}

/** Answers a question for all the orders that wait on it. Returns a sentence on what happens now. */
export async function answerQuestion(chief: Chief, id: number, reply: AnswerInput): Promise<string> {
  const asked = getOpenQuestion(chief, id);
  const { answer, effect } = parseAnswer(asked, reply);
  const apply = await prepareEffect(chief, asked, effect, answer, reply);
  let result = "";
  inBatch(chief, chief.actor, (batch) => {
    // Another tab may have answered it meanwhile.
    getOpenQuestion(chief, id);
    chief.db.update(questions).set({ answer, closedAt: chief.now() }).where(eq(questions.id, id)).run();
    const about = ordersOf(chief, id);
    const data = { question: id, kind: asked.kind, asked: asked.question, answer: answerText(answer) };
    for (const orderId of about.length ? about : [undefined])
      recordEvent(chief, { ...batch, type: "answered", orderId, data });
    result = apply(batch);
    tidyReleases(chief, chief.actor);
  });
  return result;
}

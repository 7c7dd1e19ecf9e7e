import { eq } from "drizzle-orm";
import { type Question, questions } from "@/db";
import { inOneAct } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { choose, ordersOf, type Reply, spoken } from "@/lib/questions";
import { type Chief, recordEvent } from "@/lib/store";
import { prepareEffect } from "./effects";

function getOpenQuestion(chief: Chief, id: number): Question {
  const question = chief.db.select().from(questions).where(eq(questions.id, id)).get();
  if (!question) throw new ChiefError("not-found", `There is no question ${id}. \`chief needs\` lists the open ones.`);
  if (question.closedAt === null) return question;
  const how = question.answer ? `was already answered: ${spoken(question.answer)}` : "no longer applies";
  throw new ChiefError("stale", `Question ${id} ${how}. Nothing was changed.`);
}

/** Answers a question for all the orders that wait on it. Returns a sentence on what happens now. */
export async function answerQuestion(chief: Chief, id: number, reply: Reply): Promise<string> {
  const asked = getOpenQuestion(chief, id);
  const { answer, effect } = choose(asked, reply);
  const apply = await prepareEffect(chief, asked, effect, answer, reply);
  let said = "";
  inOneAct(chief, chief.actor, (act) => {
    // Another tab may have answered it meanwhile.
    getOpenQuestion(chief, id);
    chief.db.update(questions).set({ answer, closedAt: chief.now() }).where(eq(questions.id, id)).run();
    const about = ordersOf(chief, id);
    const data = { question: id, kind: asked.kind, asked: asked.question, answer: spoken(answer) };
    for (const orderId of about.length ? about : [undefined])
      recordEvent(chief, { ...act, type: "answered", orderId, data });
    said = apply(act);
  });
  return said;
}

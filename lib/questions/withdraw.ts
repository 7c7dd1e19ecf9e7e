import { and, eq, isNull } from "drizzle-orm";
import { type Question, questionOrders, questions } from "@/db";
import { type Chief, recordEvent } from "@/lib/store";
import { openQuestionsAbout, ordersOf } from "./open";

/** Closes a question whose cause has gone. */
export function withdrawQuestion(chief: Chief, id: number): void {
  chief.write(() => {
    const stillOpen = and(eq(questions.id, id), isNull(questions.closedAt));
    if (chief.db.update(questions).set({ closedAt: chief.now() }).where(stillOpen).run().changes)
      recordEvent(chief, { actor: "dispatcher", type: "withdrawn", data: { question: id } });
  });
}

/** Takes an order out of a question, which goes with its last order. */
export function leaveQuestion(chief: Chief, question: Question, orderId: string): void {
  const link = and(eq(questionOrders.questionId, question.id), eq(questionOrders.orderId, orderId));
  chief.db.delete(questionOrders).where(link).run();
  if (ordersOf(chief, question.id).length === 0) withdrawQuestion(chief, question.id);
}

/** Broken production stays a question whatever becomes of the order that broke it. */
export function leaveQuestions(chief: Chief, orderId: string): void {
  for (const question of openQuestionsAbout(chief, orderId)) {
    if (!question.breaksProduction) leaveQuestion(chief, question, orderId);
  }
}

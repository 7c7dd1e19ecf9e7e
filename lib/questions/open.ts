import { and, eq, inArray, isNotNull, isNull } from "drizzle-orm";
import { type Question, questionOrders, questions } from "@/db";
import type { Chief } from "@/lib/store";

export type OpenQuestion = Question & { orders: string[] };

export function openQuestions(chief: Chief): OpenQuestion[] {
  const rows = chief.db.select().from(questions).where(isNull(questions.closedAt)).orderBy(questions.id).all();
  const open = new Map(rows.map((row): [number, OpenQuestion] => [row.id, { ...row, orders: [] }]));
  const ids = chief.db.select({ id: questions.id }).from(questions).where(isNull(questions.closedAt));
  for (const link of chief.db.select().from(questionOrders).where(inArray(questionOrders.questionId, ids)).all()) {
    open.get(link.questionId)?.orders.push(link.orderId);
  }
  return [...open.values()];
}

export function openQuestionFor(chief: Chief, cause: string): Question | undefined {
  const open = and(eq(questions.cause, cause), isNull(questions.closedAt));
  return chief.db.select().from(questions).where(open).get();
}

export function wasAnswered(chief: Chief, cause: string): boolean {
  const answered = and(eq(questions.cause, cause), isNotNull(questions.answer));
  return chief.db.select({ id: questions.id }).from(questions).where(answered).get() !== undefined;
}

export function openQuestionsAbout(chief: Chief, orderId: string): Question[] {
  return chief.db
    .select()
    .from(questionOrders)
    .innerJoin(questions, eq(questions.id, questionOrders.questionId))
    .where(and(eq(questionOrders.orderId, orderId), isNull(questions.closedAt)))
    .all()
    .map((row) => row.questions);
}

export function ordersOf(chief: Chief, questionId: number): string[] {
  const links = chief.db.select().from(questionOrders).where(eq(questionOrders.questionId, questionId)).all();
  return links.map((link) => link.orderId);
}

export function openQuestionById(chief: Chief, id: number | null): Question | undefined {
  const open = and(eq(questions.id, id ?? 0), isNull(questions.closedAt));
  return chief.db.select().from(questions).where(open).get();
}

import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Answer, Effect, QuestionKind, QuestionOption, Refinement } from "@/lib/types";
import { flag, id, json } from "./columns";
import { orders } from "./orders";

export const questions = sqliteTable(
  "questions",
  {
    id: id(),
    kind: text().$type<QuestionKind>().notNull(),
    cause: text().notNull(),
    project: text(),
    question: text().notNull(),
    context: text().notNull(),
    detail: text(),
    recommendation: text(),
    options: json<QuestionOption[]>().notNull(),
    words: json<Effect>(),
    breaksProduction: flag(),
    stopsAgent: text(),
    refinement: json<Refinement>(),
    /** When the advisor was asked about this decision. */
    advisedAt: integer(),
    /** "Later": it sorts last until then. */
    laterUntil: integer(),
    askedAt: integer().notNull(),
    closedAt: integer(),
    /** Null on a closed question: its cause went away. */
    answer: json<Answer>(),
  },
  (table) => [
    uniqueIndex("questions_open_cause").on(table.cause).where(sql`${table.closedAt} is null`),
    index("questions_closed").on(table.closedAt),
  ],
);

export const questionOrders = sqliteTable(
  "question_orders",
  {
    questionId: integer()
      .notNull()
      .references(() => questions.id),
    orderId: text()
      .notNull()
      .references(() => orders.id),
  },
  (table) => [primaryKey({ columns: [table.questionId, table.orderId] }), index("asked_about").on(table.orderId)],
);

export type Question = typeof questions.$inferSelect;

import { eq } from "drizzle-orm";
import { type Question, questionOrders, questions } from "@/db";
import { inheritAnswerDraft } from "@/lib/drafts";
import { type Chief, recordEvent } from "@/lib/store";
import type { QuestionDraft } from "@/lib/types";
import { openQuestionFor, ordersOf } from "./open";
import { withdrawQuestion } from "./withdraw";

/** Asks once per cause: if that question is already open, the orders join it. */
export function raiseQuestion(chief: Chief, draft: QuestionDraft, orderIds: string[]): number {
  return chief.write(() => {
    const { id } =
      stillFitting(chief, draft) ??
      chief.db
        .insert(questions)
        .values({ ...draft, askedAt: chief.now() })
        .returning()
        .get();
    inheritAnswerDraft(chief, { id, cause: draft.cause });
    for (const orderId of orderIds) joinQuestion(chief, { id, kind: draft.kind }, orderId);
    return id;
  });
}

/**
 * The open question of this cause. One that no order waits for, as a rehearsal asks, takes on the newer words and options.
 * It is withdrawn if an option would then do something other than what the owner may have read.
 */
function stillFitting(chief: Chief, draft: QuestionDraft): Question | undefined {
  const open = openQuestionFor(chief, draft.cause);
  if (!open || ordersOf(chief, open.id).length > 0) return open;
  const effects = new Map(open.options.map(({ key, effect }) => [key, JSON.stringify(effect)]));
  if (draft.options.some(({ key, effect }) => effects.has(key) && effects.get(key) !== JSON.stringify(effect))) {
    withdrawQuestion(chief, open.id);
    return undefined;
  }
  return chief.db.update(questions).set(draft).where(eq(questions.id, open.id)).returning().get();
}

export function joinQuestion(chief: Chief, { id, kind }: { id: number; kind: string }, orderId: string): void {
  const link = chief.db.insert(questionOrders).values({ questionId: id, orderId }).onConflictDoNothing().run();
  if (link.changes) recordEvent(chief, { actor: "dispatcher", type: "asked", orderId, data: { question: id, kind } });
}

/** Gives an open question newer words. Its options stay as they were shown. */
export function rewordQuestion(chief: Chief, open: Question, draft: QuestionDraft): void {
  const { question, context, recommendation, detail = null } = draft;
  const words = { question, context, detail, recommendation };
  if (Object.entries(words).some(([key, text]) => open[key as keyof typeof words] !== text))
    chief.db.update(questions).set(words).where(eq(questions.id, open.id)).run();
}

import { questionOrders, questions } from "@/db/schema";
import type { Chief } from "@/lib/chief";
import { recordEvent } from "@/lib/store/events";
import { openQuestionFor } from "./open";
import type { QuestionDraft } from "./types";

/** Asks once per cause: if that question is already open, the orders join it. */
export function raiseQuestion(chief: Chief, draft: QuestionDraft, orderIds: string[]): number {
  return chief.write(() => {
    const { id } =
      openQuestionFor(chief, draft.cause) ??
      chief.db
        .insert(questions)
        .values({ ...draft, askedAt: chief.now() })
        .returning()
        .get();
    for (const orderId of orderIds) joinQuestion(chief, { id, kind: draft.kind }, orderId);
    return id;
  });
}

export function joinQuestion(chief: Chief, { id, kind }: { id: number; kind: string }, orderId: string): void {
  const link = chief.db.insert(questionOrders).values({ questionId: id, orderId }).onConflictDoNothing().run();
  if (link.changes) recordEvent(chief, { actor: "chief", type: "asked", orderId, data: { question: id, kind } });
}

import { eq } from "drizzle-orm";
import { type Question, questions } from "@/db";
import type { Chief } from "@/lib/store";
import { draftKey } from "@/lib/types";
import { clearDraft, listDrafts, readDraft, writeDraftRow } from "./store";

/** A question that was withdrawn and is asked again, as a gate after Stop, gets the words that were typed for it. */
export function inheritAnswerDraft(chief: Chief, { id, cause }: Pick<Question, "id" | "cause">): void {
  const earlier = listDrafts(chief).findLast(({ kind, subject }) => {
    if (kind !== "answer") return false;
    const asked = chief.db
      .select()
      .from(questions)
      .where(eq(questions.id, Number(subject)))
      .get();
    return asked?.cause === cause && asked.closedAt !== null && asked.answer === null;
  });
  if (!earlier || readDraft(chief, draftKey.answer(id)) !== null) return;
  writeDraftRow(chief, draftKey.answer(id), { value: earlier.value });
  clearDraft(chief, earlier.key);
}

import { eq } from "drizzle-orm";
import { type Question, questions } from "@/db";
import type { Chief } from "@/lib/store";
import { type DraftKey, draftKey } from "@/lib/types";
import { clearDraft, listDrafts, readDraft, writeDraftRow } from "./store";

/** A question that was withdrawn and is asked again, as a gate after Stop, gets what was typed and chosen for it. */
export function inheritAnswerDraft(chief: Chief, { id, cause }: Pick<Question, "id" | "cause">): void {
  const all = listDrafts(chief);
  const keys: ((id: number) => DraftKey<unknown>)[] = [draftKey.answer, draftKey.followUp, draftKey.choices];
  for (const keyOf of keys) {
    const earlier = all.findLast(({ key, subject }) => {
      if (key !== keyOf(Number(subject))) return false;
      const asked = chief.db
        .select()
        .from(questions)
        .where(eq(questions.id, Number(subject)))
        .get();
      return asked?.cause === cause && asked.closedAt !== null && asked.answer === null;
    });
    if (!earlier || readDraft(chief, keyOf(id)) !== null) continue;
    writeDraftRow(chief, keyOf(id), { value: earlier.value });
    clearDraft(chief, earlier.key);
  }
}

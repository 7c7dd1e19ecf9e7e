import type { Run } from "@/db";
import type { Chief } from "@/lib/store";
import { draftKey, type LineComment } from "@/lib/types";
import { clearDraft, readDraft } from "./store";

export interface RunDrafts {
  /** `commentsAsText` puts them into words for the builder. */
  comments: LineComment[];
  note: string | null;
  /** The edited commit message. */
  message: string | null;
}

type RunRef = Pick<Run, "id" | "orderId">;

/** What the owner has written to a run and not sent. */
export function readRunDrafts(chief: Chief, run: RunRef): RunDrafts {
  return {
    comments: Object.values(readDraft(chief, draftKey.comments(run.id)) ?? {}).filter(({ text }) => text.trim()),
    note: readDraft(chief, draftKey.note(run.orderId))?.trim() || null,
    message: readDraft(chief, draftKey.message(run.id))?.trim() || null,
  };
}

/** Call it inside the transaction that sends these parts. */
export function clearRunDrafts(chief: Chief, run: RunRef, parts: (keyof RunDrafts)[]): void {
  for (const part of parts) clearDraft(chief, part === "note" ? draftKey.note(run.orderId) : draftKey[part](run.id));
}

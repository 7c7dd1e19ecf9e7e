import type { Question, Run } from "@/db";
import { clearDraftIf } from "@/lib/drafts";
import { ChiefError } from "@/lib/errors";
import { checkOwnerText, getOrder } from "@/lib/orders";
import { openQuestionsAbout, withdrawQuestion } from "@/lib/questions";
import { appendEntry, currentStage, isOpen, journalOf, latestRun, moveRun, noteTarget, readJournal } from "@/lib/runs";
import { type Chief, recordEvent } from "@/lib/store";
import { draftKey, isGate } from "@/lib/types";

/** The question of the gate at which the run waits. */
export function openGateOf(chief: Chief, run: Run | undefined): Question | undefined {
  return run?.status === "asking" ? openQuestionsAbout(chief, run.orderId).find(({ kind }) => isGate(kind)) : undefined;
}

/**
 * Sends the owner's note to a run. When the current stage ends, the planner or builder gets it, and all gates follow again.
 * A gate may have opened while the note was written. The note then asks for changes there. Says what happens now.
 */
export function sendNote(chief: Chief, id: string, words: string): string {
  const text = checkOwnerText(words);
  if (!text) throw new ChiefError("invalid", "The note is empty.");
  return chief.write(() => {
    const order = getOrder(chief, id);
    const run = latestRun(chief, order);
    if (!run || !isOpen(run)) throw new ChiefError("refused", `${order.id} is not running. Edit its text instead.`);
    if (run.landed || run.pull?.merging || (run.status === "working" && currentStage(run).kind === "land")) {
      throw new ChiefError(
        "refused",
        `${order.id} is landing or has landed, so no builder would read the note. Add a new order.`,
      );
    }
    const gate = openGateOf(chief, run);
    if (run.status === "asking" && !gate)
      throw new ChiefError("refused", `${order.id} waits for your answer. Put the note in that answer.`);
    const to =
      (gate && currentStage(run).backTo) || noteTarget(run.flow, readJournal(run.flow, journalOf(chief, run.id)))?.name;
    if (!to) throw new ChiefError("refused", `No stage of ${order.id} would read a note. Edit its text instead.`);
    appendEntry(chief, run, {
      kind: "ruling",
      ruling: { do: "revise", to },
      answers: gate?.kind ?? null,
      text,
      ...(gate && { unseen: true }),
    });
    recordEvent(chief, { actor: chief.actor, type: "note", orderId: order.id, data: { text } });
    clearDraftIf(chief, draftKey.note(order.id), (draft) => draft.trim() === words.trim());
    if (gate) withdrawQuestion(chief, gate.id);
    if (gate || run.status === "waiting")
      moveRun(chief, chief.actor, run, { from: [run.status], to: "ready", waiting: null });
    return gate
      ? "Your note asks for changes. The gate then asks again."
      : "The run gets your note when its current stage ends.";
  });
}

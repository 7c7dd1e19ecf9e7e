import type { Question, Run } from "@/db";
import { commentsAsText } from "@/lib/display";
import { clearDraft, clearRunDrafts, readDraft, readRunDrafts } from "@/lib/drafts";
import { ChiefError } from "@/lib/errors";
import { getOrder } from "@/lib/orders";
import { chosenOption, ordersOf, wordsEffect } from "@/lib/questions";
import { latestRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { countOf, listOf } from "@/lib/text";
import { type AnswerInput, type DraftKey, draftKey, isGate } from "@/lib/types";
import { withRefined } from "./refine";

/**
 * The reply with what the owner has written to a gate, wherever they wrote it. Asking for changes takes the words, the
 * note and the line comments along. Going ahead takes the commit message, and is refused over any of the others.
 */
export function withDrafts(chief: Chief, question: Question, reply: AnswerInput): AnswerInput {
  if (question.refinement) return withRefined(chief, question, reply, effectOf(question, reply) === "revise");
  const run = runAtGate(chief, question);
  if (!run) return reply;
  const { comments, note, message } = readRunDrafts(chief, run);
  const kept = readDraft(chief, draftKey.answer(question.id))?.trim();
  const typed = reply.text?.trim();
  switch (effectOf(question, reply)) {
    case "revise": {
      const drafted = reply.discardDrafts ? [] : [kept, note, commentsAsText(comments)];
      return { ...reply, text: [...new Set([typed, ...drafted])].filter(Boolean).join("\n\n") };
    }
    case "pass": {
      // The dashboard's one field at a gate is for what should change. A command's --text is meant for its option.
      const words = kept || (chief.actor === "dashboard" && typed);
      const unsent = [
        comments.length > 0 && countOf(comments.length, "line comment"),
        Boolean(note) && "a note",
        Boolean(words) && "words on what should change",
      ].filter((part) => part !== false);
      if (unsent.length && !reply.discardDrafts) {
        const wayOut =
          chief.actor === "cli"
            ? `\`chief answer ${question.id} revise\` sends that, and --discard-drafts goes ahead without it.`
            : "Ask for changes to send that, or remove it to go ahead.";
        throw new ChiefError(
          "refused",
          `You have written ${listOf(unsent)} for ${run.orderId}, not sent yet. ${wayOut}`,
        );
      }
      return question.kind === "final-approval" ? { ...reply, message: reply.message ?? message ?? undefined } : reply;
    }
    default:
      return reply;
  }
}

/** Clears the drafts that an answer has sent, and no others. Call it inside the answer's transaction. */
export function clearSentDrafts(chief: Chief, question: Question, reply: AnswerInput): void {
  const clearIfSent = (key: DraftKey<string | null>, sent = "") => {
    if (sent.includes(readDraft(chief, key)?.trim() ?? "")) clearDraft(chief, key);
  };
  clearIfSent(draftKey.answer(question.id), reply.text);
  clearIfSent(draftKey.followUp(question.id), reply.followUp);
  clearDraft(chief, draftKey.choices(question.id));
  const run = runAtGate(chief, question);
  const effect = effectOf(question, reply);
  if (effect === "split" || effect === "revise") clearDraft(chief, draftKey.refined(question.id));
  if (!run || (effect !== "revise" && effect !== "pass")) return;
  clearDraft(chief, draftKey.answer(question.id));
  clearRunDrafts(chief, run, ["comments", "note"]);
  if (effect === "pass" && question.kind === "final-approval") clearIfSent(draftKey.message(run.id), reply.message);
}

function effectOf(question: Question, { option }: AnswerInput) {
  const effect = (option === undefined ? wordsEffect(question) : chosenOption(question, option)?.effect)?.do;
  // More rounds on a plan revise it too.
  return effect === "retry" && question.kind === "plan-approval" ? "revise" : effect;
}

function runAtGate(chief: Chief, question: Question): Run | undefined {
  const [id] = isGate(question.kind) ? ordersOf(chief, question.id) : [];
  return id === undefined ? undefined : latestRun(chief, getOrder(chief, id));
}

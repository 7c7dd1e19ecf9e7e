import { useLayoutEffect, useRef, useState } from "react";
import { SLIP_MS } from "@/components/actions/confirm-dialog";
import { useUndoableAction } from "@/components/actions/use-undoable-action";
import { useDraft } from "@/components/data/use-draft";
import type { DescribedQuestion } from "@/lib/actions";
import { countOf, listOf } from "@/lib/text";
import { draftKey, isGate } from "@/lib/types";
import type { QuestionExtras } from "@/lib/views";

export type ShownQuestion = DescribedQuestion & Partial<QuestionExtras>;
export type ShownOption = ShownQuestion["options"][number];
export type AnswerForm = ReturnType<typeof useAnswerForm>;

export interface AnswerFormProps {
  question: ShownQuestion;
  onAnswered?: () => void;
}

/** The answer as the owner puts it together. Its words stay a draft until the answer has taken effect. */
export function useAnswerForm({ question, onAnswered }: AnswerFormProps) {
  const { id, waiting } = question;
  const wordsRef = useRef<HTMLTextAreaElement>(null);
  const [words, setWords] = useDraft(draftKey.answer(id), "");
  const [followUp, setFollowUp] = useDraft(draftKey.followUp(id), "");
  const [choices, setChoices] = useDraft(draftKey.choices(id), {});
  /** A chosen option that still needs text. */
  const picked = question.options.find(({ key }) => key === choices.option) ?? null;
  const dependents = choices.dependents ?? null;
  const setDependents = (chosen: "go" | "hold" | null) => setChoices({ ...choices, dependents: chosen ?? undefined });
  const [missing, setMissing] = useState<string | null>(null);
  const answer = useUndoableAction({ inline: true, onAccepted: onAnswered });
  const unsent = useUnsent(question, words);
  const ready = useSettled() && !question.pending;

  const text = words.trim();
  const dependentsWith = (option: ShownOption | null) =>
    (waiting && (dependents ?? (option && (waiting.heldBy.includes(option.key) ? "hold" : "go")))) || undefined;
  /** Going ahead at a gate would leave what the owner wrote unread. */
  const isBlocked = (option: ShownOption | null) => option?.key === "approve" && unsent !== "";

  const send = (option: ShownOption | null, plainRetry?: boolean) => {
    if (answer.busy || !ready) return;
    setMissing(null);
    if (!text && (!option || (option.needsText && !unsent))) {
      if (option !== picked) setChoices({ ...choices, option: option?.key });
      wordsRef.current?.focus();
    } else if (!option && !question.takesWords) {
      setMissing("Choose one of the options. Your text is sent with it.");
    } else if (waiting && !dependentsWith(option)) {
      setMissing("Say whether the waiting orders go ahead or are held, then send your answer.");
    } else {
      const chosen = { option: option?.key, dependents: dependentsWith(option) };
      answer.request({ do: "answer", question: id, ...chosen, text, followUp, plainRetry });
    }
  };

  return {
    ...{ wordsRef, words, setWords, picked, dependents, setDependents, dependentsWith, followUp, setFollowUp },
    ...{ send, ready, isBlocked },
    busy: answer.busy,
    dialog: answer.dialog,
    notice: question.pending
      ? "You have answered. It takes effect in a moment, unless you undo it."
      : unsent && `Not sent yet: ${unsent}. Ask for changes to send that, or remove it to go ahead.`,
    problem: missing ?? answer.error?.message ?? null,
  };
}

/** What the owner has written to a gate's run, as a list. The server checks the same. */
function useUnsent({ kind, runs, orders }: ShownQuestion, words: string): string {
  const [comments] = useDraft(draftKey.comments(runs[0] ?? 0), {});
  const [note] = useDraft(draftKey.note(orders[0] ?? ""), "");
  if (!isGate(kind)) return "";
  const lines = Object.values(comments).filter(({ text }) => text.trim()).length;
  const parts = [
    lines > 0 && countOf(lines, "line comment"),
    !!note.trim() && "your note",
    !!words.trim() && "your words",
  ];
  return listOf(parts.filter((part) => part !== false));
}

let lastLeftAt = Number.NEGATIVE_INFINITY;

/** False for a moment after a question has taken another's place, as a key that comes then was meant for that one. */
function useSettled(): boolean {
  const [settled, setSettled] = useState(true);
  useLayoutEffect(() => {
    const left = lastLeftAt + SLIP_MS - performance.now();
    const timer = left > 0 ? setTimeout(setSettled, left, true) : undefined;
    setSettled(left <= 0);
    return () => {
      clearTimeout(timer);
      lastLeftAt = performance.now();
    };
  }, []);
  return settled;
}

import { useRef, useState } from "react";
import type { POST } from "@/app/api/questions/answer/route";
import { useAction } from "@/components/data/use-action";
import { useDraft } from "@/components/data/use-draft";
import { toast } from "@/components/ui/toast";
import type { QuestionView } from "@/lib/queue";
import { draftKey } from "@/lib/types";
import type { QuestionExtras } from "@/lib/views";

export type ShownQuestion = QuestionView & Partial<QuestionExtras>;
export type ShownOption = ShownQuestion["options"][number];
export type AnswerForm = ReturnType<typeof useAnswerForm>;

export interface AnswerFormProps {
  question: ShownQuestion;
  /** Goes with the owner's words, as comments on a diff's lines do. */
  extraText?: string;
  /** At gate two: the commit message. */
  message?: string;
  onAnswered?: () => void;
}

/** The answer as the owner puts it together. Its text survives a refused answer and a visit to another page. */
export function useAnswerForm({ question, extraText, message, onAnswered }: AnswerFormProps) {
  const { id, waiting } = question;
  const wordsRef = useRef<HTMLTextAreaElement>(null);
  const [words, setWords] = useDraft(draftKey.answer(id), "");
  /** A chosen option that still needs text. */
  const [picked, setPicked] = useState<ShownOption | null>(null);
  const [dependents, setDependents] = useState<"go" | "hold" | null>(null);
  const [followUp, setFollowUp] = useState("");
  const [missing, setMissing] = useState<string | null>(null);
  const answer = useAction<typeof POST>("/api/questions/answer", {
    inline: true,
    onSuccess: ({ said }) => {
      toast(said);
      onAnswered?.();
    },
  });

  const text = [words.trim(), extraText].filter(Boolean).join("\n\n");
  const busy = answer.isPending || answer.isSuccess;
  const dependentsWith = (option: ShownOption | null) =>
    (waiting && (dependents ?? (option && (waiting.heldBy.includes(option.key) ? "hold" : "go")))) || undefined;

  const send = (option: ShownOption | null) => {
    if (busy) return;
    setMissing(null);
    if (!text && (!option || option.needsText)) {
      setPicked(option);
      wordsRef.current?.focus();
    } else if (!option && !question.takesWords) {
      setMissing("Choose one of the options. Your text is sent with it.");
    } else if (waiting && !dependentsWith(option)) {
      setMissing("Say whether the waiting orders go ahead or are held, then send your answer.");
    } else {
      answer.mutate({ id, option: option?.key, text, dependents: dependentsWith(option), followUp, message });
    }
  };

  return {
    ...{ wordsRef, words, setWords, picked, dependents, setDependents, dependentsWith, followUp, setFollowUp },
    ...{ send, busy },
    chosen: busy ? answer.variables?.option : picked?.key,
    problem: missing ?? answer.error?.message ?? null,
  };
}

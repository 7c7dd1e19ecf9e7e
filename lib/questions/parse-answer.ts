import type { Question } from "@/db";
import { ChiefError } from "@/lib/errors";
import { checkOwnerText } from "@/lib/orders";
import type { Answer, AnswerInput, Effect, QuestionOption } from "@/lib/types";

/**
 * What text without an option does, if the question asks for words: an agent's question, a decision, a command, a commit,
 * or what should change at a gate. Whether to go on takes an option, also in a question that 0.1.0 stored with `words`.
 */
export function wordsEffect({ kind, cause, words }: Pick<Question, "kind" | "cause" | "words">): Effect | undefined {
  if (!words) return undefined;
  const isOpenEnded = kind === "agent-question" || kind === "decision" || /^(plan|final)-gate:/.test(cause);
  return isOpenEnded || words.do === "set-check" || words.do === "declare-live" ? words : undefined;
}

/** By its key, or else by its label. */
export function chosenOption({ options }: Question, name: string): QuestionOption | undefined {
  const typed = name.trim().toLowerCase();
  return options.find(({ key }) => key === typed) ?? options.find(({ label }) => label.toLowerCase() === typed);
}

/** Reads the owner's reply against the question's options. */
export function parseAnswer(question: Question, input: AnswerInput): { answer: Answer; effect: Effect } {
  const text = checkOwnerText(input.text);
  const keys = question.options.map((option) => `${option.key} (${option.label})`).join(", ");
  const refuse = (why: string) => new ChiefError("invalid", `${why} Its options: ${keys}.`);
  const asMeant = (effect: Effect): Effect =>
    effect.do === "decide" ? { ...effect, dependents: input.dependents ?? effect.dependents } : effect;
  if (input.option === undefined) {
    const effect = wordsEffect(question);
    if (!text) throw refuse(`Question ${question.id} needs an option${effect ? " or text" : ""}.`);
    if (!effect) throw refuse(`Choose an option for question ${question.id}; text alone does not answer it.`);
    return { answer: { option: null, label: null, text }, effect: asMeant(effect) };
  }
  const option = chosenOption(question, input.option);
  if (!option) throw refuse(`Question ${question.id} has no option "${input.option}".`);
  if (option.needsText && !text)
    throw new ChiefError("invalid", `"${option.label}" also needs text. Add it with --text.`);
  const label = input.plainRetry && option.key === "retry" ? "Retry" : option.label;
  return { answer: { option: option.key, label, text }, effect: asMeant(option.effect) };
}

/** An answer as one text, for the record and for an agent. */
export function answerText({ label, text }: Answer): string {
  return [label, text].filter(Boolean).join(": ");
}

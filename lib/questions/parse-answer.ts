import type { Question } from "@/db";
import { ChiefError } from "@/lib/errors";
import { checkOwnerText } from "@/lib/orders";
import type { Answer, Effect } from "@/lib/types";

export interface AnswerInput {
  /** An option's key. */
  option?: string;
  text?: string;
  /** For a decision: whether the orders that wait on it go ahead, where the option does not say or is to be overridden. */
  dependents?: "go" | "hold";
  /** For a decision: the title of a dialog order that carries the decision out. */
  followUp?: string;
  /** At gate two: the commit message. */
  message?: string;
}

/** Reads the owner's reply against the question's options. */
export function parseAnswer(question: Question, input: AnswerInput): { answer: Answer; effect: Effect } {
  const text = checkOwnerText(input.text);
  const keys = question.options.map((option) => `${option.key} (${option.label})`).join(", ");
  const refuse = (why: string) => new ChiefError("invalid", `${why} Its options: ${keys}.`);
  if (input.option === undefined) {
    if (!text) throw refuse(`Question ${question.id} needs an option or text.`);
    if (!question.words) throw refuse(`Choose an option for question ${question.id}; text alone does not answer it.`);
    return { answer: { option: null, label: null, text }, effect: question.words };
  }
  const typed = input.option.trim().toLowerCase();
  const option =
    question.options.find(({ key }) => key === typed) ??
    question.options.find(({ label }) => label.toLowerCase() === typed);
  if (!option) throw refuse(`Question ${question.id} has no option "${input.option}".`);
  if (option.needsText && !text)
    throw new ChiefError("invalid", `"${option.label}" also needs text. Add it with --text.`);
  return { answer: { option: option.key, label: option.label, text }, effect: option.effect };
}

/** An answer as one text, for the record and for an agent. */
export function answerText({ label, text }: Answer): string {
  return [label, text].filter(Boolean).join(": ");
}

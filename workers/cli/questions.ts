import { answerQuestion } from "@/lib/actions";
import { askAboutMissedNights } from "@/lib/dispatch";
import { ChiefError } from "@/lib/errors";
import { type AnswerInput, ordersOf, syncDecisions } from "@/lib/questions";
import { listQuestions, type QuestionView, questionJson } from "@/lib/queue";
import { openRuns } from "@/lib/runs";
import { dispatcherPresence } from "@/lib/store";
import { listOf } from "@/lib/text";
import { indent, print, printIfJsonOrEmpty, printMessage } from "./output";
import { openForCommand } from "./session";

export function needs(options: { json?: boolean }): void {
  const chief = openForCommand();
  // A hold on a decision may have run out since anything last changed.
  syncDecisions(chief);
  if (dispatcherPresence(chief) === "down") askAboutMissedNights(chief);
  const questions = listQuestions(chief);
  if (printIfJsonOrEmpty(questions.map(questionJson), options, "Nothing needs you.")) return;
  print(questions.map(questionText).join("\n\n"));
  printMessage('\nAnswer with `chief answer QUESTION OPTION`, or `chief answer QUESTION --text "…"`.');
}

function questionText({ id, kind, orders, question, context, detail, recommendation, options }: QuestionView): string {
  const choices = options.map((option) => {
    const notes = [option.detail, option.needsText && "Needs --text.", option.recommended && "Recommended."].filter(
      Boolean,
    );
    return `${option.key}: ${option.label}${notes.length ? ` (${notes.join(" ")})` : ""}`;
  });
  const parts = [
    question,
    context,
    detail && indent(detail, "| "),
    recommendation && `Recommendation: ${recommendation}`,
    ...choices,
  ];
  return `Question ${id} · ${[kind, listOf(orders)].filter(Boolean).join(" · ")}\n${indent(parts.filter(Boolean).join("\n"))}`;
}

export async function answer(id: string, option: string | undefined, reply: AnswerInput): Promise<void> {
  if (!/^\d+$/.test(id))
    throw new ChiefError("not-found", `There is no question "${id}". \`chief needs\` lists them by number.`);
  const chief = openForCommand();
  print(await answerQuestion(chief, Number(id), { ...reply, option }));
  const about = ordersOf(chief, Number(id));
  if (!openRuns(chief).some((run) => run.status === "ready" && about.includes(run.orderId))) return;
  if (dispatcherPresence(chief) === "down")
    printMessage("Chief is not running. The work continues with `chief start` or `chief dispatch`.");
}

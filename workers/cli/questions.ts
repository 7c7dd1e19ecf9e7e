import { type DescribedQuestion, describeQuestions, goingAlong, prepareAnswer } from "@/lib/actions";
import { askAboutMissedNights } from "@/lib/dispatch";
import { ChiefError } from "@/lib/errors";
import { syncDecisions } from "@/lib/questions";
import { loadWorld, questionJson } from "@/lib/queue";
import { openRuns } from "@/lib/runs";
import { type Chief, dispatcherPresence } from "@/lib/store";
import { listOf } from "@/lib/text";
import type { AnswerInput } from "@/lib/types";
import { alongText, printConsequences } from "./consequences";
import { indent, print, printIfJsonOrEmpty, printMessage } from "./output";
import { openForCommand } from "./session";

export async function needs(options: { json?: boolean }): Promise<void> {
  const chief = openForCommand();
  // A hold on a decision may have run out since anything last changed.
  syncDecisions(chief);
  if (dispatcherPresence(chief) === "down") askAboutMissedNights(chief);
  const questions = describeQuestions(chief, loadWorld(chief));
  if (printIfJsonOrEmpty(questions.map(questionJson), options, "Nothing needs you.")) return;
  print((await Promise.all(questions.map((question) => questionText(chief, question)))).join("\n\n"));
  printMessage('\nAnswer with `chief answer QUESTION OPTION`. `--text "…"` adds your words.');
}

async function questionText(chief: Chief, described: DescribedQuestion): Promise<string> {
  const { id, kind, orders, question, context, detail, recommendation, options } = described;
  const along = await goingAlong(chief, [...new Set(options.flatMap(({ releases }) => releases))], orders);
  const choices = options.map((option) => {
    const notes = [
      option.detail,
      option.setsOff,
      option.needsText && "Needs --text.",
      option.recommended && "Recommended.",
    ].filter(Boolean);
    return `${option.key}: ${option.label}${notes.length ? ` (${notes.join(" ")})` : ""}`;
  });
  const parts = [
    question,
    context,
    detail && indent(detail, "| "),
    recommendation && `Recommendation: ${recommendation}`,
    ...choices,
    ...along.map((each) => `With a release: ${alongText(each)}`),
    described.takesWords && "--text alone answers it too.",
    described.pending && "You have answered it in the dashboard, and can still undo that there.",
  ];
  return `Question ${id} · ${[kind, listOf(orders)].filter(Boolean).join(" · ")}\n${indent(parts.filter(Boolean).join("\n"))}`;
}

export async function answer(id: string, option: string | undefined, reply: AnswerInput): Promise<void> {
  if (!/^\d+$/.test(id))
    throw new ChiefError("not-found", `There is no question "${id}". \`chief needs\` lists them by number.`);
  const chief = openForCommand();
  const { question, consequences, apply } = await prepareAnswer(chief, Number(id), { ...reply, option });
  const about = question.orders;
  print(apply());
  await printConsequences(chief, consequences, about);
  if (!openRuns(chief).some((run) => run.status === "ready" && about.includes(run.orderId))) return;
  if (dispatcherPresence(chief) === "down")
    printMessage("Chief is not running. The work continues with `chief start` or `chief dispatch`.");
}

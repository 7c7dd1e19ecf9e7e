import { settingsOf } from "@/lib/config";
import { findOrder } from "@/lib/orders";
import type { Denial } from "@/lib/process";
import { scannedProject } from "@/lib/projects";
import {
  describeDenial,
  grantOptions,
  noCheckCause,
  noCheckQuestion,
  openQuestionFor,
  ordersOf,
  raiseQuestion,
  redMainCause,
  withdrawQuestion,
} from "@/lib/questions";
import { isOpen, latestRun } from "@/lib/runs";
import { type Chief, readFact, writeFact } from "@/lib/store";
import type { Effect, QuestionDraft, QuestionOption } from "@/lib/types";
import { serviceCause } from "../questions/crash";
import { divergedCause } from "../questions/git";
import type { StageTrial } from "./parts";

/** These do something to an order, and there is none yet. */
const NEED_AN_ORDER: Effect["do"][] = ["hold", "drop", "redo", "defer", "revert", "revise", "pass", "in-main"];

const grantCause = (project: string) => `rehearsal:${project}`;

/**
 * Asks what the night would ask, with the night's causes, so that an answer holds for it and an order joins an open one.
 * Takes back what an earlier rehearsal asked about a part that has now been tried and does not ask it again.
 * Returns each part's question.
 */
export function raiseRehearsalQuestions(chief: Chief, project: string, tried: StageTrial[]): (number | undefined)[] {
  const drafts = tried.map((part) => draftFor(chief, project, part));
  const earlier = readFact(chief, "asked-by-day") ?? {};
  const asked: typeof earlier = {};
  // 0.1.0 kept no list of what it had asked.
  const candidates = { [grantCause(project)]: { project, part: null }, ...earlier };
  for (const [cause, about] of Object.entries(candidates)) {
    const open = openQuestionFor(chief, cause);
    if (!open || drafts.some((draft) => draft?.cause === cause)) continue;
    const parts = tried.filter(({ name }) => about.part === null || name === about.part);
    // Only a reply shows that an agent is logged in.
    const settled = parts.length > 0 && (about.project ? about.project === project : parts.some(({ ok }) => ok));
    if (settled && !runWaitsFor(chief, open.id)) withdrawQuestion(chief, open.id);
    else if (about.part !== null) asked[cause] = { project: about.project, part: about.part };
  }
  const ids = drafts.map((draft, index) => {
    if (!draft) return undefined;
    asked[draft.cause] = { project: draft.project, part: tried[index]?.name ?? "" };
    return raiseQuestion(chief, draft, []);
  });
  writeFact(chief, "asked-by-day", Object.keys(asked).length ? asked : null);
  return ids;
}

/** The question is then the run's, and only its answer lets the run go on. */
function runWaitsFor(chief: Chief, questionId: number): boolean {
  return ordersOf(chief, questionId).some((id) => {
    const order = findOrder(chief, id);
    const run = order && latestRun(chief, order);
    return run !== undefined && isOpen(run);
  });
}

/** Only what an answer can settle. Any other trouble is in the rehearsal's result. */
function draftFor(chief: Chief, project: string, { question, denial, detail }: StageTrial): QuestionDraft | undefined {
  if (question?.cause === noCheckCause(project)) {
    const suggested = scannedProject(chief, project)?.suggested;
    const hasSetup = settingsOf(chief.config(), project).setup !== undefined;
    return noCheckQuestion(project, suggested && { ...suggested, setup: hasSetup ? null : suggested.setup });
  }
  if (
    question?.kind === "deploy-unknown" ||
    question?.cause === divergedCause(project) ||
    question?.cause === serviceCause(project)
  )
    return withoutOrders(project, question, question.context);
  if (question?.kind === "login" || question?.cause === redMainCause(project)) {
    const found = `The rehearsal of ${project} found this, and an order would stop at it.`;
    return withoutOrders(project, question, denial ? `${found} ${describeDenial(denial)}` : found);
  }
  return denial && grantQuestion(project, denial, detail);
}

function withoutOrders(project: string, question: QuestionDraft, context: string): QuestionDraft {
  const byDay = (option: QuestionOption): QuestionOption =>
    option.effect.do === "retry"
      ? { ...option, label: "I have fixed it", detail: `\`chief doctor --rehearse ${project}\` tries it again.` }
      : option;
  const options = question.options.filter(({ effect }) => !NEED_AN_ORDER.includes(effect.do)).map(byDay);
  // An owner who logs in and forgets to answer must not lose the night to it.
  return { ...question, context, options, stopsAgent: undefined };
}

function grantQuestion(project: string, denial: Denial, detail: string): QuestionDraft {
  return {
    kind: "setup",
    cause: grantCause(project),
    project,
    question: `The sandbox denied something in the rehearsal of ${project}. Allow ${denial.value}?`,
    context: `${describeDenial(denial)} A grant holds for this project's builder and check.`,
    detail,
    recommendation: "Allow it if the project needs it and it holds no secret. Then rehearse again.",
    options: [...grantOptions([denial]), { key: "no", label: "Leave it denied", effect: { do: "dismiss" } }],
  };
}

import { type Env, readToken } from "@/lib/home";
import { secretsOf } from "@/lib/jobs";
import { runningUrl } from "@/lib/launch";
import { normalizeBody, normalizeTitle } from "@/lib/orders";
import { maskSecrets } from "@/lib/process";
import { scannedProject } from "@/lib/projects";
import { type QuestionView, questionJson } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { clip, listOf } from "@/lib/text";

export interface Message {
  /** One line. */
  title: string;
  /** All that a phone needs, with a link for each question. */
  text: string;
  /** For a desktop banner, which shows two or three lines. */
  brief: string;
  /** No link holds a token, and each only opens a page. */
  url: string;
  actions: { label: string; url: string }[];
  urgent: boolean;
  /** What a webhook gets. */
  json: Record<string, unknown>;
}

/** Each part has its share of bytes, so that none crowds out the recommendation or the other questions. */
const BYTES = { question: 400, context: 500, detail: 500, recommendation: 400, options: 400, orders: 200, title: 200 };
type Part = keyof typeof BYTES;

/** For a name and a cause of each other question. The first that lets the message fit is taken. */
const OTHERS_BYTES = [
  { name: 200, cause: 400 },
  { name: 120, cause: 160 },
  { name: 80, cause: 60 },
  { name: 60, cause: 0 },
];

/** The size in JSON, where a quote or a line break counts twice. */
const bytesOf = (text: string) => Buffer.byteLength(JSON.stringify(text)) - 2;

function fit(text: string, bytes: number): string {
  let size = 0;
  let kept = "";
  for (const sign of text) {
    size += bytesOf(sign);
    if (size > bytes) return `${kept.trimEnd()}…`;
    kept += sign;
  }
  return text;
}

/** Output says what failed at its end, and a list of findings at its start. */
function fitEnds(text: string, bytes: number): string {
  if (bytesOf(text) <= bytes) return text;
  const reversed = (each: string) => [...each].reverse().join("");
  return `${fit(text, bytes * 0.4)} ${reversed(fit(reversed(text).slice(0, bytes), bytes * 0.6))}`;
}

const line = (text: string, part: Part) => fit(normalizeTitle(text), BYTES[part]);

/** A question of no one project, as about an agent, is told from the others by its orders. */
function nameOf({ project, orders, question }: QuestionView): string {
  const about = project ?? listOf(orders, 2);
  return normalizeTitle(about ? `${about}: ${question}` : question);
}

function dashboardUrl(chief: Chief): string {
  const { publicUrl, port } = chief.config();
  return `${publicUrl ?? runningUrl(chief.home) ?? `http://127.0.0.1:${port}`}/`;
}

/**
 * The most urgent question in full, and each other one by name, cause and link, within `maxBytes`.
 * Secrets are masked before anything is cut.
 */
export function messageFor(chief: Chief, first: QuestionView, rest: QuestionView[], maxBytes = Infinity): Message {
  const home = dashboardUrl(chief);
  const prepare = (asked: QuestionView) => {
    const project = asked.project === null ? undefined : scannedProject(chief, asked.project);
    const secrets = [...secretsOf(chief.config(), chief.env, project), readToken(chief.home)];
    return { ...masked(asked, (text) => maskSecrets(text, secrets)), url: `${home}#question-${asked.id}` };
  };
  const [question, others] = [prepare(first), rest.map(prepare)];
  const advice = question.recommendation
    ? `Recommended: ${line(question.recommendation, "recommendation")}`
    : "There is no recommendation yet.";
  const options = question.options.map(({ key, label }) => `${key}: ${clip(label, 100)}`).join(" | ");
  const head = paragraphs(
    line(question.question, "question"),
    fit(normalizeBody(question.context), BYTES.context),
    fitEnds(normalizeBody(question.detail ?? ""), BYTES.detail),
    advice,
    lines(
      options && `Options: ${line(options, "options")}`,
      question.orders.length > 0 && `About: ${line(listOf(question.orders, 3), "orders")}`,
      `Answer: ${question.url}`,
      // A typed answer takes effect at once, so the command that is offered only looks.
      "In a terminal: chief needs",
    ),
  );
  const cause = causeOf(question, 160);
  return {
    title: line(nameOf(question), "title") + (others.length ? ` (and ${others.length} more)` : ""),
    text: withOthers(head, others, home, maxBytes),
    brief: lines(cause, advice, others.length > 0 && `Also: ${fit(others.map(nameOf).join(" · "), 300)}`),
    url: question.url,
    actions: [question, ...others].slice(0, 3).map(({ id, url }) => ({ label: `Open question ${id}`, url })),
    urgent: question.breaksProduction,
    json: { ...questionJson(question), more: others.length, others: others.map(questionJson) },
  };
}

type Piece = string | false | null;
const lines = (...pieces: Piece[]) => pieces.filter(Boolean).join("\n");
const paragraphs = (...pieces: Piece[]) => pieces.filter(Boolean).join("\n\n");

/** On one line: the output or findings, or else what happened. */
function causeOf({ detail, context }: QuestionView, bytes: number): string {
  return detail ? fitEnds(normalizeTitle(detail), bytes) : fit(normalizeTitle(context), bytes);
}

function withOthers(head: string, others: (QuestionView & { url: string })[], home: string, maxBytes: number): string {
  const entries = ({ name, cause }: (typeof OTHERS_BYTES)[number]) =>
    others.map((other) => lines(fit(nameOf(other), name), cause > 0 && causeOf(other, cause), other.url));
  const compose = (listed: string[]) => {
    const left = others.length - listed.length;
    return paragraphs(head, listed.length > 0 && "Also waiting:", ...listed, left > 0 && `… and ${left} more: ${home}`);
  };
  let listed: string[] = [];
  for (const shares of OTHERS_BYTES) {
    listed = entries(shares);
    if (bytesOf(compose(listed)) <= maxBytes) break;
  }
  while (listed.length > 0 && bytesOf(compose(listed)) > maxBytes) listed.pop();
  return compose(listed);
}

function masked(question: QuestionView, mask: (text: string) => string): QuestionView {
  return {
    ...question,
    question: mask(question.question),
    context: mask(question.context),
    detail: question.detail && mask(question.detail),
    recommendation: question.recommendation && mask(question.recommendation),
    options: question.options.map((option) => ({
      ...option,
      label: mask(option.label),
      detail: option.detail && mask(option.detail),
    })),
  };
}

export function testMessage(chief: Chief): Message {
  const [title, text] = ["A test message", "This channel works. Chief writes only when something needs you."];
  const url = dashboardUrl(chief);
  const question = { id: 0, kind: "test", orders: [], question: title, recommendation: text, options: [] };
  const json = { ...question, more: 0, others: [], url };
  const actions = [{ label: "Open Chief", url }];
  return { title, text: paragraphs(text, url), brief: text, url, actions, urgent: false, json };
}

export interface SendOptions {
  /** The channel's token or password. */
  secret: string | undefined;
  env: Env;
  signal: AbortSignal;
}

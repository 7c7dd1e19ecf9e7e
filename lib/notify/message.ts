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
  /** All that a phone needs, without the link. */
  text: string;
  /** For a desktop banner, which shows two or three lines. */
  brief: string;
  /** It holds no token. */
  url: string;
  urgent: boolean;
  /** What a webhook gets. */
  json: Record<string, unknown>;
}

/** ntfy refuses more than 4,096 bytes, and each part has its share so that none crowds out the recommendation. */
const BYTES = { question: 500, context: 900, recommendation: 700, options: 600, orders: 300, title: 200 };

function fit(text: string, part: keyof typeof BYTES): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(BYTES[part]));
  return read < text.length ? `${text.slice(0, read).trimEnd()}…` : text;
}

function dashboardUrl(chief: Chief): string {
  return `${runningUrl(chief.home) ?? `http://127.0.0.1:${chief.config().port}`}/`;
}

/** One question, and how many more it stands for. Secrets are masked before anything is cut. */
export function messageFor(chief: Chief, asked: QuestionView, more: number): Message {
  const project = asked.project === null ? undefined : scannedProject(chief, asked.project);
  const secrets = [...secretsOf(chief.config(), chief.env, project), readToken(chief.home)];
  const question = masked(asked, (text) => maskSecrets(text, secrets));
  const url = `${dashboardUrl(chief)}#question-${question.id}`;

  const line = (text: string, part: keyof typeof BYTES) => fit(normalizeTitle(text), part);
  const projectPrefix = question.project ? `${question.project}: ` : "";
  const rest = more > 0 ? ` (and ${more} more)` : "";
  const advice = question.recommendation
    ? `Recommended: ${line(question.recommendation, "recommendation")}`
    : "There is no recommendation yet.";
  const options = question.options.map(({ key, label }) => `${key}: ${clip(label, 100)}`).join(" | ");
  const parts = [
    line(question.question, "question"),
    fit(normalizeBody(question.context), "context"),
    advice,
    [
      options && `Options: ${line(options, "options")}`,
      question.orders.length > 0 && `About: ${line(listOf(question.orders, 3), "orders")}`,
      `Answer in the dashboard, or with: chief answer ${question.id}`,
    ]
      .filter(Boolean)
      .join("\n"),
    more > 0 && `… and ${more} more. \`chief needs\` lists them.`,
  ];
  return {
    title: line(projectPrefix + question.question, "title") + rest,
    text: parts.filter(Boolean).join("\n\n"),
    brief: advice,
    url,
    urgent: question.breaksProduction,
    json: { ...questionJson(question), more, url },
  };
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
  return { title, text, brief: text, url, urgent: false, json: { ...question, more: 0, url } };
}

export interface SendOptions {
  /** The channel's token or password. */
  secret: string | undefined;
  env: Env;
  signal: AbortSignal;
}

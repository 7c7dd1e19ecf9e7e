import type { Config, OrderAgents } from "@/lib/config";
import { type Attachment, readAttachments } from "@/lib/display";
import { parseDuration } from "@/lib/text";
import { type Fields, ORDER_FLOWS, type OrderFlow } from "@/lib/types";
import { readSlug } from "./format/slug";
import { parseSchedule, SCHEDULES, type Schedule } from "./schedule";

/** What an order's fields mean. */
export interface OrderTerms {
  after: string[];
  /** YYYY-MM-DD. */
  due: string | null;
  notBefore: string | null;
  every: Schedule | null;
  /** The name that it shares with the same order in other projects. */
  group: string | null;
  attachments: Attachment[];
  deploy: boolean;
  /** The order itself asks to wait at gate two; see `needsConfirm`. */
  confirm: boolean;
  flow: OrderFlow;
  timeoutMs: number | null;
  budgetUsd: number | null;
  agents: OrderAgents;
  expect: { file?: string; url?: string; text?: string };
  options: string[];
  recommend: string | null;
  /** Values that could mean two things. The order does not run until they are fixed. */
  problems: string[];
  /** Values that are ignored without risk. */
  notes: string[];
}

const FLOW_NAMES = ORDER_FLOWS.join(", ").replace(/, (?!.*,)/, " or ");

export function readTerms({ project, fields }: { project: string; fields: Fields }): OrderTerms {
  const problems: string[] = [];
  const notes: string[] = [];
  const read = <T>(name: string, expected: string, parse: (text: string) => T | null, complaints = problems) => {
    const text = fields[name];
    if (!text) return null;
    const value = parse(text);
    if (value === null) complaints.push(`"${name}: ${text}" is unclear; write ${expected}`);
    return value;
  };
  const expect = {
    file: read("expect-file", "one path", (text) => (text.includes(" | ") ? null : text)) ?? undefined,
    url: read("expect-url", "an address that starts with http:// or https://", parseUrl) ?? undefined,
    text: fields["expect-text"] || undefined,
  };
  if (expect.text && !fields["expect-file"] && !fields["expect-url"]) {
    problems.push("expect-text needs an expect-url or expect-file to look in");
  }
  const attachments = readAttachments(fields.attach);
  for (const { name } of attachments.filter(({ hash }) => !hash))
    problems.push(
      `"attach: ${name}" names no file that Chief has; attach it in the order's form, or with \`chief set --attach\``,
    );
  return {
    attachments,
    notBefore: read("not-before", "a date as YYYY-MM-DD", parseDate),
    every: read("every", SCHEDULES, parseSchedule),
    group: fields.group || null,
    after: parseAfter(fields.after ?? "", project),
    due: read("due", "a date as YYYY-MM-DD", parseDate, notes),
    deploy: read("deploy", "yes or no", parseSwitch) ?? true,
    // A run that began under 0.1.0 may carry any text here.
    confirm: read("confirm", "yes or no", parseSwitch) ?? Boolean(fields.confirm),
    flow: read("flow", FLOW_NAMES, parseFlow) ?? "quick",
    timeoutMs: read("timeout", "a duration such as 45m", (text) => parseDuration(text) || null),
    budgetUsd: read("budget", "an amount in USD such as 5", parseUsd),
    agents: { builder: fields.agent || undefined, reviewer: fields["review-agent"] || undefined },
    expect,
    options: (fields.options ?? "").split("|").flatMap((option) => option.trim() || []),
    recommend: fields.recommend || null,
    problems,
    notes,
  };
}

function parseAfter(text: string, project: string): string[] {
  if (/^(none|nothing|-|n\/a|\[\])?$/i.test(text)) return [];
  const names = text.split(/[,;|]/).flatMap((name) => name.replace(/^[\s[`"']+|[\s\]`"']+$/g, "") || []);
  const ids = names.map((name) => {
    const slash = name.indexOf("/");
    return `${slash < 0 ? project : name.slice(0, slash).trim().normalize()}/${readSlug(name.slice(slash + 1).trim())}`;
  });
  return [...new Set(ids)];
}

export function parseDate(text: string): string | null {
  const match = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:[T ].*)?$/.exec(text);
  if (!match) return null;
  const iso = `${match[1]}-${match[2]?.padStart(2, "0")}-${match[3]?.padStart(2, "0")}`;
  return new Date(iso).toJSON()?.startsWith(iso) ? iso : null;
}

function parseSwitch(text: string): boolean | null {
  if (/^(yes|true|on)$/i.test(text)) return true;
  return /^(no|false|off|none|never)$/i.test(text) ? false : null;
}

function parseFlow(text: string): OrderFlow | null {
  return ORDER_FLOWS.find((name) => name === text.toLowerCase()) ?? null;
}

function parseUsd(text: string): number | null {
  return Number(/^(?:\$|usd)?\s*(\d+(?:\.\d{1,2})?|0\.\d+)\s*(?:\$|usd)?$/i.exec(text)?.[1]) || null;
}

function parseUrl(text: string): string | null {
  return /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? text : null;
}

/** What is wrong with an order's fields, in a sentence, or null. */
export function fieldProblem(terms: OrderTerms, config: Config): string | null {
  const unknown = Object.values(terms.agents).filter((name) => name && !Object.hasOwn(config.agents, name));
  const problems = [...terms.problems, ...unknown.map((name) => `the config has no agent "${name}"`)];
  return problems.length ? problems.join("; ") : null;
}

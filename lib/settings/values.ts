import * as z from "zod";
import { flag, readDocument, toData } from "@/lib/config";
import { GENERAL_GROUPS, PROJECT_GROUPS, type SettingField } from "@/lib/display";
import { ChiefError } from "@/lib/errors";
import { parseJson } from "@/lib/process";

export function fieldsOf(project: string | undefined): SettingField[] {
  return (project === undefined ? GENERAL_GROUPS : PROJECT_GROUPS).flatMap((group) => group.fields);
}

export function pathOf(project: string | undefined, key: string): string[] {
  return project === undefined ? key.split(".") : ["projects", project, ...key.split(".")];
}

/** Each field as the file has it, "~/code" and "30m", not as it is understood. One that is not set is "". */
export function writtenValues(configText: string, project?: string): Record<string, string> {
  const data = toData(readDocument(configText));
  const within = (node: unknown, key: string): unknown =>
    Object.entries(node ?? {}).find(([name]) => name.normalize() === key)?.[1];
  return Object.fromEntries(
    fieldsOf(project).map((field) => [field.key, toText(field, pathOf(project, field.key).reduce(within, data))]),
  );
}

export function toText({ kind }: SettingField, value: unknown): string {
  if (value === undefined) return "";
  if (kind === "variables")
    return Object.entries(value ?? {})
      .map(variableLine)
      .join("\n");
  if (kind === "probes" || kind === "services") return JSON.stringify([value].flat());
  if (kind === "flag") return String(flag.parse(value));
  return [value].flat().join("\n");
}

/** In quotes only if the line could not hold it otherwise. */
function variableLine([name, value]: [string, unknown]): string {
  return `${name}=${/^[\s"']|\s$|\s#|[\r\n]/.test(String(value)) ? JSON.stringify(value) : value}`;
}

/** Without its quotes, and without a comment after it. */
function variableValue(written: string): string {
  const [, quoted] = /^\s*("(?:\\.|[^"\\])*"|'[^']*')\s*(?:#.*)?$/.exec(written) ?? [];
  if (!quoted) return written.replace(/\s#.*/, "").trim();
  const unescaped = parseJson(quoted);
  return typeof unescaped === "string" ? unescaped : quoted.slice(1, -1);
}

/** Also takes the lines of a pasted `.env`. */
function readVariables(label: string, text: string): Record<string, string> | undefined {
  const variables = new Map<string, string>();
  for (const [index, line] of text.split("\n").entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, name, written = ""] = /^(?:export\s+)?([^\s=]+)\s*=(.*)$/.exec(line.trim()) ?? [];
    const problem = !name ? `line ${index + 1} is not NAME=value` : variables.has(name) && `${name} is there twice`;
    if (!name || problem) throw new ChiefError("invalid", `${label}: ${problem}. Nothing was saved.`);
    variables.set(name, variableValue(written));
  }
  return variables.size ? Object.fromEntries(variables) : undefined;
}

const records = z.array(z.record(z.string(), z.union([z.string(), z.number()])));

/** What goes into the file for a field's text. Undefined takes the key out. The config's schema judges it. */
export function fromText({ kind, label }: SettingField, typed: string): unknown {
  const text = typed.trim();
  if (!text) return undefined;
  switch (kind) {
    case "list":
      return text.split("\n").flatMap((line) => line.trim() || []);
    case "names":
      return text.split(/\n|,(?=\s|$)/).flatMap((name) => name.trim() || []);
    case "flag":
      return text === "true";
    case "number":
      if (/^(\d+|\d*\.\d+)$/.test(text)) return Number(text);
      throw new ChiefError(
        "invalid",
        `${label}: write a plain number, such as 5 or 0.5, not "${text}". Nothing was saved.`,
      );
    case "variables":
      return readVariables(label, text);
    case "probes":
    case "services": {
      const read = records.safeParse(parseJson(text));
      if (read.success) return read.data;
      throw new ChiefError("invalid", `${label}: expected a list of ${kind}. Nothing was saved.`);
    }
    case "text":
    case "command":
    case "prose":
    case "agent":
      return text;
  }
}

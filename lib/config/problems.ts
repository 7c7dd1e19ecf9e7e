import { isAlias, isMap, isNode, isScalar, isSeq } from "yaml";
import type { z } from "zod";
import { ChiefError } from "@/lib/errors";
import { clip } from "@/lib/text";
import type { ConfigSource } from "./document";
import { hintForKey } from "./key-hints";

export interface ConfigProblem {
  path: PropertyKey[];
  message: string;
}

const MAX_SHOWN = 5;

export function configError(source: ConfigSource, problems: ConfigProblem[]): ChiefError {
  const lines = problems
    .map((problem) => ({ ...problem, line: lineOf(source, problem.path) }))
    .sort((a, b) => a.line - b.line)
    .slice(0, MAX_SHOWN)
    .map(({ line, path, message }) => {
      const key = path.length > 0 ? `${clip(path.map(String).join("."), 120)}: ` : "";
      return `config.yaml, line ${line}: ${key}${message}`;
    });
  if (problems.length > MAX_SHOWN) lines.push(`And ${problems.length - MAX_SHOWN} more.`);
  return new ChiefError("config", lines.join("\n"));
}

export function describeIssue(issue: z.core.$ZodIssue): ConfigProblem[] {
  const { path } = issue;
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({ path: [...path, key], message: `unknown key. ${hintForKey(path, key)}` }));
  }
  return [{ path, message: `${clip(expectation(issue), 300)}.` }];
}

function expectation(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_key") return issue.issues[0]?.message ?? issue.message;
  if (issue.code === "invalid_value") return `expected one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_type" && ["object", "record"].includes(issue.expected)) {
    return 'expected settings, each on its own line as "key: value"';
  }
  if (issue.code === "invalid_type" && issue.expected === "number" && /^[\d.]+$/.test(String(issue.input))) {
    return "expected a number, without quotes";
  }
  return issue.message;
}

/** The line of the key, or of the nearest one above it that the file has. */
function lineOf({ document, lineAt }: ConfigSource, path: PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    if (isSeq(node)) {
      node = node.items[Number(step)];
      if (isNode(node)) offset = node.range?.[0] ?? offset;
    } else if (isMap(node) && typeof step === "string") {
      const pair = node.items.find(({ key }) => isScalar(key) && key.value === step);
      if (isScalar(pair?.key)) offset = pair.key.range?.[0] ?? offset;
      node = pair?.value;
    }
  }
  return lineAt(offset);
}

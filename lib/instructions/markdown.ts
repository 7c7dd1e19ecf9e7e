import { parse } from "yaml";
import { blockAt } from "@/lib/text";

export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function splitFrontMatter(text: string): { fields: Fields; body: string } {
  const [whole, head = ""] = /^---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)/s.exec(text) ?? [];
  if (!whole) return { fields: {}, body: text };
  const entries = head.split(/\n(?=[\w"'][^\n:]*:)/).flatMap((entry) => Object.entries(readEntry(entry)));
  // Two rules with prose between them are no front matter.
  if (entries.length === 0 && head.trim()) return { fields: {}, body: text };
  return { fields: Object.fromEntries(entries), body: text.slice(whole.length) };
}

/** The CLIs take a description with a colon in it, or a bare glob, although neither is YAML. */
function readEntry(entry: string): Fields {
  try {
    const read: unknown = parse(entry, { logLevel: "error" });
    return isRecord(read) ? read : {};
  } catch {
    const [, key, value = ""] = /^([\w-]+):(.*)/s.exec(entry) ?? [];
    return key ? { [key]: value.replace(/\n\s*(- )?/g, " ").trim() } : {};
  }
}

/** Each value is one line of JSON without `---`, so that no reader of front matter finds another key in it. */
export function joinFrontMatter(fields: Fields, body: string): string {
  const lines = Object.entries(fields).map(([key, value]) => {
    const json = JSON.stringify(value).replace(/-(?=--)|[\u0085\u2028\u2029]/g, (char) => {
      return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
    });
    return `${key}: ${json}\n`;
  });
  return `---\n${lines.join("")}---\n${body}`;
}

const CODE_OR_COMMENT = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--.*?-->/g;
const IMPORT = /(?<![^\s*(])@((?:\\ |[^\s\\])+)/g;

/** The paths after an `@` that begins a word, outside code and comments. The sentence's punctuation is no part of one. */
export function importsIn(text: string): string[] {
  if (!text.includes("@")) return [];
  const lines = text.split("\n");
  const paths = new Set<string>();
  for (let at = 0; at < lines.length; at++) {
    const block = blockAt(lines, at);
    if (block) at = block.end;
    else if (lines[at]?.includes("@")) {
      for (const [, word = ""] of lines[at]?.replace(CODE_OR_COMMENT, " ").matchAll(IMPORT) ?? []) {
        const path = word.slice(0, 1000).replace(/#.*|[.,;:!?)*'"]+$/, "");
        if (path) paths.add(path.replaceAll("\\ ", " "));
      }
    }
  }
  return [...paths];
}

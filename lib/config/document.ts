import { type Document, isPair, isScalar, LineCounter, parseDocument, visit, type YAMLError } from "yaml";
import { ChiefError, messageOf } from "@/lib/errors";
import { clip } from "@/lib/text";
import { MAX_CONFIG_BYTES } from "./file";

export interface ConfigSource {
  document: Document;
  lineAt(offset: number): number;
}

/** Keys that hold text which may look like a number: `contains: 1.10` is not 1.1. */
const TEXT_KEYS = ["branch", "model", "contains", "command", "briefing"];

/** Parses the YAML, and refuses what YAML would read differently from how it was meant. */
export function readDocument(written: string): ConfigSource {
  if (Buffer.byteLength(written) > MAX_CONFIG_BYTES) {
    throw new ChiefError("config", `config.yaml is too large: the limit is ${MAX_CONFIG_BYTES / 1024} KB.`);
  }
  const text = written
    .replace(/\r\n?/g, "\n")
    .replace(/^\uFEFF/, "")
    // Text copied from a web page has no-break spaces. Inside quotes they may be meant.
    .replace(/^[^"'\n]+/gm, (unquoted) => unquoted.replaceAll("\u00A0", " "));
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    stringKeys: true,
    prettyErrors: false,
    keepSourceTokens: true,
  });
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const lineText = (offset: number) => text.split("\n")[lineAt(offset) - 1] ?? "";
  const refuse = (offset: number, message: string): never => {
    // Only the key is quoted: the value may be a secret, and errors are shown and sent elsewhere.
    const key = /^[\s-]*([^\s:#]+)\s*:/.exec(lineText(offset))?.[1];
    throw new ChiefError("config", `config.yaml, line ${lineAt(offset)}: ${key ? `${clip(key, 60)}: ` : ""}${message}`);
  };

  const fence = text.search(/^```/m);
  if (fence >= 0) refuse(fence, "this is a Markdown code fence. Remove the lines with ```.");
  visit(document, {
    Value(position, node, ancestors) {
      const offset = node.range?.[0] ?? 0;
      if (node.tag && !node.tag.startsWith("tag:yaml.org,2002:")) {
        refuse(offset, 'YAML reads a leading "!" as a tag and drops it. Put the whole value in quotes.');
      }
      if (position === "key" || !isScalar(node)) return;
      const [key = "", parent] = keysAbove(ancestors);
      if (node.type === "PLAIN" && key !== "briefing" && /^[“„‘]/.test(node.source ?? "")) {
        refuse(offset, 'YAML does not read curly quotes as quotes. Use straight ones: ".');
      }
      if (typeof node.value === "number" && (TEXT_KEYS.includes(key) || parent === "env")) node.value = node.source;
      // YAML's other spelling of "no value", which among paths means the home directory.
      if (node.source === "~" && (typeof position === "number" || key === "roots")) node.value = "~";
    },
    Alias(_, node) {
      if (node.resolve(document)) return;
      refuse(node.range?.[0] ?? 0, 'YAML reads a leading "*" as a reference. Put the whole value in quotes.');
    },
  });
  const [error] = document.errors;
  if (error) refuse(error.pos[0], explain(error));
  return { document, lineAt };
}

function explain(error: YAMLError): string {
  switch (error.code) {
    case "DUPLICATE_KEY":
      return "this key is given twice. Keep one.";
    case "TAB_AS_INDENT":
      return "the line is indented with a tab. Use spaces.";
    case "MULTIPLE_DOCS":
      return 'a second YAML document starts here. Remove the "---".';
    case "BLOCK_AS_IMPLICIT_KEY":
      return 'not valid YAML. Check the indentation here and on the next line, and put a value that holds ": " in quotes.';
    default:
      return `not valid YAML (${clip(error.message, 120)}). Check the indentation, brackets and quotes.`;
  }
}

function keysAbove(ancestors: readonly unknown[]): string[] {
  return ancestors.flatMap((pair) => (isPair(pair) && isScalar(pair.key) ? [String(pair.key.value)] : [])).reverse();
}

/** Maps whose keys the owner chooses. */
const OPEN_MAPS = ["agents", "env", "roles"];

/** The document as plain data for the schema. Empty list items are taken out of the document too, to keep positions. */
export function toData({ document }: ConfigSource): unknown {
  visit(document, {
    Scalar: (position, node) => (typeof position === "number" && node.value === null ? visit.REMOVE : undefined),
  });
  try {
    return withoutEmpty(document.toJS(), []) ?? {};
  } catch (error) {
    throw new ChiefError("config", `config.yaml: its references cannot be resolved (${messageOf(error)}).`);
  }
}

function withoutEmpty(value: unknown, path: string[]): unknown {
  const isProject = path.length === 2 && path[0] === "projects";
  if (value === null) return isProject ? {} : undefined;
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => withoutEmpty(item, [...path, ""]));
  const entries = Object.entries(value).map(([key, item]) => [key, withoutEmpty(item, [...path, key])]);
  // Elsewhere the key stays, so that a misspelt one is reported even without a value.
  const open = !isProject && OPEN_MAPS.includes(path.at(-1) ?? "");
  return Object.fromEntries(open ? entries.filter(([, item]) => item !== undefined) : entries);
}

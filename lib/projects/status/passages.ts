import { isFinished, type MarkdownLine, plainText } from "@/lib/text";
import { dateIn } from "./log";
import { readPair, topicOf } from "./topics";

/** A paragraph, a pair or a list item as plain text, with its wrapped lines joined. */
export interface Passage {
  kind: "passage";
  text: string;
  indent: number;
  listed: boolean;
  finished: boolean;
  /** The line above it is not empty. */
  adjoins: boolean;
  /** A line that only heads what follows: "Next:", "**Blockers**". */
  label: boolean;
}

export type Block = Passage | Extract<MarkdownLine, { kind: "heading" | "row" }>;

const DECORATION = /^(>\s*)+(\[!\w+\])?|<\/?(p|div|br|img|a|b|sub|details|summary|h\d)\b[^<>]{0,500}>/g;

export function blocksOf(lines: MarkdownLine[]): Block[] {
  const blocks: Block[] = [];
  let open: { passage: Passage; line: MarkdownLine } | undefined;
  for (const [at, line] of lines.entries()) {
    if (line.kind === "heading" || line.kind === "row") blocks.push(line);
    if (line.kind !== "item" && line.kind !== "text") {
      open = undefined;
      continue;
    }
    const written = line.text.replace(DECORATION, "");
    const text = plainText(written);
    // A line that starts with a date is an entry of a log.
    const listed = line.kind === "item" || (/^[[(]?\d/.test(text) && dateIn(text.slice(0, 20)) !== null);
    const pair = readPair(text);
    const label = /[:：]$/.test(text) || ((!listed || /^\*\*.*\*\*$/.test(written)) && !pair && topicOf(text) !== null);
    const startsPair =
      /^\*\*[^*]+([:：]\*\*|\*\*[:：])/.test(written) || (pair !== null && topicOf(pair.label) !== null);
    if (open && !listed && !startsPair && !(label && text.length < 30) && wraps(open.line, line)) {
      open.passage.text += ` ${text}`;
      open.line = line;
    } else if (text) {
      const passage: Passage = {
        kind: "passage",
        text,
        indent: line.indent,
        listed,
        finished: listed && isFinished(line),
        adjoins: lines[at - 1]?.kind !== "blank",
        label,
      };
      blocks.push(passage);
      open = label ? undefined : { passage, line };
    }
  }
  return blocks;
}

/** Short lines, one under the other, are a list without bullets. */
function wraps(above: MarkdownLine, line: Extract<MarkdownLine, { kind: "text" }>): boolean {
  return (
    line.indent > above.indent + 1 || above.raw.length > 60 || /[.,;。]$/.test(above.raw) || /^\p{Ll}/u.test(line.text)
  );
}

import type { ListItem, Nodes, RootContent, TableRow } from "mdast";
import { fromMarkdown, type Options } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTable } from "micromark-extension-gfm-table";
import { ChiefError } from "@/lib/errors";
import { checkTimeLimit } from "../time-limit";
import type { TidyLine } from "./tidy";
import type { Block, Entry } from "./types";

/** Marks within a line are read later, and only where they are needed. Indented text is a list, never code. */
const LEFT_OUT = `attention autolink characterReference codeText htmlText labelStartImage labelStartLink labelEnd hardBreakEscape
  codeIndented codeFenced htmlFlow definition blockQuote`;

const OPTIONS: Options = {
  extensions: [gfmTable(), { disable: { null: LEFT_OUT.split(/\s+/) } }],
  mdastExtensions: [gfmTableFromMarkdown()],
};

/** In characters. The parser's time grows with the square of a list's length, so it is given a window at a time. */
const WINDOW = 4 * 1024;
const MAX_WINDOW = 256 * 1024;
const MIN_LINES = 8;

/** The file's blocks in order. A heading comes as a section that is still empty. */
export function blocksOf(tidied: TidyLine[]): Block[] {
  const lines = [...tidied];
  const blocks: Block[] = [];
  let size = WINDOW;
  for (let start = 0; start < lines.length; ) {
    const alone = blockOfOneLine(lines, start);
    if (alone) {
      blocks.push(...alone);
      start++;
      continue;
    }
    checkTimeLimit();
    const window = windowAt(lines, start, size);
    const text = window.map(({ markdown }) => markdown).join("\n");
    const nodes = fromMarkdown(text, OPTIONS).children.flatMap<RootContent>((node) =>
      node.type === "list" ? node.children : node,
    );
    const last = nodes.at(-1);
    let taken = window.length;
    // The last node may go on behind the window.
    if (last && start + taken < lines.length) {
      if (firstLine(last) > 0) taken = firstLine(nodes.pop() ?? last);
      else if (last.type === "listItem") {
        size *= 4;
        if (size > MAX_WINDOW) throw tooLong(window[0]?.number ?? 0);
        continue;
      } else if (last.type === "table" && lastLine(last) === taken - 1) {
        taken -= 2;
        lines.splice(start + taken, 2, ...window.slice(0, 2));
      }
    }
    for (const node of nodes) for (const block of convert(node, window, text)) blocks.push(block);
    start += taken;
    size = WINDOW;
  }
  return blocks;
}

/** A line at the margin that nothing goes on with needs no parser, which is slow for a long list of short items. */
function blockOfOneLine(lines: TidyLine[], at: number): Block[] | null {
  const [line, below, further] = [lines[at], lines[at + 1], lines[at + 2]];
  if (!line?.markdown) return [];
  const marks = /^#+/.exec(line.markdown)?.[0];
  const { number, end, text } = line;
  if (marks) return [{ kind: "section", line: number, end, level: marks.length, text, name: "", children: [] }];
  const isItem = line.markdown.startsWith("- ");
  const ends = below?.markdown ? /^(- |#)/.test(below.markdown) : !isItem || !further?.markdown.startsWith(" ");
  if (!ends || line.indent > 0 || /^[-=_]+$/.test(line.markdown) || (!isItem && text.includes("|"))) return null;
  return [{ ...entryOf(line, false), kind: isItem ? "item" : "text" }];
}

function windowAt(lines: TidyLine[], start: number, size: number): TidyLine[] {
  let end = start;
  for (let left = size; end < lines.length && (left > 0 || end - start < MIN_LINES); end++) {
    left -= (lines[end]?.markdown.length ?? 0) + 8;
  }
  return lines.slice(start, end);
}

function tooLong(line: number): ChiefError {
  return new ChiefError(
    "invalid",
    `The item on line ${line + 1} has thousands of lines nested under it. Make it a heading.`,
  );
}

const firstLine = (node: Nodes) => (node.position?.start.line ?? 1) - 1;
const lastLine = (node: Nodes) => (node.position?.end.line ?? 1) - 1;

function convert(node: RootContent, window: TidyLine[], text: string): Block[] {
  const lines = window.slice(firstLine(node), lastLine(node) + 1).filter(({ markdown }) => markdown);
  const [first] = lines;
  if (!first) return [];
  const span = { line: first.number, end: lines.at(-1)?.end ?? first.end };
  switch (node.type) {
    case "list":
      return node.children.flatMap((item) => convert(item, window, text));
    case "listItem":
      return [{ ...entryOf(first, false), ...span, kind: "item", ...contentOf(node, window, text) }];
    case "heading":
      // Several lines over "---" are a paragraph and a rule.
      if (lines.length > 2) return lines.slice(0, -1).map((line, at) => entryOf(line, at > 0));
      return [{ kind: "section", ...span, level: node.depth, text: first.text, name: "", children: [] }];
    case "paragraph":
      return lines.map((line, at) => entryOf(line, at > 0));
    case "table": {
      const [header, ...rows] = node.children.map((row) => ({
        line: window[firstLine(row)]?.number ?? 0,
        cells: cellsOf(row, text),
      }));
      return [{ kind: "table", ...span, header: header?.cells ?? [], rows }];
    }
    default:
      return [];
  }
}

function entryOf({ number, end, indent, text, box, quoted }: TidyLine, adjoins: boolean): Entry {
  return { kind: "text", line: number, end, indent, text, wrapped: [], box, quoted, adjoins, children: [] };
}

function contentOf({ children: [own, ...rest] }: ListItem, window: TidyLine[], text: string) {
  const wrapped = own?.type === "paragraph" ? window.slice(firstLine(own) + 1, lastLine(own) + 1) : [];
  return { wrapped: wrapped.map((line) => line.text), children: rest.flatMap((node) => convert(node, window, text)) };
}

function cellsOf(row: TableRow, text: string): string[] {
  return row.children.map(({ children }) =>
    text
      .slice(children[0]?.position?.start.offset ?? 0, children.at(-1)?.position?.end.offset ?? 0)
      .replace(/^\\(?=[<[])|\\(?=\|)/g, ""),
  );
}

// Order, to-do and status files are read line by line. A Markdown parser joins the lines that people mean apart
// (fields, pairs, bare to-dos), and needs seconds for a list of thousands.

/** The mark of the code fence or the HTML comment that this line opens and leaves open. */
export function opensBlock(line: string): string | null {
  const text = line.trimStart();
  if (text.startsWith("<!--")) return text.includes("-->") ? null : "<!--";
  const [, ticks, tildes] = /^(?:(?:[-*+]|\d+[.)]) +)?(?:(`{3,})[^`]*$|(~{3,}))/.exec(text) ?? [];
  return ticks ?? tildes ?? null;
}

/** The fence or comment that starts at this line. One that is never closed ends with the last line. */
export function blockAt(lines: string[], start: number): { end: number; closed: boolean } | null {
  const mark = opensBlock(lines[start] ?? "");
  if (mark === null) return null;
  for (let end = start + 1; end < lines.length; end++) {
    const text = lines[end]?.trim() ?? "";
    const closes = mark === "<!--" ? text.includes("-->") : text.startsWith(mark) && /^(`+|~+)$/.test(text);
    if (closes) return { end, closed: true };
  }
  return { end: lines.length - 1, closed: false };
}

export type MarkdownLine = { number: number; indent: number; raw: string } & (
  | { kind: "heading"; level: number; text: string }
  /** `box` is what stands in a leading `[ ]`, trimmed; null without one. */
  | { kind: "item"; text: string; box: string | null }
  | { kind: "row"; cells: string[]; header: boolean }
  | { kind: "text"; text: string }
  /** A whole fenced block. */
  | { kind: "code"; closed: boolean }
  | { kind: "blank" }
);

const ITEM =
  /^(?:([-*+•◦▪‣–—](?:\s+|$|(?=\[))|[•・]|-(?=\p{L})|\d{1,4}[.)](?:\s+|$)|\d{1,4}、))?(?:\[(\s*[^\]\s]?\uFE0F?\s*)\](?![(:[])\s*)?/u;

/** Front matter, and the lines after it. */
export function splitFrontMatter(lines: string[]): { matter: string; start: number } {
  const first = lines.findIndex(Boolean);
  const opens = lines[first] === "---" && /^[\p{L}_][^:]*:/u.test(lines[first + 1] ?? "");
  const end = opens ? lines.findIndex((line, at) => at > first && /^(---|\.\.\.)$/.test(line)) : -1;
  return end < 0 ? { matter: "", start: 0 } : { matter: lines.slice(first + 1, end).join("\n"), start: end + 1 };
}

/** Says what each line is. Front matter, comments and rules count as blank. The lines have no trailing spaces. */
export function classifyLines(lines: string[]): MarkdownLine[] {
  const result: MarkdownLine[] = [];
  for (let at = splitFrontMatter(lines).start; at < lines.length; at++) {
    const raw = lines[at] ?? "";
    const text = raw.trimStart();
    const indent = raw.slice(0, raw.length - text.length).replaceAll("\t", "    ").length;
    const position = { number: at + 1, indent, raw };
    const previous = result.at(-1);
    const block = blockAt(lines, at);
    if (block) {
      const whole = lines.slice(at, block.end + 1).join("\n");
      const hidden = text.startsWith("<!--") && block.closed;
      result.push(
        hidden ? { ...position, raw: "", kind: "blank" } : { ...position, raw: whole, kind: "code", ...block },
      );
      at = block.end;
    } else if (
      previous?.kind === "text" &&
      /^(={2,}|-{3,})$/.test(text) &&
      (result.at(-2)?.kind ?? "blank") !== "text"
    ) {
      result[result.length - 1] = { ...previous, kind: "heading", level: text.startsWith("=") ? 1 : 2 };
    } else if (previous && /^[|:\s-]+$/.test(text) && text.includes("|") && text.includes("--")) {
      result[result.length - 1] = { ...previous, kind: "row", cells: cellsOf(previous.raw), header: true };
    } else if (text.startsWith("|") || (previous?.kind === "row" && text.includes("|"))) {
      result.push({ ...position, kind: "row", cells: cellsOf(text), header: false });
    } else {
      result.push({ ...position, ...classifyText(text) });
    }
  }
  return result;
}

function classifyText(text: string) {
  if (/^([-*_=]\s*){3}[-*_=\s]*$|^<!--.*-->$|^$/.test(text)) return { kind: "blank" } as const;
  // "#12 is fixed" is a reference, and "##Next" a heading in a hurry.
  const [, marks, title = ""] = /^(#{1,6})(?:\s+|$|(?=\p{L}))(.*)$/u.exec(text) ?? [];
  if (marks) return { kind: "heading", level: marks.length, text: title.replace(/ #+$/, "") } as const;
  const [lead = "", , box] = ITEM.exec(text) ?? [];
  if (lead) return { kind: "item", text: text.slice(lead.length), box: box?.trim() ?? null } as const;
  return { kind: "text", text } as const;
}

function cellsOf(row: string): string[] {
  const inner = row.trim().replace(/^\||(?<!\\)\|$/g, "");
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
}

/** One line without its Markdown marks. Code keeps its text, and so do `snake_case` and `2 * 3`. */
export function plainText(markdown: string): string {
  const code: string[] = [];
  return markdown
    .replace(/`([^`]+)`/g, (_, text: string) => `\0${code.push(text) - 1}\0`)
    .replace(/<!--.{0,500}?-->|!\[[^\]]{0,200}\]\([^)]{0,500}\)/g, "")
    .replace(/\[([^\]]{0,300})\]\([^)]{0,500}\)/g, "$1")
    .replace(/<(https?:[^>\s]{1,500})>/g, "$1")
    .replace(/\*\*(\S.{0,500}?)\*\*/g, "$1")
    .replace(/(?<![\p{L}\p{N}*_/\\])([*_]{1,2})(?=[^\s*_./])(.{0,500}?[^\s\\])\1(?![\p{L}\p{N}*_]|\.\p{L})/gu, "$2")
    .replace(/\\([*_#[\]`])/g, "$1")
    .replace(/\0(\d+)\0/g, (_, index) => code[Number(index)] ?? "")
    .replace(/\s+/g, " ")
    .trim();
}

import { ChiefError } from "@/lib/errors";
import { blockAt } from "@/lib/text";
import { endsSentence } from "../words";
import { withUsualBullets, withUsualIndents } from "./bullets";
import type { Box } from "./types";

/** One line as it was meant, and as the parser must be given it to see that. */
export interface TidyLine {
  number: number;
  /** The last line of a code block that follows it. */
  end: number;
  indent: number;
  text: string;
  box: Box | null;
  quoted: boolean;
  markdown: string;
}

const MAX_INDENT = 120;
/** The kind of a line shows in its opening. The rest would only cost the parser time, unless it has a table's cells. */
const OPENING = 40;
const MAX_ROW = 8000;
const MAX_CELLS = 40;

const ITEM =
  /^(?:[-*+•◦▪‣–—](?:\s+|$|(?=\[))|[•・]|-(?=\p{L})|\d{1,4}(?:[.)]|\)\.|\.\))(?:\s+|$)|\d\d?[.)](?=\p{L}{2})|\d{1,4}、)?(?:\[(\s{0,3}[^\]\s]?\uFE0F?\s{0,3})\](?![(:[])\s*)?/u;
const RULE = /^([-*_=]\s*){3}[-*_=\s]*$|^==$/;
const LAYOUT =
  /<\/?(p|div|span|label|ul|ol|li|br|hr|img|a|b|sub|details|summary|center|h\d)\b[^<>]{0,500}>|<!--.{0,500}?-->/g;

/** Other ways to write a bullet, a box or a tick, each with its usual spelling. */
const SPELLINGS: [RegExp, string][] = [
  // The settings of Org mode and of editors say nothing.
  [/^#\+\w+:.*|^.{0,80}-\*- .* -\*-$/, ""],
  [/(?<=^|^[-*+] |>)<input\b(?=[^<>]{0,200}checkbox)(?=[^<>]{0,200}\bchecked)[^<>]{0,200}>/, "[x] "],
  [/(?<=^|^[-*+] |>)<input\b(?=[^<>]{0,200}checkbox)[^<>]{0,200}>/, "[ ] "],
  // Before a version, a drawn box marks a milestone.
  [/^(?:([-*+] |\d{1,3}\. )[⬜☐🔲◻]|☐)\uFE0F? (?!\**v\d)(?=\p{L}|[*`])/u, "$1[ ] "],
  [/<\/?(s|del|strike)>/g, "~~"],
  [/:(white_check_mark|heavy_check_mark|ballot_box_with_check):/g, "✅"],
  [/^([-*+] )#{1,6} /, "$1"],
  [/^[-*+] (\p{L}[\p{L} ]{0,40}?) +[-=]{6,}$/u, "$1:"],
  [/^([-*+] )?(?:\\\[([ xX])\\?\]|\*\*\[([ xX])\]\*\*|\(([ xX]?)\)(?= [^=-]))/, "$1[$2$3$4]"],
  [/^([-*+] )\*\*(\[[ xX]\]) /, "$1$2 **"],
  [/^[vx] {1,8}(-{1,4}) /, "$1 ✅ "],
  [/^\(- (.*)\)$|^\) /, "- $1"],
  [/^((?:[-*+] )?\[.\]) +- (?=\S)/, "$1 "],
  [/^~~([-*+] |\d+\. )/, "$1~~"],
];

/**
 * People's lists are seldom CommonMark: "•", "-Four", "[ ] bare", "##Next", two spaces under "1.", code that is not
 * indented with its item. This spells them as the parser expects, and takes code and comments out.
 */
export function tidy(original: string[], start: number) {
  // A code fence may open on a bullet's own line.
  const source = withUsualIndents(withUsualBullets(original.map(withUsualUnderline))).map((line) =>
    line.includes("```") ? line.replace(/^(\s{0,120})[-*+](?= ```[\w-]*$)/, "$1 ") : line,
  );
  const lines: TidyLine[] = [];
  const visible = [...original];
  let unclosed: number | null = null;
  let inList = false;
  // Bullets right under a numbered item are its details, indented or not.
  let underNumber = false;
  let isShifted = false;
  for (let at = start; at < source.length; at++) {
    const above = lines.at(-1);
    const block = blockAt(source, at);
    const isComment =
      /^\s*<!--/.test(source[at] ?? "") && (block !== null || /^\s*<!--((?!-->).)*-->$/.test(source[at] ?? ""));
    if (block && !block.closed) unclosed = at;
    if (isComment && block?.closed !== false) visible.fill("", at, (block?.end ?? at) + 1);
    else if (block) {
      const last = lines.findLast(({ markdown }) => markdown);
      if (last) last.end = block.end;
    }
    const own = block || isComment ? "" : withLabelAsSuch(source, at);
    // Under an item, a tick stands for a bullet.
    const written: string = inList ? own.replace(/^([ \t]{2,}|\t)(?=[✅✔✓☑])/u, "$1- ") : own;
    underNumber = /^\d{1,3}[.)] /.test(written) || (underNumber && /^([-*] (?!\[)| +\S)/.test(written));
    isShifted = underNumber && (/^[-*]/.test(written) || (isShifted && written.startsWith(" ")));
    const line = tidyLine(isShifted ? `  ${written}` : written, at);
    const isItem = /^ *- /.test(line.markdown);
    // A box on a line of its own has its words on the next.
    if (above?.box && !above.text && !isItem && line.text && line.indent >= Math.max(above.indent, 1)) {
      Object.assign(above, { text: line.text, number: at, end: at });
      continue;
    }
    if (inList && !isItem && line.indent === 0 && above?.markdown && startsAnew(line, source[at + 1]))
      lines.push(tidyLine("", at));
    if (line.markdown || above?.markdown) lines.push(line);
    if (isItem || (line.markdown && line.indent === 0 && (!above?.markdown || lines.at(-2) !== above))) inList = isItem;
    at = block?.end ?? at;
  }
  return { lines, visible, unclosed };
}

/** Plain text and reStructuredText underline a heading with any sign, and "~~~~" would open a block of code. */
function withUsualUnderline(line: string, at: number, lines: string[]): string {
  const above = lines[at - 1] ?? "";
  const underlines = line.length === above.length && !lines[at - 2] && /^([~^+"*])\1{3,}$/.test(line.slice(0, 100));
  return underlines && !above.endsWith(":") ? "---" : line;
}

/** In some lists only the labels have a bullet: "- Prio 1", and bare lines under it. So may "* Done:" over a list that is not indented. */
function withLabelAsSuch(source: string[], at: number): string {
  const line = source[at] ?? "";
  if (/^[-*+] (to.?do|done):$/i.test(line) && !/^\s/.test(source[at + 1] ?? "")) return line.slice(2);
  const isBare = (below = "") => /^\p{Lu}[^:]*$|^\p{Lu}\S* \S+ \S+/u.test(below);
  const name = /^[-*+] (\p{L}+( [\p{L}\d]+)?):?$/u.exec(line)?.[1];
  return name && !source[at - 1] && isBare(source[at + 1]) && isBare(source[at + 2]) ? `${name}:` : line;
}

function tidyLine(raw: string, number: number): TidyLine {
  const trimmed = raw.trimStart();
  const indent = raw.slice(0, raw.length - trimmed.length).replaceAll("\t", "    ").length;
  const quote = /^>[>\s]*(\[!\w+\]\s*)?/.exec(trimmed)?.[0] ?? "";
  const text = withoutLayout(
    SPELLINGS.reduce((rest, [from, to]) => rest.replace(from, to), trimmed.slice(quote.length)),
  );
  const line = { number, end: number, indent, text, box: null, quoted: quote !== "" };
  const margin = " ".repeat(Math.min(indent, MAX_INDENT));
  if (text === "") return { ...line, markdown: "" };
  if (RULE.test(text.slice(0, 200)))
    return { ...line, markdown: margin + (/^(-+|=+)$/.test(text) ? text.slice(0, 3) : "___") };

  // "#12 is fixed" is a reference, and "##Next" a heading in a hurry.
  const [, marks, title = ""] = /^(#{1,6})(?:\s+|$|(?=\p{L}))(.*)$/u.exec(text) ?? [];
  if (marks && !quote)
    return { ...line, text: title.replace(/ #+$/, ""), markdown: `${marks} ${escapeOpening(title)}` };

  // "-- step" is nested under "- task", and so is "- - step", and "** step" or "* * step" under "* task".
  const dashes = /^-{2,4} (?!.*--$)|^\*{2,6} (?!.*\*\*)|^(\* \*|- -)(?= )/.exec(text)?.[0].length;
  if (dashes && !quote)
    return tidyLine(`${margin}${"  ".repeat(dashes - 2)}- ${text.slice(dashes).trimStart()}`, number);

  const item = readItem(text);
  if (item && !quote) {
    if (indent > MAX_INDENT) {
      throw new ChiefError(
        "invalid",
        `The list on line ${number + 1} is indented over the limit of ${MAX_INDENT} spaces. Flatten it.`,
      );
    }
    return { ...line, ...item, markdown: `${margin}- ${escapeOpening(item.text) || "…"}` };
  }
  const isRow = text.includes("|") && !quote;
  const row = () => text.slice(0, MAX_ROW).split("|", MAX_CELLS).join("|").replace(/^[<[]/, "\\$&");
  return { ...line, ...item, markdown: margin + (isRow ? row() : escapeOpening(text)) };
}

/** The text and the box of a line that starts with a bullet, a number or a box. */
export function readItem(line: string): { text: string; box: Box | null } | null {
  const [lead = "", written] = ITEM.exec(line) ?? [];
  if (!lead) return null;
  const mark = written?.trim();
  const text = line.slice(lead.length);
  if (mark === undefined) return { text, box: null };
  if (mark === "-") return { text, box: "dashed" };
  if (/^[xv✓✔✅√×х]/iu.test(mark)) return { text, box: "ticked" };
  // "[1]" is a footnote, and "[A]" a tag.
  return { text, box: /^[\p{L}\p{N}]/u.test(mark) && mark !== "o" ? null : "open" };
}

function escapeOpening(text: string): string {
  return text
    .slice(0, OPENING)
    .replaceAll("|", "/")
    .replace(/^(?=[\d\p{P}\p{S}])/u, "\\");
}

/** HTML that only arranges the page would hide the Markdown next to it. */
function withoutLayout(text: string): string {
  if (!/^<|^([-*+] )?\[.\] +<(span|label)\b.*<\/\2>$/.test(text)) return text;
  const level = /^<h([1-6])\b/.exec(text)?.[1];
  const inner = text.replace(LAYOUT, "").trim();
  if (inner && /^<li\b/.test(text)) return `- ${inner}`;
  if (inner && level) return `${"#".repeat(Number(level))} ${inner}`;
  return inner && text.includes("<summary") ? `**${inner.replace(/<\/?strong>|\*\*/g, "")}**` : inner;
}

/** To Markdown, any line right under an item goes on with that item. A label, a field or a table does not. */
function startsAnew({ text, quoted }: TidyLine, next = ""): boolean {
  if (/^\p{Ll}\S* (\S+ ){5}/u.test(text.slice(0, 200))) return false;
  if (
    quoted ||
    /[:：]\**$|^\*\*[^*]+(\*\*$|[:：]\*\*|\*\*[:：])|^(TODO|FIXME)\b|^\||^\p{Lu}[\p{L} ]{1,20}: /u.test(text)
  )
    return true;
  const headsSomething = readItem(next.trimStart()) !== null || /^(={2,}|-{3,})$/.test(next);
  return headsSomething && text.length <= 30 && /^[\p{Lu}\p{Lo}]/u.test(text) && !endsSentence(text);
}

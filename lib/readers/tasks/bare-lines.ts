import { isCommand } from "../commands";
import { ARROW } from "../markdown/bullets";
import { isEntry, TODO_WORD } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import { readItem } from "../markdown/tidy";
import type { Block, Entry } from "../markdown/types";
import { endsSentence, wordCount } from "../words";
import { areOneList } from "./evidence";

/** In characters. An editor wraps lines between these widths, so a longer line was ended by its writer. */
const WRAPS_FROM = 60;
const WRAPS_BY = 130;
/** Some people wrap by hand, and earlier. Only a capital and a full stop around such lines show that. */
const NARROW = 40;
const BREAKS_OFF =
  /(,| (the|an?|of|and|or|that|which|to|for|with|from|into|by|is|are|be|if|when|because|but|its|their|should)|\([^()]*)$/;
const TAKES_UP = /^((and|or|but|so that|which|because|e\.g\.|i\.e\.|such as|instead of) |\.\.\.|…)/;
const OPENS_NO_TASK = /^(of(?! course)|than) /;
const IN_BRACKETS = /^[*_]?[(（][^()（）]{4,}[)）][.*_]{0,2}$/;
const mayWrap = (line: string) => line.length > WRAPS_FROM && line.length <= WRAPS_BY && !endsSentence(line);

/** However short the line above is, its sentence plainly goes on. */
function goesOn(above: string, below: string): boolean {
  const isCut = BREAKS_OFF.test(above.slice(-100)) && /^\p{Ll}/u.test(below);
  return !endsSentence(above) && (isCut || TAKES_UP.test(below));
}

/** Gives each line without a bullet the lines that are indented under it, and those that its sentence wraps onto. */
export function joinLines(blocks: Block[]): Block[] {
  const isProse: boolean[] = [];
  for (let at = blocks.length - 1; at >= 0; at--) {
    const [block, below] = [blocks[at], blocks[at + 1]];
    isProse[at] =
      block?.kind === "text" &&
      (endsSentence(block.text) ||
        (block.adjoins && block.text.endsWith(":")) ||
        (below?.kind === "text" && below.adjoins && isProse[at + 1] === true && block.text.length > NARROW));
  }
  const joined: Block[] = [];
  for (const [at, block] of blocks.entries()) {
    const open = joined.at(-1);
    if (open?.kind !== "text" || (block.kind !== "text" && block.kind !== "item")) joined.push(block);
    else if (
      (block.box === null && isDetail(open, block)) ||
      (block.adjoins && wraps(open, block, isProse[at] === true))
    )
      joined[joined.length - 1] = { ...open, end: block.end, wrapped: [block.text] };
    else joined.push(block);
  }
  return joined;
}

/** A command that does not announce other tasks. */
const isOneTask = ({ text, adjoins }: Entry) => !adjoins && isCommand(text) && !/: |\b(these|following)\b/i.test(text);

function isDetail(open: Entry, { kind, indent, line }: Entry): boolean {
  return (
    indent > open.indent + 1 ||
    (kind === "item" &&
      line === open.end + 1 &&
      !endsSentence(open.text) &&
      (TODO_WORD.test(open.text) || isOneTask(open)))
  );
}

function wraps(open: Entry, { text }: Entry, endsInSentence: boolean): boolean {
  const above = open.wrapped.at(-1) ?? open.text;
  if (goesOn(above, text) || IN_BRACKETS.test(text) || ARROW.test(text)) return true;
  if (!endsSentence(above) && OPENS_NO_TASK.test(text)) return true;
  const isLastWord = open.wrapped.length > 0 && /^\p{Lu}/u.test(open.text) && wordCount(text) < 3;
  if (isLastWord && !endsSentence(above) && /^\p{Ll}/u.test(text)) return true;
  if (endsInSentence && above.length > NARROW && /^\p{Lu}/u.test(open.text) && /^\p{Ll}/u.test(text)) return true;
  if (!mayWrap(above) || TODO_WORD.test(text) || /^\p{Lu}[^\p{Ll}:]{2,40}: /u.test(text)) return false;
  return /^\P{Ll}/u.test(open.text) && (/^\p{Ll}/u.test(text) || endsInSentence);
}

/** What an entry's first sentence has on the lines under it, as plain text. `lines` are the file's. */
export function restOfSentence({ line, end }: Entry, lines: string[]): string | undefined {
  const rest: string[] = [];
  for (let at = line; at < Math.min(end, line + 2); at++) {
    const [above = "", below = ""] = [lines[at], lines[at + 1]?.trim()];
    if (
      !(mayWrap(above) || goesOn(above, below)) ||
      /[:?]\**$/.test(above) ||
      readItem(below) ||
      /^(```|~~~|[>|#<]|\S+: |$)/.test(below)
    )
      break;
    if (!/^[\p{Ll}(`]/u.test(below) && !/([,—–+]|\b(the|an?|of|to|in|on|for|and|or|with|from|by))$/.test(above)) break;
    rest.push(below);
  }
  if (rest.length === 0) return undefined;
  return plainText(rest.join(" ")).replace(/(?<=[.!?]) \P{Ll}.*/u, "") || undefined;
}

/** Several lines that are commands, or no sentences, are a list, though they have no bullets. */
export function isBareList(blocks: Block[]): boolean {
  const lines = blocks.filter(isEntry).filter(({ kind }) => kind === "text");
  const terse = lines.filter(
    (line) => line.wrapped.length === 0 && !endsSentence(line.text) && !looksLikeField(line.text),
  );
  if (terse.length >= 3 && terse.length * 3 >= lines.length * 2) return true;
  const sample = lines.slice(0, 50);
  const commands = sample.filter(({ text }) => isCommand(text)).length;
  return commands >= 3 && commands * 2 > sample.length;
}

export function isRemark({ text, quoted, wrapped }: Entry, besideList: boolean): boolean {
  if (
    quoted ||
    wordCount(text) === 0 ||
    IN_BRACKETS.test(text) ||
    /^(<|!\[|\[!\[|\[[^\]]+\]: )|^[*_]*(last )?updated\b|^\.\. |^copyright\b|^(please )?see .*https?:|^all done\b|^(\S+ )?this (file|document|list)\b|^\S+ new (items|tasks|entries) (here|at|to the (top|bottom|end))\b|^\W*to.?do( list)?\W*$/i.test(
      text,
    )
  )
    return true;
  return besideList && (endsSentence(wrapped.at(-1) ?? text) || text.length > 70 || looksLikeField(text));
}

function looksLikeField(text: string): boolean {
  return /^[*_]|^[^:]{1,30}: /.test(text);
}

/** What speaks against a line of a file that has only lines. */
export function mayBeLabel(blocks: Block[], at: number, hasLongTasks: boolean): string | undefined {
  const [line, below] = [blocks[at], blocks[at + 1]];
  // An indent does for a bullet, and a line with details is an item.
  if (line?.kind !== "text" || line.indent > 1 || line.wrapped.length > 0) return undefined;
  if (!hasLongTasks && (/[.!?] \p{Lu}/u.test(line.text) || line.text.length > 160))
    return "This is a paragraph, so it may be a remark.";
  const opensGroup =
    !line.adjoins &&
    below?.kind === "text" &&
    (below.adjoins
      ? at > 0 || blocks.some(({ kind }) => kind === "section")
      : at === 0 && !(blocks.length > 2 && areOneList(blocks)));
  const words = wordCount(line.text.replace(/\(.*/, ""));
  const isShort = words <= 3 && !(isEntry(below) && below.adjoins && wordCount(below.text) <= words);
  const shouts = /^[\p{Lu} ]{4,}$/u.test(line.text) && (!line.adjoins || below?.kind === "text");
  return ((opensGroup && isShort) || (shouts && words <= 3)) && !isCommand(line.text)
    ? "This short line stands over others, so it may be their label."
    : undefined;
}

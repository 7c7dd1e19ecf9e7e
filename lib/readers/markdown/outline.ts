import { normalizeLines } from "@/lib/orders";
import { isCommand } from "../commands";
import { meansFinished, nearlyMeansFinished } from "../progress";
import { isList, topicOf } from "../topics";
import { endsSentence, readPair, wordCount } from "../words";
import { blocksOf } from "./blocks";
import { readFrontMatter } from "./front-matter";
import { plainText } from "./plain-text";
import { tidy } from "./tidy";
import type { Block, Entry, Outline, Section, Table } from "./types";

export const TODO_WORD =
  /^(?:\/\/+\s*|@)?(?:(?:TODO|FIXME)(?: ?[:：]\s*|\s+(?:[-–] +)?(?!\s*(?:[Ll]ist|LIST|[Ii]tems|[Ff]or|FOR|before|after|in|on|by|until|of)\b|.{0,60}:$|[^\p{L}]*$))|[Tt]odo:\s*)(?=\S)/u;

const NAMES_A_LIST =
  /^(?!add|fix|write|more|test)(\p{L}+ )?(goals|features|bugs|ideas|tasks|issues|improvements|notes)( \(.*\))?$/iu;

/** A first line that is a title, though nothing marks it as one. */
const NAMES_THE_FILE =
  /^\P{L}*((\S+ ){0,4}to.?do(s|.?list)?\P{L}*$|(an? |my |the )?(to.?do(s|.?list)?|(list of )?things to do|task list)( list)? (for|of|before|in|until|[(\d]))/iu;

const BREAKS_OFF = / (can|may|must|should|will|has|have|is|are|needs?|includes?)$/i;

/** A Markdown file as a tree, in which each heading and each label holds what stands under it. */
export function outlineOf(text: string): Outline {
  const source = normalizeLines(text);
  const { matter, start } = readFrontMatter(source);
  const { lines, visible, unclosed } = tidy(source, start);
  const flat = blocksOf(lines);
  const headings = flat.filter((block) => block.kind === "section");
  const [first] = headings;
  const hasTitle =
    first?.level === 1 && !meansFinished(first.text) && headings.every((other) => other === first || other.level !== 1);
  return { lines: visible, matter, title: hasTitle ? first : null, blocks: underHeadings(underLabels(flat)), unclosed };
}

/** Every block of a tree, parents first. */
export function* descendants(blocks: Block[]): Generator<Block> {
  for (const block of blocks) {
    yield block;
    if (block.kind !== "table") yield* descendants(block.children);
  }
}

export function isEntry(block: Block | undefined): block is Entry {
  return block?.kind === "item" || block?.kind === "text";
}

export function hasBoxes(blocks: Block[]): boolean {
  for (const block of descendants(blocks))
    if (block.kind === "item" && block.box !== null && block.text !== "") return true;
  return false;
}

/** What stands right under a heading, and its subheadings. */
export function splitAtHeading(children: Block[]): [own: Block[], rest: Block[]] {
  const own = children.filter((child) => child.kind !== "section" || child.level === null);
  return [own, children.slice(own.length)];
}

function underHeadings(blocks: Block[]): Block[] {
  const top: Block[] = [];
  const path: Section[] = [];
  for (const block of blocks) {
    const level = block.kind === "section" ? block.level : null;
    while (level !== null && (path.at(-1)?.level ?? 0) >= level) path.pop();
    (path.at(-1)?.children ?? top).push(block);
    for (const section of path) section.end = Math.max(section.end, block.end);
    if (block.kind === "section" && level !== null)
      path.push(Object.assign(block, { name: block.name || plainText(block.text) }));
  }
  return top;
}

/** A label heads the list or the table that follows it, or else the lines up to the next label. */
function underLabels(blocks: Block[]): Block[] {
  const result: Block[] = [];
  let label: Section | undefined;
  for (const [at, block] of blocks.entries()) {
    if (block.kind === "item") block.children = underLabels(block.children);
    if (block.kind === "text" && isLabel(block, blocks[at - 1], blocks[at + 1])) {
      const { line, end, text } = block;
      const name = plainText(text.replace(/^[-=#~*]{3,} | [-=#~*]{3,}$/g, "")).replace(/\s*[:：]$/, "");
      label = { kind: "section", level: null, line, end, text, name, children: [] };
      result.push(label);
      continue;
    }
    if (label && block.kind === "section" && headsNumberedHeadings(label, block)) label.level = (block.level ?? 0) - 1;
    const above = label?.children.at(-1);
    const leaves = isEntry(above) && block.kind === above.kind && !block.adjoins && block.indent < above.indent - 1;
    if (leaves || block.kind === "section" || (above && above.kind !== "text" && block.kind !== above.kind))
      label = undefined;
    (label?.children ?? result).push(block);
    if (label) label.end = block.end;
  }
  return result;
}

/** "Next steps:" over "### 1. Tax" does for a heading. */
function headsNumberedHeadings({ name, children }: Section, { level, text }: Section): boolean {
  return (
    (level ?? 0) > 2 &&
    /^\**1[.)] /.test(text) &&
    children.every(({ kind }) => kind === "text") &&
    wordCount(name) <= 6 &&
    isList(topicOf(name))
  );
}

/** "TODO: Backend" over bullets, or "TODO libfoo 2" as the first of lines that have no such word. */
function namesItsList(rest: string, above: Block | undefined, below: Block | undefined): boolean {
  if (isCommand(rest) || wordCount(rest.replace(/^\(.*\)$/, "")) > 3 || !isEntry(below)) return false;
  return below.kind === "item" || (!above && !below.adjoins && !TODO_WORD.test(below.text));
}

/** A command is a task, and what is indented under it its text. A longer line heads only a list that follows at once. */
function headsItems({ text, end, indent, adjoins }: Entry, below: Entry | Table): boolean {
  const words = wordCount(text.replace(/\(.*/, ""));
  if (/^[!<[]|\?$/.test(text)) return false;
  if (isCommand(text) && words > 2) return words <= 6 && !(below.kind === "item" && below.indent > indent + 1);
  return words <= 6 || (!adjoins && below.line === end + 1 && BREAKS_OFF.test(text));
}

function isLabel(entry: Entry, above: Block | undefined, below: Block | undefined): boolean {
  const { text, adjoins, quoted } = entry;
  const goesOn = adjoins && above?.kind === "text" && above.text.length > 40 && !endsSentence(above.text);
  if (text.length > 100 || quoted || (goesOn && /^\p{Ll}/u.test(text))) return false;
  if (TODO_WORD.test(text)) return namesItsList(text.replace(TODO_WORD, ""), above, below);
  if (text.length > 60 && below?.kind === "text" && below.adjoins) return false;
  if (/[:：][*_]*$/.test(text) || /^([-=~*])\1{2,} .+ \1{3,}$/.test(text)) return true;
  if (!below || below.kind === "section" || endsSentence(text)) return false;
  if (
    /^(v|(version|release|milestone|phase|sprint|week|day) )\d[\d.x]*$|^\[\p{L}{4,}\]$|^\p{L}[\p{L} ]*[-=*]{4,}$/iu.test(
      text,
    )
  )
    return true;
  const pair = readPair(text.replace(/\*\*|\(.*\)/g, ""));
  if (pair?.value && !/^P{L}*(phase|step|part|week|sprint|milestone)\b/i.test(text)) return false;
  if (/^(\*\*|__)[^*_]+\1( \(.*\))?$/.test(text)) return true;
  if (!above && NAMES_THE_FILE.test(text) && !isCommand(text)) return true;
  if (below.kind !== "text") return headsItems(entry, below);
  if ((!adjoins || /^\p{Lu}\p{L}+( \(|$)/u.test(text)) && NAMES_A_LIST.test(text)) return true;
  // Among bare lines, only a known word or capitals tell a label from a to-do.
  const shouts = /^[\p{Lu} -]{4,}$/u.test(text) && /\p{Ll}/u.test(below.text);
  if (wordCount(text) > 3 || /\d/.test(text)) return false;
  const topic = topicOf(text);
  if (below.indent > entry.indent + 1 && !shouts) return meansFinished(text) || isList(topic);
  return (
    (shouts && !adjoins) ||
    meansFinished(text) ||
    nearlyMeansFinished(text) ||
    (topic !== null && topic !== "meta" && topic !== "past" && (shouts || wordCount(text) < 3) && (!adjoins || shouts))
  );
}

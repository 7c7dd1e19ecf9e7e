import { clip, countOf, listOf } from "@/lib/text";
import { isCommand } from "../commands";
import { mentions } from "../languages";
import { isEntry, TODO_WORD } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import type { Block, Entry } from "../markdown/types";
import { isMarkedOpen, meansFinished, nearlyMeansFinished } from "../progress";
import { labelOf, wordCount, wordsOf } from "../words";
import { isPasted } from "./doubts";
import { isCategory } from "./groups";
import { evidenceUnder, isRejected, isSubject } from "./headings";
import type { ListFile } from "./list-file";
import type { Place } from "./place";
import type { TaskItem } from "./types";

/**
 * The blocks that need no mark of their own to be open work: the list right under a heading of such work, or at the top
 * of a to-do file. It ends at the first line that may be a label or a remark, since what follows may belong to that line.
 */
export function evidentAmong(file: ListFile, blocks: Block[], place: Place): Set<Block> {
  const entries = blocks.filter(isEntry);
  const isTheFilesList = file.isTodoList && file.isPlain && !file.namesTasks;
  if (place.headedAs !== "work" && !(place.headedAs === null && isTheFilesList)) return new Set();
  const areNames =
    !file.hasList &&
    areOneList(entries) &&
    entries.every(({ text }) => wordCount(text) <= (entries.length > 2 ? 5 : 2) && !isCommand(text));
  const isTask = ({ text }: Entry) => !isPasted(text) && (areNames || isCommand(text) || TODO_WORD.test(text));
  const firstItem = entries.find(({ kind }) => kind === "item")?.line ?? 0;
  const end = blocks.findIndex((block) =>
    isEntry(block)
      ? !isMarkedOpen(block) &&
        (readsAsLabel(block) || opensAGroup(block, file.lines) || (block.kind === "text" && !isTask(block)))
      : block.kind === "section" && block.level === null,
  );
  // Beside "-", some people mean "done" by "+".
  const bulletOf = ({ line }: Block) => file.lines[line]?.trimStart()[0];
  const hasDashes = entries.some((entry) => bulletOf(entry) === "-");
  const standsOut = (entry: Entry) =>
    isAside(entry) || entry.line < firstItem || (hasDashes && bulletOf(entry) === "+");
  return new Set(blocks.slice(0, end < 0 ? undefined : end).filter((block) => !(isEntry(block) && standsOut(block))));
}

/** "- Old stuff:", "- **Backend**" or "- Notes" may head the bullets after it. */
function readsAsLabel({ text, box, children }: Entry): boolean {
  if (box !== null || children.length > 0 || wordCount(text) > 4 || isCommand(text)) return false;
  const name = plainText(text);
  return (
    /[:：][*_]*$|^(\*\*|__)[^*_]+\1$|^([-=#]{2,}) ?\p{L}.*\2$|^notes$/iu.test(text) ||
    !isSubject(name) ||
    isCategory(name) ||
    evidenceUnder(name, null) === "work" ||
    [meansFinished, nearlyMeansFinished, isRejected].some((says) => says(name))
  );
}

/** A bullet of one word, after a gap in a list that has none otherwise. */
function opensAGroup({ kind, text, line }: Entry, lines: string[]): boolean {
  const isListed = (at: number) => /^[^\p{L}\s#]{1,3} ?\p{L}.*[^:]$/u.test(lines[at] ?? "");
  return kind === "item" && /^\p{Lu}\p{L}+$/u.test(text) && !lines[line - 1] && [line - 2, line + 1].every(isListed);
}

const ASIDE =
  /^((i|we) )?(added|fixed|implemented|removed|updated|created|changed|moved|made|wrote|\w{3,}[^e ]ed (an?|the)|always|never|see|thanks?|fyi|ps|this (file|list|document))\b|\b(already|done|not doing|works now|now works)\b/;

/** It reports, gives a rule or points somewhere, whatever list it is in. */
function isAside({ text }: Entry): boolean {
  const words = wordsOf(text);
  return !isCommand(text) && (ASIDE.test(words) || mentions("done", words) || /[✅✔✓]|^<?https?:\S+$/u.test(text));
}

const STATES =
  /^(no|not|none|nothing|note|but|and|all|everything|currently|it|its|this|these|there|theres)\b|^(\S+ ){1,6}(is|are|was|were|has|have|works|remains?)\b/;

/**
 * A heading of future work has remarks under it too. In a to-do list they show by their wording. A status file has
 * so many, in so many forms, that only a command is plainly a task there.
 */
export function cautionAbout(text: string, isPlan: boolean): string | undefined {
  const isPlain = isCommand(text) || TODO_WORD.test(text) || !(isPlan || STATES.test(wordsOf(text)));
  return isPlain ? undefined : "It does not say what to do, so check that it is a task.";
}

/** A tutorial gives commands too, but these only use what is there. */
const OPERATES = /^(run|install|start|stop|use|set|configure|load|get|save|choose|call|connect|enable|read|look) /;

const WISH =
  /\b(maybe|perhaps|needs? to be|would be (nice|good|cool)|needs? an?|should|(we|i) (could|need to|want))\b/i;

export function asksForChange(text: string): boolean {
  return (isCommand(text) && !OPERATES.test(labelOf(text))) || WISH.test(text.slice(0, 200));
}

/** A line without a bullet may as well be a sentence about the list. */
export const readsAsItem = (line: string) => isCommand(line) || wordCount(line) <= 12;

/** Where some lines stand apart and others together, labels and remarks may be among them. */
export function areOneList(blocks: Block[]): boolean {
  const lines = blocks.filter(isEntry);
  const isEven = new Set(lines.slice(1).map(({ adjoins }) => adjoins)).size <= 1;
  return isEven && lines.filter(({ text }) => !readsAsItem(text)).length * 2 < lines.length;
}

/** What the owner is told of the items that become orders without a sign that they are open work. */
export function warningAbout(items: TaskItem[]): string | null {
  const titles = items.filter(({ unmarked }) => unmarked).map(({ draft }) => `"${clip(draft.title, 40)}"`);
  if (titles.length === 0) return null;
  const [named, question] = [listOf(titles, 3), titles.length === 1 ? "it is a task" : "they are tasks"];
  return `No box or heading marks ${countOf(titles.length, "item")} as open work: ${named}. Check that ${question}.`;
}

import { clip, countOf, listOf } from "@/lib/text";
import { isEntry } from "../markdown/outline";
import type { Block } from "../markdown/types";
import { labelOf, wordCount } from "../words";
import { isCommand, isPasted } from "./doubts";
import type { ListFile } from "./list-file";
import type { Place } from "./place";
import type { TaskItem } from "./types";

/** A tutorial gives commands too, but these only use what is there. */
const OPERATES = /^(run|install|start|stop|use|set|configure|load|get|save|choose|call|connect|enable|read|look) /;

const WISH =
  /\b(maybe|perhaps|needs? to be|would be (nice|good|cool)|needs? an?|should|(we|i) (could|need to|want))\b/i;

/**
 * Whether the file shows that the unmarked entries among these blocks are open work.
 * It asks for a sign of that, so a kind of note that no one has foreseen gets a warning.
 */
export function showsOpenWork(file: ListFile, blocks: Block[], place: Place): boolean {
  const entries = blocks.slice(0, 50).filter(isEntry);
  if (entries.some(({ kind, text }) => kind === "text" && isPasted(text))) return false;
  if (place.headedAs === "work") return true;
  if (!place.future && !file.isTodoList) return false;
  if (file.isPlain && (place.headedAs === null ? place.future || !file.namesTasks : file.isAllWork)) return true;
  // In a longer text, commands under a subject are as often its instructions.
  if (place.headedAs === "subject" && !file.isPlain && !place.future) return false;
  const items = entries.filter(({ kind }) => kind === "item");
  const list = items.length > 0 ? items : entries;
  const changes = list.filter(({ text }) => asksForChange(text)).length;
  return changes > 0 && changes * (file.isPlain ? 4 : 2) >= list.length;
}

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

import { isCommand } from "../commands";
import { isEntry } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import type { Block, Entry } from "../markdown/types";
import { isFinished, meansFinished, nearlyMeansFinished } from "../progress";
import { anyOf, endsSentence, labelOf, wordCount } from "../words";
import { evidenceUnder, isSubject } from "./headings";

const CATEGORY = anyOf(`
  (\\S+ ){0,2}(improvements|enhancements|features|bugs|bug ?fixes|issues|ideas|tasks|to ?dos?|stuff|things),
  general, miscellaneous, others, basics, (front|back) ?end, client( side)?, server( side)?, ui( ux)?, gui, core, (version|v|release|milestone)`);

export const isCategory = (name: string) => CATEGORY.test(labelOf(name));

export const nameOf = ({ text }: Entry) => plainText(text).replace(/\s*[:：]$/, "");

const heads = (item: Entry) => item.box === null && item.children.some(isEntry);
const isName = (name: string) =>
  wordCount(name) <= 3 && !isCommand(name) && !/^(add|fix|support|implement|update|remove|test|check)\b/i.test(name);

/** The bullets among these that only name the items under them: "- Backend:", but not "- Add support for:". `lines` are the file's. */
export function labelsAmong(blocks: Block[], lines: string[]): Set<Block> {
  const items = blocks.filter(isEntry).filter(({ kind }) => kind === "item");
  // Numbers make steps of them.
  const isNumbered = ({ line }: Entry) => /^\s*\d/.test(lines[line] ?? "");
  // In an outline each bullet is a subject.
  const isOutline =
    items.length > 1 &&
    items.every((item) => heads(item) && !isNumbered(item) && isName(nameOf(item))) &&
    items.some(({ children }) => children.some((child) => isEntry(child) && isCommand(child.text)));
  return new Set(items.filter((item) => isOutline || (heads(item) && isLabel(item, isNumbered(item)))));
}

function isLabel(item: Entry, isNumbered: boolean): boolean {
  const name = nameOf(item);
  if (!isSubject(name) || meansFinished(name) || nearlyMeansFinished(name)) return /\p{L}|\d\.\d/u.test(name);
  if (isNumbered || !isName(name)) return false;
  if (isCategory(name) || evidenceUnder(name, null) === "work") return true;
  const describes = (child: Block) =>
    isEntry(child) && endsSentence(child.text) && !isCommand(child.text) && !isFinished(child);
  return /[:：]\**$/.test(item.text) && wordCount(name) <= 2 && !item.children.every(describes);
}

/** One finished step under a longer line without a colon may be the first of several. */
export function headsOnlyFinished({ text, box, children }: Entry): boolean {
  const steps = children.filter(isEntry);
  if (box !== null || steps.length === 0 || isCommand(text)) return false;
  const isLabel = steps.length > 1 || wordCount(text) <= 3 || /[:：]\**$/.test(text) || !steps.every(isFinished);
  return isLabel && steps.every((step) => isFinished(step) || headsOnlyFinished(step));
}

import { isCommand } from "../commands";
import { means } from "../languages";
import { descendants, hasBoxes, isEntry, TODO_WORD } from "../markdown/outline";
import { readItem } from "../markdown/tidy";
import type { Block, Section } from "../markdown/types";
import { isFinished, meansFinished, progressOfHeading } from "../progress";
import { isPhase } from "../status/log";
import { topicOf } from "../topics";
import { endsSentence, labelOf, wordCount } from "../words";
import { describesOneTask } from "./described";
import { headsTheTasks, isAboutTheList, isSubject } from "./headings";
import { isOnlyAPriority } from "./priority";
import { isTaskField, recordOf } from "./records";

const BREAKS_OFF = / (be|is|are|of|for|with|like|as|includes?|ha(ve|s)|uses?)$/i;

/** "Add support for:" over the ends of its sentence, and not "Fix these bugs:" over tasks. */
function isFinishedByItsList({ name, text, children }: Section): boolean {
  const items = children.filter(isEntry);
  return (
    /[:：]\**$/.test(text) &&
    items.length > 0 &&
    wordCount(name) > 2 &&
    (isCommand(name) || (BREAKS_OFF.test(name) && items.slice(0, 50).every((item) => wordCount(item.text) <= 4))) &&
    topicOf(name) === null &&
    !/\b(following|these|issues|bugs|things|tasks|items|features|steps|to ?dos?)\b|[:：]/i.test(name) &&
    !hasBoxes(children) &&
    !items.slice(0, 50).some((item) => isCommand(item.text) || isFinished(item))
  );
}

const NUMBERED = /^\P{L}*(\d+[.)] |(task|story|issue|bug|todo) #?[\d.]+\b|\[?[A-Z]{1,6}-?\d{2,}\b)/iu;

/** "Task 2.1: Tax", "任务 3" or "T4 Tax". */
function hasTaskId(name: string): boolean {
  const word = /^[^\p{L}\d]*(\p{L}+?)[ -]?#?\d[\d.]*(?![\d.]|[-–]\d)(?=.*\p{L})/u.exec(name)?.[1] ?? "";
  return /^(task|story|issue|bug|todo|ticket|t)$/i.test(word) || means("task", labelOf(word));
}

/** "[P0] Tokens are logged" or "BUG-12: Slow search", and not "P0 – Critical". */
function isTagged(name: string): boolean {
  const rest = /^[^\p{L}\d]*(?:\[[\p{L}\d -]{1,10}\]|\(P\d\)|P\d[-.]\d+\b|[A-Z]{1,6}-\d+\b)(.+)/u.exec(name)?.[1];
  return rest !== undefined && wordCount(rest) > 0 && !isOnlyAPriority(rest);
}

/** Its tasks are headings with an id or a status, so that a plain list elsewhere is as likely a note as it is beside boxes. */
export function keepsRecords(all: Block[]): boolean {
  const isRecord = (block: Block) =>
    block.kind === "section" && block.level !== null && (hasTaskId(block.name) || recordOf(block).state !== null);
  return all.filter(isRecord).length > 2;
}

/** Where most tagged headings are described in sentences, the bullets under the others are their text too. */
export function tagsHeadings(all: Block[]): boolean {
  const tagged = all.filter((block) => block.kind === "section" && isTagged(block.name));
  const described = tagged.filter((block) => block.kind === "section" && block.children[0]?.kind === "text");
  return described.length * 2 > tagged.length || tagged.length > 5;
}

const DESCRIBED = "This is a heading with a description, so it may be no task.";

interface Surroundings {
  future: boolean;
  isTodoList: boolean;
  hasList: boolean;
  boxed: boolean;
  listsByHeadings: boolean;
  tagsHeadings: boolean;
  ofOneForm: Set<Block>;
  repeated: Set<Block>;
  steps: Set<Block>;
}

interface HeadingTask {
  text: string;
  finished: boolean;
  marked?: boolean;
  doubt?: string;
}

/**
 * A step of a walkthrough is a task whatever stands under it. One that is a task only as a step keeps its number: an
 * earlier import made orders of its lines, and knows them by the whole heading.
 */
export function headingAsTask(section: Section, siblings: Block[], file: Surroundings): HeadingTask | null {
  const task = taskByItsForm(section, siblings, file);
  if (!file.steps.has(section)) return task;
  if (task) return { ...task, doubt: undefined };
  const { name, text } = section;
  const isDone = recordOf(section, section === siblings.at(-1)).state === "done" || progressOfHeading(name) === "done";
  return { text, finished: isDone || isFinished({ text, box: null }) };
}

/** A heading is a task if it has a box, if it has a task's fields or criteria, or if it is only described. */
function taskByItsForm(section: Section, siblings: Block[], file: Surroundings): HeadingTask | null {
  const { name, level, children } = section;
  if (level === null) {
    const doubt = /\b(needs?|want)\b/i.test(name)
      ? undefined
      : "This is a sentence that its list finishes, so it may be a note.";
    return isFinishedByItsList(section) ? { text: section.text, finished: false, doubt } : null;
  }
  const { text, box } = readItem(section.text) ?? { text: section.text, box: null };
  if (box !== null) return { text, finished: isFinished({ text, box }), marked: true };
  const isAsked = isCommand(name.replace(TODO_WORD, "")) && children.every(({ kind }) => kind === "text");
  if (TODO_WORD.test(name) && (isAsked || (children.length === 0 && wordCount(name) > 4)))
    return { text, finished: false, marked: true };
  const hasId = hasTaskId(name);
  const namesNoTask =
    !isSubject(name) ||
    isAboutTheList(name) ||
    meansFinished(name) ||
    (topicOf(name) !== null && !NUMBERED.test(name) && !isTagged(name) && !file.ofOneForm.has(section)) ||
    /^goals?$/.test(labelOf(name));
  if (namesNoTask && !hasId) return null;

  const isCriteria = (block: Block) => block.kind === "section" && topicOf(block.name) === "criteria";
  const rest = children.filter((child) => !isCriteria(child));
  const subheadings = rest.filter((child) => child.kind === "section").filter((child) => child.level !== null);
  const isField = (part: Section) =>
    (file.repeated.has(part) || isTaskField(labelOf(part.name)) || isAboutTheList(part.name)) && !hasTaskId(part.name);
  if (!subheadings.every(isField)) return null;
  const { state, known } = recordOf(section, section === siblings.at(-1));
  const isKnownAsTask = hasId || isTagged(name);
  if (subheadings.length > 0 && !isKnownAsTask && (state === null || isPhase(section))) return null;

  const boxes = [...descendants(children)].filter(isEntry).filter((entry) => entry.box !== null);
  const finished =
    state === "done" ||
    progressOfHeading(name) === "done" ||
    isFinished({ text, box }) ||
    (state === null && boxes.length > 0 && boxes.every(isFinished));
  if (boxes.length > 0) {
    const areCriteria = children.some(isCriteria) && (!hasBoxes(rest) || hasId);
    // An open step of a finished task is what is left of it.
    const areSteps = isKnownAsTask && (state !== null || known > 1) && (!finished || boxes.every(isFinished));
    return areCriteria || areSteps ? { text, finished, marked: true } : null;
  }
  if (hasId || (isTagged(name) && (children[0]?.kind !== "item" || file.tagsHeadings)))
    return { text, finished, marked: state === "open" };
  // "Sprint 2" over "Tasks:" and their list is a group, whatever fields it has.
  if (children.some((child) => child.kind === "section" && headsTheTasks(child.name)) && isPhase(section)) return null;
  const statesItsTask = isEntry(children[0]) && children.length === 1 && /^\W*task\W*:/i.test(children[0].text);
  if (statesItsTask || known > 1 || state !== null || (known > 0 && NUMBERED.test(name)))
    return { text, finished, marked: state !== null };
  if (file.isTodoList && !file.boxed && describesOneTask(section)) return { text, finished };
  // Beside boxes, such headings are as often risks or decisions.
  if (file.ofOneForm.has(section)) return { text, finished, doubt: file.boxed ? DESCRIBED : undefined };

  const isDescribed = (block: Block) =>
    block.kind === "section" &&
    block.children.every(({ kind }) => kind === "text") &&
    block.children.some((line) => isEntry(line) && (endsSentence(line.text) || line.text.includes("](")));
  const opensWithProse = children[0]?.kind === "text" && NUMBERED.test(name);
  // Where most headings open with a description, the bullets under any of them are its details.
  const peers = siblings.slice(0, 50).filter(({ kind }) => kind === "section");
  const mostAre = (test: (block: Block) => boolean, share: number) => peers.filter(test).length > peers.length * share;
  const opensWithSentence = (block: Block) =>
    block.kind === "section" && block.children[0]?.kind === "text" && endsSentence(block.children[0].text);
  const amongDescribed =
    !file.boxed &&
    (file.future
      ? mostAre(opensWithSentence, 0.5) && (peers.length > 2 || opensWithSentence(section))
      : opensWithSentence(section) && peers.some(isDescribed) && peers.length > 2 && mostAre(opensWithSentence, 0.74));
  // "Build system" is a subject, while a longer command is a task.
  if (
    (children.length === 0 && file.listsByHeadings) ||
    (isAsked && wordCount(name) > 2 && children.length <= (wordCount(name) > 4 ? 2 : 0))
  )
    return { text, finished, doubt: wordCount(name) > 1 ? undefined : "This heading is empty, so it may be no task." };
  if (
    !opensWithProse &&
    !amongDescribed &&
    !(isDescribed(section) && (file.future || !file.hasList || (!file.boxed && mostAre(isDescribed, 0.49))))
  )
    return null;
  // A to-do file that has nothing but described subjects has no other place for its tasks.
  const isSubjectInProse = (peer: Block) =>
    peer.kind === "section" &&
    !topicOf(peer.name) &&
    (isDescribed(peer) || opensWithSentence(peer) || progressOfHeading(peer.name) === "done");
  if (file.isTodoList && peers.length > 1 && peers.every(isSubjectInProse)) return { text, finished };
  return { text, finished, doubt: DESCRIBED };
}

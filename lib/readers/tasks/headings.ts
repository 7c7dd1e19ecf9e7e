import { isCommand } from "../commands";
import { dateIn } from "../dates";
import { means } from "../languages";
import { descendants, hasBoxes, isEntry, TODO_WORD } from "../markdown/outline";
import { readItem } from "../markdown/tidy";
import type { Block, Entry, Section } from "../markdown/types";
import { isFinished, meansFinished, progressOfHeading } from "../progress";
import { isPhase } from "../status/log";
import { isFutureWork, topicOf } from "../topics";
import { anyOf, endsSentence, labelOf, wordCount, wordsOf } from "../words";
import { isOnlyAPriority } from "./priority";
import { isTaskField, recordOf } from "./records";

/**
 * Headings that say when or how far, not what. An item that moves between them is still the same item.
 * Slugs depend on this list: a new word changes those of the items under it.
 */
const PROGRESS_HEADING = anyOf(`
  to ?dos?( list)?, (open )?(tasks?|items), backlog, inbox, ideas?, now, next( (up|steps?|week))?, up next, later, soon, someday( maybe)?,
  maybe, today, tomorrow, this (week|month), doing, in (progress|review), wip, open, pending, planned, blocked, blockers?, waiting,
  on hold, urgent, important, (high|medium|low|top)( prio(rity)?)?, p, (must|should|nice to) have, future, (short|medium|long) term,
  sprint, week, misc, other, aufgaben, offen, später, in arbeit, à faire, en cours, pendientes?, tareas, 할 일, 진행 중, 待办, 进行中, 未完了`);

const REMARKS = anyOf(`
  (\\S+ )?notes?( (on|for|about|and|from|to) .+)?, about, intro(duction)?, context, background, remarks, assumptions, (key |design )?decisions( made)?,
  lessons( learned)?, (guiding )?principles, constraints, ((work|dev|development|progress|session|daily) )?(log|journal|diary), information gathered, changes made, what changed, how \\S+ works?,
  (\\S+ ){0,3}(ground|working|project|coding|development|management|collaboration|important|critical) (rules?|guidelines|workflow), rules, guidelines, workflow,
  (?!use|add|apply|follow|write|show)(\\S+ ){0,2}(best practices|conventions|standards|principles|guardrails|invariants|tips), dos and donts, (things to )?(keep in mind|avoid|remember),
  this (will|would|gives|enables|ensures|allows|means)( (you|us)( to)?)?, tech stack, (relevant|key|changed|dependent|affected) files( to .+)?, files( (changed|modified|to .+))?`);

const REJECTED = anyOf(`
  (rejected|abandoned|discarded|declined|scrapped|obsolete)( \\S+){0,2}, (not|wont|will not) (doing|do|fix|implement|planned|needed|in scope)( \\S+)?,
  .*\\b(will|shall) (\\S+ ){0,2}not be (implemented|done|fixed), (explicitly )?out of scope, non goals, decided against`);

export function isRejected(heading: string): boolean {
  return REJECTED.test(labelOf(heading)) || means("ruledOut", labelOf(heading));
}

const AIMS = anyOf(`
  ((the|our|product|project|core) )?(vision|mission|purpose|north star|value proposition|(elevator )?pitch)( statement| (and )?(goals|mission|vision))?,
  target (users|audience)`);

/** It heads what the project is for. "Vision" may also be a part of it, with commands under it. */
export const statesAims = (heading: string) => AIMS.test(labelOf(heading));

export function isSubject(heading: string): boolean {
  const words = labelOf(heading);
  return words !== "" && !PROGRESS_HEADING.test(words);
}

function partsOf(heading: string): string[] {
  return heading
    .slice(0, 200)
    .split(/[-–—] |[()（）:：/&,]/)
    .filter((part) => wordCount(part) > 0);
}

/** It heads what may come on top of a plan, so the plan itself stands elsewhere. */
export const headsExtras = (heading: string) =>
  /\b(nice to haves?|optional|wish ?list|someday)\b/.test(labelOf(heading));

export function isWorkHeading(heading: string): boolean {
  const words = labelOf(heading);
  return (
    isFutureWork(topicOf(heading)) ||
    /^((\S+ )?(bugs|bug ?fixes)|(post|after|beyond) (v|mvp|launch|release)|(deferred|postponed)( \S+)?|optional \S*(polish|extras))$/.test(
      words,
    ) ||
    means("bugs", words) ||
    partsOf(heading).some((part) => /^(must|should) haves?( features)?$/.test(wordsOf(part))) ||
    (PROGRESS_HEADING.test(words) &&
      !/^(misc|other|important|block(ed|ers?)|waiting|week|sprint|p|urgent|(high|medium|low|top).*)$/.test(words))
  );
}

const OPEN_WORK = anyOf(`
  ((my|our|other|open|current|remaining|pending|future|upcoming|immediate|planned) )?(to ?dos?( list| items)?|backlog|next( up| steps?| tasks| week)?|action items|(feature )?ideas?|wish ?list),
  (open|current|remaining|pending|outstanding|future|upcoming|planned) (tasks|items|work|plans|features|improvements|enhancements), (known|open) (bugs|issues),
  (things|stuff|still|left) to (do|fix|add), to (fix|add|implement), whats (next|left), what remains, up next, now, later, soon, someday, maybe, tomorrow, doing, in progress, wip,
  open, pending, planned, remaining, upcoming, future, not (yet )?(started|done|implemented), (must|should|nice to) haves?, (short|mid|medium|long) term( tasks)?`);

/** A changelog has these too. */
const KINDS_OF_WORK = anyOf(`
  ((small|minor|major|quick|other|misc) )?(tasks?( list)?|bugs|fixes|issues|improvements|enhancements|chores), quick wins, tech(nical)? debt, feature requests`);

export const headsTheTasks = (name: string) =>
  /^(to ?dos?|tasks|action items|(next |implementation )?steps)$/.test(labelOf(name));

export function saysOpen(name: string): boolean {
  const words = wordsOf(name);
  // "The following" and "afterwards" lead up to any list.
  if (means("following", words) || /^[后後][续續]$/.test(words)) return false;
  return OPEN_WORK.test(words) || (["next", "doing", "distant"] as const).some((open) => means(open, words));
}

/** Null where nothing stands over a list but the name of a to-do file. */
export type HeadedAs = "work" | "unknown" | null;

/**
 * What a heading or a label shows of the list right under it, given what those above it show.
 * Each of its parts must be a known name in full: "Next steps (old)" and "Rules for later" show nothing.
 */
export function evidenceUnder(name: string, above: HeadedAs): HeadedAs {
  // "MVP" only says which release its list is for.
  const parts = partsOf(name).filter((part) => wordsOf(part) !== "mvp");
  const saysWork = (part: string) =>
    saysOpen(part) || KINDS_OF_WORK.test(wordsOf(part)) || means("bugs", wordsOf(part)) || isOnlyAPriority(part);
  if (/^(misc|other)$/.test(wordsOf(name))) return above;
  if (parts.length === 0 || /[✅✔✓☑]|~~/u.test(name) || !parts.every(saysWork)) return "unknown";
  return above !== "unknown" || parts.some(saysOpen) ? "work" : "unknown";
}

/** Bullets under it explain the list, even in a file without boxes. */
export function isAboutTheList(heading: string): boolean {
  const topic = topicOf(heading);
  const words = labelOf(heading);
  return (
    topic === "guide" ||
    topic === "about" ||
    topic === "howTo" ||
    (topic === "summary" && /status|summary|state|^where/.test(words)) ||
    (topic === null && (REMARKS.test(words) || means("notes", words) || means("rules", words))) ||
    /^notes?$/.test(words) ||
    (/\bupdate$/.test(words) && dateIn(heading) !== null)
  );
}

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

/** A roadmap lists its phases as boxes, and describes each further down under the same name. */
export function sectionsOfItems(all: Block[], title: Section | null): Map<Entry, Section> {
  const sections = new Map<string, Section | null>();
  for (const block of all) {
    if (block.kind !== "section" || block.level === null || block === title) continue;
    const key = nameKey(block.name);
    sections.set(key, sections.has(key) ? null : block);
  }
  const found = new Map<Entry, Section>();
  for (const block of sections.size > 0 ? all : []) {
    if (block.kind !== "item" || block.box === null) continue;
    const key = nameKey(block.text.replace(/[*_`[]|\]\(#[^)]*\)/g, ""));
    const section = sections.get(key);
    if (!section || section.line < block.line || !/[\d ]/.test(key)) continue;
    found.set(block, section);
    sections.delete(key);
  }
  return found;
}

function nameKey(name: string): string {
  const numbered = /^\P{L}*((?:phase|milestone|stage|step|part|task|epic|story|sprint) \d+(?:\.\d+)*[a-z]?)\b/iu.exec(
    name,
  );
  return (numbered?.[1] ?? name).toLowerCase();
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

/** A heading is a task if it has a box, if it has a task's fields or criteria, or if it is only described. */
export function headingAsTask(
  section: Section,
  siblings: Block[],
  file: Surroundings,
): { text: string; finished: boolean; marked?: boolean; doubt?: string } | null {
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
  if (file.steps.has(section)) {
    const { state } = recordOf(section, section === siblings.at(-1));
    const finished = state === "done" || progressOfHeading(name) === "done" || isFinished({ text, box });
    return { text, finished, marked: state !== null };
  }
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

import { dateIn } from "../dates";
import { means } from "../languages";
import type { Block, Entry, Section } from "../markdown/types";
import { isFutureWork, topicOf } from "../topics";
import { anyOf, labelOf, wordCount, wordsOf } from "../words";
import { namesLaterWork } from "./later-work";
import { isOnlyAPriority } from "./priority";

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
  if (namesLaterWork(name)) return "work";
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

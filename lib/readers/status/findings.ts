import { isCommand } from "../commands";
import { startsWithDate } from "../dates";
import { mentions } from "../languages";
import { hasBoxes, isEntry, splitAtHeading } from "../markdown/outline";
import type { Block, Entry, Outline, Section } from "../markdown/types";
import {
  isFinished,
  isMarkedOpen,
  progressAfterName,
  progressOfHeading,
  progressOfValue,
  saysItIsOpen,
} from "../progress";
import { recordOf } from "../tasks/records";
import { isDistant, isExplanation, isFutureWork, isList, isRuledOut, type Topic, topicOf } from "../topics";
import { labelOf, readPair, wordCount, wordsOf } from "../words";
import { type Finding, found } from "./finding";
import {
  closingLines,
  fieldOf,
  fieldsOfMatter,
  joinWrapped,
  splitAfterLabel,
  stateOf,
  textOf,
  withItems,
} from "./lines";
import { type History, isPhase } from "./log";
import { overtakenLines } from "./reports";
import { tellsOfThePast } from "./steps";
import {
  explainsSteps,
  givesTheState,
  isOnlyNotStarted,
  isStep,
  listsFiles,
  namesNoPart,
  reportsChecks,
} from "./subheadings";
import { findingsOfTable } from "./tables";

interface Place {
  topic: Topic | null;
  /** Under a heading of the writer's own. */
  nested: boolean;
  file: History & { title: Section | null; lastLine: number; isRegister: boolean };
}

/** A report ends by saying again what comes next. */
const CLOSING_LINES = 10;
const SIGN_OFF_LINES = 4;

/** The work, blockers and questions that a status file names, in its order. */
export function findingsOf(outline: Outline, history: History): Finding[] {
  const { blocks, title } = outline;
  const file = { ...history, title, lastLine: blocks.at(-1)?.end ?? 0, isRegister: namesOpenItems(title?.name ?? "") };
  return [
    ...fieldsOfMatter(outline).flatMap(({ text, topic }) => found(text, topic)),
    ...ofBlocks(blocks, { topic: null, nested: false, file }),
  ];
}

/** Under a title such as "Status – open items", the rows of a table are open under any heading. */
function namesOpenItems(title: string): boolean {
  return title
    .split(/ [-–—|]+ |[:：]/)
    .some((part) => topicOf(part) === "next" && !isDistant(part) && !/to.?do|plan|план/i.test(part));
}

function ofBlocks(siblings: Block[], place: Place): Finding[] {
  const hasList = splitAtHeading(siblings)[0].some(({ kind }) => kind !== "text");
  const hasHeadings = siblings.some((block) => block.kind === "section" && block.level !== null);
  const areParts = siblings.filter((block) => block.kind === "section" && stateOf(block)).length > 1;
  const hasTicks = siblings.some((block) => block.kind === "item" && block.text.startsWith("✅"));
  // A bold opening does for a bullet.
  const hasBold = siblings.filter(opensInBold).length > 2;
  const isAdorned = adornsItems(siblings);
  const overtaken = overtakenLines(siblings);
  return joinWrapped(siblings).flatMap((block) => {
    if (overtaken.has(block) && !isList(place.topic)) return [];
    if (isAdorned && block.kind === "item" && block.text.startsWith("🔄") && !isList(place.topic)) return [];
    if (block.kind === "section") return ofSection(block, place, areParts);
    if (block.kind === "table") return findingsOfTable(block, place.topic ?? (place.file.isRegister ? "next" : null));
    // A cross also marks what is ruled out, but beside ticks it marks what is missing.
    if (hasTicks && block.kind === "item" && block.text.startsWith("❌") && place.topic !== "past")
      return found(textOf(block), place.topic, "doubtful");
    const findings = ofEntry(
      block,
      place,
      hasList ||
        (hasBold && !opensInBold(block)) ||
        (hasHeadings && (!isCommand(block.text) || /[:：]$/.test(block.text))),
    );
    return signsOff(block, place) ? findings.map(asSignOff) : findings;
  });
}

/** Lines that stand one under the other are a list, unless they are fields. */
function signsOff({ kind, line, adjoins, text }: Entry, { file }: Place): boolean {
  return kind === "text" && line > file.lastLine - SIGN_OFF_LINES && (!adjoins || readPair(text) !== null);
}

const asSignOff = (finding: Finding): Finding => ({ ...finding, signsOff: true });

const opensInBold = (block: Block) => block.kind === "text" && !block.adjoins && block.text.startsWith("**");

/** In a list of features with a picture each, "🔄" is one more picture, and no state. */
function adornsItems(siblings: Block[]): boolean {
  const pictures = siblings.flatMap((block) =>
    block.kind === "item" ? (/^\p{Extended_Pictographic}/u.exec(block.text)?.[0] ?? []) : [],
  );
  return new Set(pictures.filter((picture) => progressOfValue(picture) === null)).size > 2;
}

function ofSection(section: Section, place: Place, areParts: boolean): Finding[] {
  const { name, children } = section;
  const { file } = place;
  // "Remaining pages (100%)" and "Nothing left to do" head no steps.
  const [named, stated] = [topicOf(name), progressAfterName(name)];
  const isOver = (stated === "done" && /100 ?%|✅/.test(name)) || labelOf(name).startsWith("nothing ");
  // "Search (5% complete)" heads no finished work.
  // "5. Wishlist" among finished parts is one of them.
  const isPart = named === "past" ? stated === "open" : place.topic === "past" && /^\d+[.)] \S+$/.test(name);
  const topic = isOver && isList(named) ? "past" : isPart ? null : named;
  if (file.old.has(section) || (isRuledOut(name) && !hasBoxes(children))) return [];
  if (section === file.newest) return ofBlocks(children, { file, topic: null, nested: false });
  if (section === file.title) {
    // "# Status: Shop" names the whole file, and so does "# Roadmap".
    const [own, rest] = splitAtHeading(children);
    const headsList = isList(topic) && own.some(({ kind }) => kind === "item");
    return [...ofBlocks(own, { ...place, topic: headsList ? topic : null }), ...ofBlocks(rest, place)];
  }
  if (file.overtaken.has(section))
    return ofPart(section, place, null).filter(({ topic, progress }) => progress !== null || !isFutureWork(topic));
  if (isExplanation(topic)) {
    const closing = section.end === file.lastLine ? closingLines(children) : [];
    return closing.flatMap((line) => ofEntry(line, { ...place, topic: null }, false)).map(asSignOff);
  }
  // "Resume here" over "Current state" and "Next" heads a whole report.
  const reportAt = isList(topic) ? children.findIndex(givesTheState) : -1;
  if (reportAt >= 0)
    return [
      ...ofSection({ ...section, children: children.slice(0, reportAt) }, place, areParts),
      ...ofBlocks(children.slice(reportAt), { ...place, topic: null }),
    ];
  if (!isList(place.topic) && topic === null && reportsChecks(section))
    return ofPart(section, place, null).filter(({ progress, topic }) => progress !== "doubtful" || isList(topic));
  if (place.topic === "doing" && topic === null && listsFiles(section)) return [];
  if (isList(place.topic) && !isList(topic) && explainsSteps(section))
    return ofBlocks(children, { ...place, topic: null, nested: true });
  // "For you" also sorts the documents or the features of a part.
  if (topic === "owner" && place.nested && /^for you$/.test(labelOf(name))) return ofPart(section, place, null);
  // Under "Next", the "Status" or "Goal" of one step is not the project's.
  const closesWork = topic === "past" && !(wordCount(name) > 3 && name.endsWith(":"));
  if (topic && (!isList(place.topic) || isList(topic) || closesWork))
    return ranked(ofTopic(section, topic, place), topic === "next" ? rankUnder(name) : undefined);
  const state = stateOf(section);
  const progress = progressOfValue(state ?? "");
  const isStated =
    areParts || (progress === "open" && isPhase(section)) || /^\P{L}*(done|completed?)\b/iu.test(state ?? "");
  return ofPart(section, place, isStated ? state : null);
}

function rankUnder(heading: string): Finding["rank"] {
  if (isDistant(heading)) return "distant";
  if (/\b(areas|opportunities)\b/i.test(heading)) return "passing";
  return /\bnext\b/.test(wordsOf(heading)) || mentions("next", labelOf(heading)) ? "plan" : undefined;
}

/** The nearest heading or label that gives a rank decides. */
function ranked(findings: Finding[], rank: Finding["rank"]): Finding[] {
  return rank ? findings.map((finding) => ({ rank, ...finding })) : findings;
}

function ofTopic(section: Section, topic: Topic, place: Place): Finding[] {
  const { name, children } = section;
  const value = children.some(({ kind }) => kind === "item") ? "" : (readPair(name)?.value ?? "");
  const isFinishedPart = topic === "past" && progressAfterName(name) === "done";
  const [own, rest] = splitAfterLabel(section);
  const inner = ofBlocks(own, { ...place, topic });
  // "Next: Phase 2" and the steps under it are not both steps.
  const headsSteps =
    own.some(({ kind }) => kind === "section") && inner.filter((step) => step.topic === topic).length > 1;
  return [
    ...(isFinishedPart ? found(name, topic, "done") : found(headsSteps ? "" : value, topic)),
    ...(isList(topic) ? inner.map((finding) => ({ ...finding, list: section.line })) : inner),
    ...ofBlocks(rest, place),
  ];
}

/** A section under a heading of the writer's own, such as a phase or a feature. */
function ofPart(section: Section, place: Place, state: string | null): Finding[] {
  const { name, level, children } = section;
  const progress = (state && progressOfValue(state)) || progressOfHeading(name);
  if (isList(place.topic)) {
    if (progress === "done") return ofBlocks(children, { ...place, topic: "past" });
    // "Create:" and the files under it are one step.
    const files = children.filter(isEntry).filter(({ text }) => /^`[^` ]+`$/.test(text));
    if (level === null && files.length > 1 && files.length === children.length)
      return found(withItems(name, files), place.topic);
    if (!isStep(section)) return ofBlocks(children, place);
    // A step's fields add little to its name, while those of a blocker say what is in the way.
    const details = children.filter(
      (child) => child.kind === "item" && (place.topic === "blockers" || !readPair(child.text)),
    );
    return found(withDetails(name.replace(/^\d+[.)] /, ""), details), place.topic);
  }
  if (progress === "open" && !state && !/\d/.test(name) && children.some(({ kind }) => kind === "item"))
    return ofBlocks(children, { ...place, topic: "next" });

  if (level !== null && isOnlyNotStarted(section)) return found(name, place.topic, "open");

  const listsItsOwnWork = hasBoxes(children) || children.some((child) => isEntry(child) && isMarkedOpen(child));
  const isPart =
    level !== null &&
    progress &&
    !namesNoPart(name) &&
    !listsItsOwnWork &&
    (place.topic !== "past" || progress === "open");
  const isPast = progress === "done" || (place.topic === "past" && progress !== "open");
  const inner = ofBlocks(children, { ...place, topic: isPast ? "past" : null, nested: true });
  const isDoubtful =
    progress === "open" && state !== null && (!saysItIsOpen(state) || progressOfHeading(name) === "done");
  // A heading and the steps under it are not both steps.
  const headsSteps =
    progress === "open" && inner.some(({ topic, progress }) => isFutureWork(topic) || progress === "open");
  return [...(isPart && !headsSteps ? found(name, place.topic, isDoubtful ? "doubtful" : progress) : []), ...inner];
}

function ofEntry(entry: Entry, place: Place, hasList: boolean): Finding[] {
  const text = textOf(entry);
  const { children } = entry;
  const listed = entry.kind === "item" || startsWithDate(text);
  const within = { ...place, nested: true };
  const isOver =
    isFinished(entry) ||
    (entry.box === null && recordOf(entry).state === "done") ||
    (isList(place.topic) || entry.box !== null ? tellsOfThePast(text, entry.box === null ? place.topic : null) : false);
  if (isOver && (listed || isList(place.topic))) {
    const leftOver = ofBlocks(children, { ...within, topic: "past" }).filter(({ progress }) => progress === "open");
    return [...found(text, "past", "done"), ...leftOver];
  }
  if (isMarkedOpen(entry) && (entry.box !== null || listed))
    return found(hasBoxes(children) ? withDetails(text, children) : text, place.topic, "open");

  const { label, value, topic } = fieldOf(text, entry);
  // "Remaining: 12 tasks" counts steps, and is none.
  if (isList(topic) && /^~?\d[\d/%]*( \S+){0,5}$|^~?\d+ ?%/.test(value)) return ofBlocks(children, { ...place, topic });
  // The "Next" of a finished part has been overtaken.
  if (isFutureWork(topic) && listed && place.topic === "past") return [];
  // Among the next steps, "Version: bump it" is a step.
  const isOwnWording = isFutureWork(topic)
    ? wordCount(label) > 2 && (value !== "" || isCommand(label))
    : listed && !isList(topic);
  if (topic && !(isList(place.topic) && isOwnWording)) {
    if (!value) return ofBlocks(children, { ...place, topic });
    const closesFile = !listed && entry.line > Math.max(place.file.lastLine - CLOSING_LINES, CLOSING_LINES);
    const isAside = topic === "next" && (closesFile || (place.topic === "next" ? !listed : place.nested));
    return ranked(found(value, topic), isAside ? "passing" : undefined);
  }
  // The boxes under a question are its answers.
  if (hasBoxes(children) && place.topic === "owner" && /[:：?]$/.test(text))
    return children.some((answer) => isEntry(answer) && isFinished(answer))
      ? []
      : found(withDetails(text, children), "owner");
  if (hasBoxes(children)) return ofBlocks(children, within);

  if (isList(place.topic)) {
    // Next to a list of steps, a sentence is a remark on them.
    if (!listed && hasList && (isFutureWork(place.topic) || /[:：]$/.test(text))) return [];
    if (!listed && isFutureWork(place.topic) && /^(This|That|These) /.test(text)) return [];
    if (listed && leadsUpToSteps(entry)) return ofBlocks(children, place);
    const details = needsDetails(text) ? children.filter(isEntry) : [];
    return details.length > 0 && details.every(isFinished) ? [] : found(withDetails(text, children), place.topic);
  }
  const isPast = place.topic === "past";
  const progress = listed && text.length < 120 && !isPast ? (progressAfterName(text) ?? recordOf(entry).state) : null;
  return [
    ...(progress ? found(text, place.topic, progress === "open" ? "doubtful" : progress) : []),
    ...ofBlocks(children, { ...within, topic: isPast ? "past" : null }),
  ];
}

/** "Ideas for later include:" is no step, but the bullets under it are. */
function leadsUpToSteps({ text, children }: Entry): boolean {
  const lead = /^(.*) (includes?|including|are)\W*:\W*$/i.exec(text.slice(0, 200))?.[1];
  return lead !== undefined && children.some(isEntry) && isFutureWork(topicOf(lead));
}

/** "Docs" says nothing without the bullets under it. */
const needsDetails = (text: string) => wordCount(text) <= 2 || /[:：]$/.test(text);

function withDetails(text: string, children: Block[]): string {
  const open = children.filter(isEntry).filter((detail) => !isFinished(detail));
  return withItems(text, needsDetails(text) ? open : []);
}

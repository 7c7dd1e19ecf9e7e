import { isCommand } from "../commands";
import { dateIn, datesIn, startsWithDate } from "../dates";
import { means, mentions } from "../languages";
import { descendants, isEntry } from "../markdown/outline";
import type { Block, Outline, Section } from "../markdown/types";
import { isFinished, type Progress, progressAfterName, progressOfHeading, progressOfValue } from "../progress";
import { isList, topicOf } from "../topics";
import { labelOf, wordCount, wordsOf } from "../words";
import { stateOf } from "./lines";

/** Which of a file's sections tell of the present, and which of the past. */
export interface History {
  /** The newest entry of a log. */
  newest: Section | null;
  /** Its earlier entries: the blockers of last month are gone. */
  old: Set<Section>;
  /** The phase that is under way, or else the last that was finished. */
  phase: Section | null;
  /** What these name as next has been done since. */
  overtaken: Set<Section>;
}

export function historyOf(outline: Outline): History {
  const { blocks, title } = outline;
  const { newest, old, ofTheDay, direction } = logOf(outline);
  const { phase, earlier } = phasesOf(blocks, title);
  const sameDay = newest && namesNext(newest) ? ofTheDay.filter((entry) => entry !== newest) : [];
  const replaced = old.size > 0 ? replacedIn(title?.children ?? blocks, direction) : [];
  return { newest, old: new Set([...old, ...replaced]), phase, overtaken: new Set([...earlier, ...sameDay]) };
}

/** Some logs write each entry's "Checks" and "Next" beside it, not under it. Of those with one name, the newest counts. */
function replacedIn(siblings: Block[], direction: number): Section[] {
  const sections = siblings.filter((block) => block.kind === "section").filter(({ name }) => !/\d/.test(name));
  const newest = new Map((direction > 0 ? sections : sections.toReversed()).map((each) => [each.name, each]));
  return sections.filter((section) => newest.get(section.name) !== section);
}

const NEWEST_FIRST =
  /\b(newest|latest|most recent)( \w+){0,2} (first|(at|on) (the )?top)|reverse.chronological|맨 위|倒序|最新.{0,4}[上前]|сверху|arriba|no topo|en haut|\boben\b/i;
const riseOf = (numbers: number[]) => (numbers.at(-1) ?? 0) - (numbers[0] ?? 0);

/** Sections without a date stay, and so do dates in the title and in lists such as "Next" or "Blockers". */
function logOf({ blocks, title, lines }: Outline) {
  const headed = [...entriesIn(blocks, title)].filter(
    ({ name, children }) => children.length > 0 || wordCount(name) > 1,
  );
  // "Where things stand (3 May)" is no entry of the log under it, unless the others are named so too.
  const statuses = headed.filter(({ name }) => topicOf(name) === "summary");
  const all = statuses.length === 1 ? headed.filter((entry) => entry !== statuses[0]) : headed;
  const dated = all.filter(({ name }) => dateIn(name) !== null);
  const several = dated.length > 0 ? dated : all;
  // A heading or two with a date at the end are no log, unless they open alike.
  const areAlike = several.length === 2 && new Set(several.map(({ name }) => wordsOf(name).slice(0, 8))).size === 1;
  const entries = several.length > 2 || areAlike ? several : several.filter(({ name }) => opensAnEntry(name));
  const ranks = datesIn(entries.map(({ name }) => name)).map((date, at) => date ?? numberIn(entries[at]?.name) ?? 0);
  const top = ranks.reduce((a, b) => Math.max(a, b), 0);
  const ofTheDay = entries.filter((_, at) => ranks[at] === top);
  const [first, last] = [ofTheDay[0], ofTheDay.at(-1)];
  const numbers = ofTheDay.flatMap((entry) => anyNumberIn(entry) ?? []);
  const saysNewestFirst = lines.slice(0, 30).some((line) => NEWEST_FIRST.test(line.slice(0, 500)));
  // Where nothing tells, the entries were appended.
  const direction =
    riseOf(ranks) || riseOf(numbers) || (saysNewestFirst || /latest|current/i.test(first?.name ?? "") ? -1 : 1);
  const newest = (direction > 0 ? last : first) ?? null;
  return { newest, ofTheDay, direction, old: new Set(entries.filter((_, at) => ranks[at] !== top)) };
}

function* entriesIn(blocks: Block[], title: Section | null): Generator<Section> {
  for (const block of blocks) {
    if (block.kind !== "section") continue;
    const { name } = block;
    if (block !== title && isList(topicOf(name))) continue;
    const isPlan =
      progressAfterName(name) === "open" ||
      /^[^\p{L}\d]*(\d+[.)] )?(phase|milestone)\b|\b(due|target|deadline)\b/iu.test(name);
    const isHeading = block.level !== null || /^\P{L}*(\d|session|update)/iu.test(name);
    const isEntry =
      isHeading && !isPlan && (numberIn(name) ?? (topicOf(name) === "meta" ? null : dateIn(name))) !== null;
    if (block !== title && isEntry) yield block;
    else yield* entriesIn(block.children, title);
  }
}

function opensAnEntry(name: string): boolean {
  const opening = name.replace(/^[^\p{L}\d]+/u, "");
  return wordCount(name) <= 1 || startsWithDate(opening) || /^(\w+ )?(session|update|status|week|day)/i.test(opening);
}

function numberIn(heading = ""): number | null {
  const number = /\b(?:session|iteration|entry|update) #?(\d{1,3})\b(?![-./])/i.exec(heading)?.[1];
  return number ? Number(number) : null;
}

/** Of two entries of one day, the later has the higher number or time. */
function anyNumberIn({ name }: Section): number | null {
  const rest = name.replace(/\d{1,4}[-/.]\d\d?[-/.]\d{1,4}/, "");
  const time = /^\P{L}*?(\d\d:\d\d)/u.exec(rest)?.[1]?.replace(":", "");
  return numberIn(rest) ?? (time ? Number(time) : (readPhase(rest)?.rank ?? null));
}

const PHASE = /^(phase|sprint|milestone|stage|week|day|step|tranche|batch|wave|round|slice|epic|iteration|m)$/;

/** "Phase 2", "M3" or "Sprint B": the series that a heading belongs to, and its place there. */
function readPhase(name: string): { series: string; rank: number } | null {
  const [, word = "", number = ""] = /^\P{L}*(\p{L}+?)(?:[ -]?(?=\d)| )(\d+(?:\.\d+)?|[A-H]\b)/u.exec(name) ?? [];
  const series = labelOf(word);
  if (!PHASE.test(series) && !means("phase", series)) return null;
  return { series, rank: /\d/.test(number) ? Number(number) : number.charCodeAt(0) - 64 };
}

export const isPhase = ({ name, level }: Section) => level !== null && readPhase(name) !== null;

interface Phase {
  section: Section;
  series: string;
  rank: number;
  progress: Progress | "begun" | null;
}

function* phasesIn(blocks: Block[], title: Section | null): Generator<Phase> {
  for (const section of blocks) {
    if (section.kind !== "section" || (section.level === null && wordCount(section.name) > 1)) continue;
    const phase = section !== title && readPhase(section.name);
    if (phase) yield { ...phase, section, progress: progressOfPhase(section) };
    const topic = section === title ? null : topicOf(section.name);
    if (topic === null || topic === "past" || topic === "summary") yield* phasesIn(section.children, title);
  }
}

function phasesOf(blocks: Block[], title: Section | null): { phase: Section | null; earlier: Section[] } {
  const all = [...phasesIn(blocks, title)];
  const read = [...new Set(all.map(({ series }) => series))].map((name) =>
    readSeries(all.filter(({ series }) => series === name)),
  );
  // The steps of a phase are a series too, and a file may go on from phases to batches.
  const [phase = null] = read
    .flatMap(({ phase }) => phase ?? [])
    .sort((a, b) => (a.level ?? 0) - (b.level ?? 0) || b.line - a.line);
  return { phase, earlier: read.flatMap(({ earlier }) => earlier) };
}

function readSeries(series: Phase[]): { phase: Section | null; earlier: Section[] } {
  const phases = series
    .filter(({ section }, at) => section.line > (series[at - 1]?.section.end ?? -1))
    .sort((a, b) => a.rank - b.rank);
  const isUnmarked = phases.length > 1 && phases.every(({ progress }) => progress === null);
  if (isUnmarked && phases.every(({ section }) => listsCommands(section))) return { phase: null, earlier: [] };
  const last = isUnmarked ? phases.at(-1) : phases.findLast(({ progress }) => progress === "done");
  const begun = phases.find(({ progress, rank }) => progress === "begun" && rank >= (last?.rank ?? 0));
  const isLog = isUnmarked && phases.slice(-2).some(({ section }) => namesNext(section));
  const earlier = phases.filter(({ rank, progress }) => rank < (last?.rank ?? 0) && (isLog || progress === "done"));
  return { phase: (begun ?? last)?.section ?? null, earlier: earlier.map(({ section }) => section) };
}

/** As a plan does, where a log tells what was done. */
function listsCommands({ children }: Section): boolean {
  const items = children.filter(isEntry).slice(0, 10);
  return items.filter(({ text }) => isCommand(text)).length * 2 > items.length;
}

function progressOfPhase(section: Section): Progress | "begun" | null {
  const state = stateOf(section) ?? "";
  const stated = progressOfValue(state) ?? progressOfHeading(section.name);
  if (stated === "done") return stated;
  const boxes = [...descendants(section.children)].filter(isEntry).filter(({ box }) => box !== null);
  const ticked = boxes.filter(isFinished).length;
  if (boxes.length > 0 && ticked === boxes.length) return "done";
  const said = `${section.name} ${state}`;
  if (ticked > 0 || /progress|current|🚧|🔄/iu.test(said) || mentions("doing", wordsOf(said))) return "begun";
  return boxes.length > 0 ? "open" : stated;
}

function namesNext({ children }: Section): boolean {
  return [...descendants(children)].some(
    (block) => block.kind !== "table" && topicOf(block.text.replaceAll("*", "").split(/[:：]/)[0] ?? "") === "next",
  );
}

import { hasBoxes, isEntry, splitAtHeading } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import type { Block, Entry, Outline, Section } from "../markdown/types";
import { isFinished, isMarkedOpen, progressAfterName, progressOfHeading, progressOfValue } from "../progress";
import { isFutureWork, isList, type Topic, topicOf } from "../topics";
import { anyOf, labelOf, readPair, wordCount } from "../words";
import { type Finding, found, type Place } from "./finding";
import { dateIn, logOf, overtakenPhases } from "./log";
import { findingsOfTable } from "./tables";

interface Context extends Place {
  file: ReturnType<typeof logOf> & { title: Section | null; lastLine: number; overtaken: Set<Section> };
}

const EXPLAINS = anyOf(`
  (\\S+ )?(details|notes?|context|background|examples?|benefits|impact|rationale|considerations|estimates?), why( .+)?, expected .+, (root )?cause, symptoms,
  prerequisites, dependencies, files( .+)?, how to .+, (\\S+ )?commands, estimated .+`);

/** Everything that a status file says, in its order, each with the topic of its own label or of the heading over it. */
export function findingsOf({ matter, blocks, title }: Outline): { findings: Finding[]; newest: Section | null } {
  const file = {
    ...logOf(blocks, title),
    title,
    lastLine: blocks.at(-1)?.end ?? 0,
    overtaken: overtakenPhases(blocks),
  };
  const top = { topic: null, nested: false, newest: false, file };
  const keys = Object.entries(matter).flatMap(([key, value]) => {
    const topic = topicOf(key.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
    return [value]
      .flat()
      .flatMap((text) => (topic && typeof text === "string" ? found(plainText(text), { ...top, topic }) : []));
  });
  return { findings: [...keys, ...ofBlocks(blocks, top)], newest: file.newest };
}

function ofBlocks(siblings: Block[], place: Context): Finding[] {
  const hasList = siblings.some(({ kind }) => kind !== "text");
  const areParts = siblings.filter((block) => block.kind === "section" && stateOf(block)).length > 1;
  const blocks = joinWrapped(siblings);
  const hasTicks = blocks.some((block) => block.kind === "item" && block.text.startsWith("✅"));
  // A file's last lines sign it off, whatever heading stands over them.
  const footer =
    blocks.at(-1)?.end === place.file.lastLine ? blocks.findLastIndex(({ kind }) => kind !== "text") + 1 : -1;
  const isDated = blocks.slice(footer).some((block) => isEntry(block) && datesTheFile(block.text));
  return blocks.flatMap((block, at) => {
    if (block.kind === "section") return ofSection(block, place, areParts);
    if (block.kind === "table") return findingsOfTable(block, place);
    const isLast = at === blocks.length - 1 && (at > 0 || /^\*\*[^*]+\*\*$/.test(block.text));
    const signsOff = footer >= 0 && at >= footer && (isLast || (isDated && !areParts));
    // A cross also marks what is ruled out, but beside ticks it marks what is missing.
    if (hasTicks && block.kind === "item" && block.text.startsWith("❌") && place.topic !== "past")
      return found(plainText(block.text), place, true, "open");
    return ofEntry(block, place, { hasList, signsOff });
  });
}

function datesTheFile(line: string): boolean {
  const label = readPair(line.slice(0, 200).replace(/[*_]/g, ""))?.label ?? "";
  return topicOf(label) === "meta" || / date$/i.test(label);
}

function ofSection(section: Section, place: Context, areParts: boolean): Finding[] {
  const { name, children } = section;
  const { file } = place;
  const topic = topicOf(name);
  if (file.old.has(section)) return [];
  if (section === file.newest) return ofBlocks(children, { file, topic: null, nested: false, newest: true });
  if (section === file.title) {
    // "# Status: Shop" names the whole file, and so does "# Roadmap".
    const [own, rest] = splitAtHeading(children);
    const headsList = isList(topic) && own.some(({ kind }) => kind === "item");
    return [...ofBlocks(own, { ...place, topic: headsList ? topic : null }), ...ofBlocks(rest, place)];
  }
  if (file.overtaken.has(section))
    return ofPart(section, place, null).filter(({ topic, progress }) => progress !== null || !isFutureWork(topic));
  // Of a guide, only the fields that close the file say how things stand.
  if (topic === "guide" || topic === "criteria")
    return section.end === file.lastLine
      ? ofBlocks(children, { ...place, topic: null, nested: true }).filter(
          ({ rank, nested }) => rank === "field" && !nested,
        )
      : [];
  if (isList(place.topic) && !isList(topic) && EXPLAINS.test(labelOf(name)) && !hasBoxes(children))
    return ofBlocks(children, { ...place, topic: null, nested: true });
  // "For you" also sorts the documents or the features of a part.
  if (topic === "owner" && place.nested && /^for you$/.test(labelOf(name))) return ofPart(section, place, null);
  // Under "Next", the "Status" or "Goal" of one step is not the project's.
  if (topic && (!isList(place.topic) || isList(topic) || topic === "past")) return ofTopic(section, topic, place);
  const state = stateOf(section);
  const isOpenPhase =
    /^\P{L}*(phase|milestone|sprint|stage) \d/iu.test(name) && progressOfValue(state ?? "") === "open";
  return ofPart(section, place, areParts || isOpenPhase ? state : null);
}

function ofTopic({ name, level, children }: Section, topic: Topic, place: Context): Finding[] {
  const nested = place.nested && !(level !== null && /current|overall|project/i.test(name));
  const own = { ...place, topic, nested, rank: undefined };
  const value = isList(topic) && children.some(({ kind }) => kind === "item") ? "" : (readPair(name)?.value ?? "");
  const heading =
    topic === "past" && progressAfterName(name) === "done"
      ? found(name, own, true, "done")
      : found(topic === "summary" && /^[^\p{L}]*\d+ ?%/u.test(value) ? name : value, { ...own, rank: "field" });
  // A label has the paragraph under it, and not the rest of the file.
  const gap = children.findIndex((child, at) => at > 0 && child.kind === "text" && !child.adjoins);
  const end = level === null && gap > 0 ? gap : children.length;
  return [...heading, ...ofBlocks(children.slice(0, end), own), ...ofBlocks(children.slice(end), place)];
}

/** A section under a heading of the writer's own, such as a phase or a feature. */
function ofPart(section: Section, place: Context, state: string | null): Finding[] {
  const { name, level, children } = section;
  const progress = (state && progressOfValue(state)) || progressOfHeading(name);
  if (isList(place.topic)) {
    if (progress === "done") return ofBlocks(children, { ...place, topic: "past" });
    // "Create:" and the files under it are one step.
    if (
      level === null &&
      children.length > 1 &&
      children.every((child) => isEntry(child) && /^`[^` ]+`$/.test(child.text))
    )
      return found(withItems(name, children), place, true);
    return isStep(section) ? found(name.replace(/^\d+[.)] /, ""), place, true) : ofBlocks(children, place);
  }
  if (progress === "open" && !state && !/\d/.test(name) && children.some(({ kind }) => kind === "item"))
    return ofBlocks(children, { ...place, topic: "next" });

  const listsItsOwnWork = hasBoxes(children) || children.some((child) => isEntry(child) && isMarkedOpen(child));
  const isPart = level !== null && progress && !listsItsOwnWork && place.topic !== "past";
  // "The shop is live, and has:" says something itself.
  const isSentence = level === null && (place.topic === "summary" || place.topic === null) && wordCount(name) > 3;
  // Under "Current focus", a heading such as "Search is done" is the statement.
  const isStatement =
    level !== null &&
    ((place.topic === "summary" && progress !== null && wordCount(name) > 3) ||
      (place.topic === null && !place.nested && /^\P{L}*(the )?(project|app|system|mvp) is \w/iu.test(name)));
  const inStatus =
    place.topic === "summary" && !state && (level !== null || children[0]?.kind === "text" || progress !== null);
  const isPast = progress === "done" || (place.topic === "past" && progress !== "open");
  const inner = ofBlocks(
    children,
    inStatus ? { ...place, rank: "detail" } : { ...place, topic: isPast ? "past" : null, nested: true },
  );
  // A heading and the steps under it are not both steps.
  const headsSteps =
    progress === "open" && inner.some(({ topic, progress }) => isFutureWork(topic) || progress === "open");
  return [
    ...(isStatement ? found(name, { ...place, topic: "summary" }) : []),
    ...(isPart && !headsSteps ? found(name, { ...place, nested: true }, true, progress) : []),
    ...(isSentence ? found(withItems(name, children), place) : []),
    ...inner,
  ];
}

function ofEntry(
  entry: Entry,
  place: Context,
  { hasList, signsOff }: { hasList: boolean; signsOff: boolean },
): Finding[] {
  const text = plainText([entry.text, ...entry.wrapped].join(" "));
  const { children } = entry;
  // "Updated: May | Status: live"
  const fields = text.length < 400 && children.length === 0 ? text.split(/ [|·•] /) : [];
  if (fields.length > 1 && entry.kind === "text" && fields.every((field) => readPair(field)?.value))
    return fields.flatMap((field) => ofEntry({ ...entry, text: field, wrapped: [] }, place, { hasList, signsOff }));
  const listed = entry.kind === "item" || startsWithDate(text);
  const within = { ...place, nested: true };
  if (isFinished(entry) && (listed || isList(place.topic))) {
    const leftOver = ofBlocks(children, { ...within, topic: "past" }).filter(({ progress }) => progress === "open");
    return [...found(text, isList(place.topic) ? { ...place, topic: "past" } : place, true, "done"), ...leftOver];
  }
  if (isMarkedOpen(entry) && (entry.box !== null || listed)) return found(text, place, true, "open");

  const { label = children.length > 0 ? text : "", value = "" } = readPair(text) ?? {};
  // "[Roadmap]: …" tags a line with where it comes from.
  const topic = wordCount(label) <= 4 && !label.startsWith("[") ? topicOf(label) : null;
  // "Remaining: 12 tasks" counts steps, and is none.
  if ((isList(topic) || topic === "past") && /^\d[\d/]*( \S+){0,2}$/.test(value))
    return place.topic === "summary" ? found(text, place, true) : ofBlocks(children, { ...place, topic });
  // The "Next" of a finished part has been overtaken, and its "State" is not the project's.
  if ((isFutureWork(topic) || topic === "summary") && listed && place.topic === "past") return [];
  // "3 of 5" means nothing without its "Current phase".
  const isBareNumber = /progress|phase|milestone|sprint/i.test(label) && /^\P{L}*\d/u.test(value);
  const isOfProject = /^\P{L}*((overall|project|current) (status|state)|현재 상태|当前状态)$/iu.test(label);
  const nested = place.nested && !signsOff && !(isOfProject && place.topic === null);
  // Among the next steps, "Version: bump it" is a step.
  if (topic && !(isList(place.topic) && listed && !isList(topic)))
    return value
      ? found(isBareNumber ? text : value, { ...place, topic, nested, rank: "field" }, nested && listed)
      : ofBlocks(children, { ...place, topic });
  if (hasBoxes(children)) return ofBlocks(children, within);

  if (isList(place.topic)) {
    // Next to a list of steps, a sentence is a remark on them.
    if (!listed && hasList && (isFutureWork(place.topic) || /[:：]$/.test(text))) return [];
    // "Docs" says nothing without the bullets under it.
    return found(wordCount(text) <= 2 || /[:：]$/.test(text) ? withItems(text, children) : text, place, listed);
  }
  const isPast = place.topic === "past";
  const progress = listed && text.length < 120 && !isPast ? progressAfterName(text) : null;
  return [
    ...found(/[:：]$/.test(text) ? withItems(text, children) : text, place, listed, progress),
    ...ofBlocks(children, { ...within, topic: isPast ? "past" : null }),
  ];
}

function withItems(lead: string, children: Block[]): string {
  const items = children
    .filter(isEntry)
    .filter((child) => !isFinished(child) || children.every((each) => isEntry(each) && isFinished(each)));
  const texts = items.slice(0, 3).map(({ text }) => plainText(text).replace(/[:：]$/, ""));
  return texts.length > 0 ? `${lead.replace(/[:：]$/, "")}: ${texts.join("; ")}` : lead;
}

export function startsWithDate(text: string): boolean {
  return /^[[(]?\d/.test(text) && dateIn(text.slice(0, 20)) !== null;
}

/** The value of a section's own "Status:" line. */
function stateOf({ name, children }: Section): string | null {
  if (topicOf(name) !== null) return null;
  const pairs = children
    .slice(0, 6)
    .flatMap((child) => (isEntry(child) && readPair(child.text.replaceAll("*", ""))) || []);
  return pairs.find(({ label }) => /^(status|state)$/i.test(label))?.value ?? null;
}

/** A subheading is one step if it is numbered, or only described. Otherwise it groups steps. */
function isStep({ name, level, children }: Section): boolean {
  if (hasBoxes(children)) return false;
  if (/^\P{L}*\d+[.)] /u.test(name)) return true;
  return (
    level !== null &&
    dateIn(name) === null &&
    children.length > 0 &&
    children.every(({ kind }) => kind === "text") &&
    wordCount(name) > 2
  );
}

/** Short lines, one under the other, are a list without bullets. Long ones are a paragraph. */
function joinWrapped(blocks: Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const open = joined.at(-1);
    if (block.kind === "text" && block.adjoins && open?.kind === "text" && wraps(open, block))
      open.wrapped.push(block.text);
    else joined.push(block.kind === "text" ? { ...block, wrapped: [] } : block);
  }
  return joined;
}

function wraps(open: Entry, { text, indent, box }: Entry): boolean {
  const above = open.wrapped.at(-1) ?? open.text;
  const label = readPair(text.replaceAll("*", ""))?.label;
  const startsPair =
    label !== undefined &&
    !(above.length > 60 && /^\p{Ll}/u.test(text)) &&
    (/^\*\*[^*]+([:：]\*\*|\*\*[:：])/.test(text) ||
      topicOf(label) !== null ||
      /^\p{Lu}\p{L}+( \p{L}+)?$/u.test(label));
  if (startsPair || box !== null || startsWithDate(text) || /^\p{Extended_Pictographic}/u.test(text)) return false;
  return indent > open.indent + 1 || above.length > 60 || /[.,;。]$/.test(above) || /^\p{Ll}/u.test(text);
}

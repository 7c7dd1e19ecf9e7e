import { rowsOf } from "../columns";
import { newestOf, startsWithDate } from "../dates";
import { isEntry, splitAtHeading } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import type { Block, Entry, Outline, Section, Table } from "../markdown/types";
import { isFinished, isMarkedOpen, meansNothing, progressOfHeading, progressOfValue, speaksOfState } from "../progress";
import { isExplanation, isList, isRuledOut, type Topic, topicOf } from "../topics";
import { isPlaceholder, readPair, wordCount } from "../words";
import {
  closingLines,
  fieldOf,
  fieldsOfMatter,
  joinItems,
  joinWrapped,
  splitAfterLabel,
  stateOf,
  textOf,
  withItems,
} from "./lines";
import { type History, isPhase } from "./log";
import { withoutNotices } from "./notices";
import { isRunningLog } from "./reports";
import { wholeStart } from "./shorten";
import { fieldsOfTable, newestRow } from "./tables";

interface Place {
  /** That of the nearest heading or label that has one. */
  topic: Topic | null;
  /** The number of the writer's own headings above it, each of which narrows what it speaks of. */
  depth: number;
  /** How many of those stand above the heading that has the topic. */
  topicDepth: number;
  /** The section that it is read as a part of. */
  home: Section | null;
}

/** A stretch of a status file that could stand in its summary. */
export interface Passage extends Place {
  text: string;
  /** `status`: the value of a label such as "Status:". `field`: another label with its value. */
  form: "status" | "field" | "prose" | "list" | "heading" | "title";
  /** A list of finished things. */
  finished?: boolean;
  /** Several of them have no mark that says so. */
  unmarked?: boolean;
  /** It stands among the lines that close the file. */
  closing?: boolean;
}

const TOP: Place = { topic: null, depth: 0, topicDepth: 0, home: null };
const MAX_ITEMS = 4;
const MAX_ITEM = 140;
const MAX_LINES = 50;
const OF_THE_WHOLE = /current|overall|project|현재|当前|总体|整体|現在|actual|atual|gener|текущ|общ/i;

export function passagesOf(outline: Outline, history: History): Passage[] {
  const file = { ...history, title: outline.title };
  const keys = fieldsOfMatter(outline).filter(({ topic }) => topic === "summary");
  const closing = closingLines(outline.blocks).flatMap((line) => ofLine(line, { ...TOP, depth: 1 }));
  const isSigned = closing.some(({ topic }) => topic === "meta");
  return [
    ...keys.map(({ text }): Passage => ({ ...TOP, text, topic: "summary", form: "status" })),
    ...ofBlocks(outline.blocks, TOP, file),
    // A last section with a "Status:" of its own is one part among others, unless the file is signed there.
    ...(history.old.size > 0 ? [] : closing).map((passage) => ({
      ...passage,
      closing: true,
      depth:
        isSigned &&
        (passage.form === "status" || (passage.form === "field" && !closing.some(({ form }) => form === "status")))
          ? 0
          : 1,
    })),
  ].filter(({ text }) => wordCount(text) > 0 && !meansNothing(text) && !isPlaceholder(text));
}

type File = History & { title: Section | null };

function ofBlocks(siblings: Block[], place: Place, file: File): Passage[] {
  const blocks = joinWrapped(siblings);
  const isListed = (block: Block | undefined): block is Entry =>
    block?.kind === "item" || (block?.kind === "text" && startsWithDate(block.text));
  return blocks.flatMap((block, at) => {
    if (block.kind === "section") return ofSection(block, place, file);
    if (block.kind === "table") return ofTable(block, place);
    if (!isListed(block)) return ofLine(block, place, blocks.slice(at + 1, at + MAX_ITEMS));
    if (isListed(blocks[at - 1])) return [];
    let end = at;
    while (isListed(blocks[end])) end++;
    return ofList(blocks.slice(at, end).filter(isEntry), place);
  });
}

function ofSection(section: Section, place: Place, file: File): Passage[] {
  const { name, level, children } = section;
  if (file.old.has(section)) return [];
  if (section === file.title) return [{ ...place, text: name, form: "title" }, ...ofBlocks(children, place, file)];
  // "Current version" is a mere field, but as a heading it has more to say.
  const topic = level !== null && topicOf(name) === "meta" ? null : topicOf(name);
  if (isExplanation(topic) || isRuledOut(name) || (isList(topic) && topic !== "doing")) return [];
  // The heading of an earlier or a later phase says nothing of the present.
  const heading: Passage = { ...place, text: isPhase(section) ? "" : name, form: "heading" };
  if (section === file.newest || section === file.phase) return ofLatest(section, file);
  const home = place.home !== null && (place.home === file.newest || place.home === file.phase) ? place.home : section;
  // Under "In progress", the "Status:" of one part says nothing without its name.
  const state = place.topic === "doing" && level !== null ? stateOf(section) : null;
  if (state) return [{ ...place, text: `${name.replace(/^\d+[.)] /, "")}: ${plainText(state)}`, form: "list" }];
  if (topic === null) {
    // "The shop is live, and has:" says something itself.
    const saysSomething =
      wordCount(name) > 3 || (wordCount(name) > 2 && /^\P{L}*all\b/iu.test(name) && speaksOfState(name));
    const lead = level === null && saysSomething ? leadingUpTo(withoutNotices(name), section) : "";
    const own: Passage = level === null ? { ...place, text: withoutNotices(name) && lead, form: "prose" } : heading;
    return [own, ...ofBlocks(children, { ...place, depth: place.depth + 1, home: place.home ?? home }, file)];
  }
  const isOfWhole = topic === "summary" && OF_THE_WHOLE.test(name) && place.topic !== "past";
  const depth = isOfWhole ? 0 : place.depth;
  const inner = { topic, depth, topicDepth: depth, home: isOfWhole ? section : home };
  const { label = "", value = "" } = readPair(name) ?? {};
  const [own, rest] = splitAfterLabel(section);
  // Under "Status", "Phases 1 and 2 are completed:" is the statement, and its list the details.
  const isStatement =
    topic === "past"
      ? /\d/.test(name) && wordCount(name) > 2
      : topic === "summary" && !value && / (is|are) \w/.test(name);
  if (level === null && place.topic === "summary" && isStatement)
    return [{ ...place, text: withItems(name, own.filter(isEntry)), form: "prose" }, ...ofBlocks(rest, place, file)];
  // Finished work that stands under subheadings is best told by their names.
  const parts =
    topic === "past" && level !== null
      ? splitAtHeading(children)[1].flatMap((part) =>
          part.kind === "section" && !isPhase(part) && !topicOf(part.name) && progressOfHeading(part.name) !== "open"
            ? part.name.replace(/^\P{L}*\d[.)]? /u, "")
            : [],
        )
      : [];
  return [
    { ...inner, text: parts.length > 1 ? parts.slice(-MAX_ITEMS).join("; ") : "", form: "list", finished: true },
    topic === "summary" && value ? { ...inner, text: statusOf(label, value), form: "status" } : heading,
    ...ofBlocks(own, inner, file),
    ...ofBlocks(rest, place, file),
  ];
}

/** The newest entry of a log, or the current phase. */
function ofLatest(section: Section, file: File): Passage[] {
  const { name, children } = section;
  const place = { ...TOP, home: section };
  const inner = ofBlocks(children, place, file);
  if (inner.length === 0 && wordCount(name) > 2 && topicOf(name) === null)
    return [{ ...TOP, text: name, form: "prose" }];
  // An entry that opens with headings of the writer's own names its work in them.
  const namesWork = (child: Block | undefined): child is Section =>
    child?.kind === "section" && child.level !== null && !topicOf(child.name) && wordCount(child.name) > 2;
  if (section !== file.newest || !namesWork(children[0])) return inner;
  const names = children.filter(namesWork).map((child) => child.name);
  return [{ ...place, text: names.slice(0, MAX_ITEMS).join("; "), form: "list" }, ...inner];
}

/** "3 of 5" means nothing without its "Current phase". */
function statusOf(label: string, value: string): string {
  return /^\P{L}*\d/u.test(value) && (wordCount(value) === 0 || !/stat|stand/i.test(label))
    ? `${label}: ${value}`
    : value;
}

function ofLine(line: Entry, place: Place, below: Block[] = []): Passage[] {
  const text = textOf(line);
  const { label, value, topic } = fieldOf(text, line);
  if (topic === "summary" && value) {
    // Deep in a report, "Current focus:" tells of one part.
    const isOfWhole = OF_THE_WHOLE.test(label) && place.depth < 2;
    const depth = isOfWhole && place.topic === null ? Math.min(place.depth, 1) - 1 : place.depth;
    // The "Status:" of a finished part is not the project's.
    return [
      {
        ...place,
        depth: Math.max(depth, place.topic === "past" && !isOfWhole ? 1 : 0),
        text: statusOf(label, value),
        form: "status",
      },
    ];
  }
  // "Completed: 3 of 14" under "Progress" is the state, and "In progress: 0" a mere figure.
  if (topic && (place.topic === "summary" || topic === "doing") && /^~?\d/.test(value) && topic !== "meta")
    return speaksOfState(value) ? [{ ...place, text, form: "status" }] : [];
  if ((isList(topic) && topic !== "doing") || topic === "guide") return [];
  if (value && (topic || wordCount(label) <= 3))
    return [{ ...place, topic: topic ?? place.topic, text: topic ? text : withoutNotices(text), form: "field" }];
  // A bar under "Progress".
  if (place.topic === "summary" && place.home && /^\P{L}*\d ?%\P{L}*$/u.test(text.slice(-200)))
    return [{ ...place, text: `${place.home.name}: ${text}`, form: "status" }];
  const own = withoutNotices(text, place.topic === "summary");
  const children = /[:：]$/.test(own) ? below.filter(({ kind }) => kind === "item") : [];
  return [{ ...place, text: leadingUpTo(own, { text: own, children }), form: "prose" }];
}

/** A paragraph that ends in a colon has its list, or else goes without the sentence that announces a table or code. */
function leadingUpTo(lead: string, { text, children }: Pick<Section, "text" | "children">): string {
  const items = children.filter(isEntry);
  if (items.length > 0) return withItems(lead, items);
  if (!/[:：][*_]*$/.test(text)) return lead;
  const [, before = "", last = lead] = /^(.*(?:[.!?] |。))(.+)$/.exec(lead.slice(0, 2000)) ?? [];
  const announces = /\b(follow(s|ing)|below|these|ha(s|ve)|includes?|are|is|with)\W*$|\b(following|these)\b|如下|以下/i;
  return speaksOfState(last) && !announces.test(last) ? lead : before.trim();
}

function ofList(all: Entry[], place: Place): Passage[] {
  const items = all.filter(({ text }) => text !== "" && !isPlaceholder(text) && !/ log of updates made/i.test(text));
  if (items.length === 0) return [];
  if (items.every(({ text }) => startsWithDate(text.replace(/^\*+/, "")))) {
    const newest = items[newestOf(items.map(({ text }) => text.slice(0, 24)))];
    return newest ? [{ ...place, topic: "summary", text: textOf(newest), form: "list" }] : [];
  }
  const phases =
    place.topic === "past" ? items.filter(({ text }) => /^\P{L}*(phase|milestone|sprint) \d/iu.test(text)) : [];
  const isLog = place.home === null && isRunningLog(items);
  const latest = phases.length > MAX_ITEMS ? phases.slice(-2) : isLog ? items.slice(-MAX_ITEMS) : items;
  const lines = latest.slice(0, MAX_LINES).flatMap((item) => {
    const text = textOf(item);
    const { topic, value } = fieldOf(text, item);
    const isCount = /^~?\d/.test(value);
    if (topic === "meta" || (isList(topic) && topic !== "doing" && !isCount)) return [];
    if (text.startsWith("~~") || (place.topic === "doing" && isFinished(item))) return [];
    if (place.topic === "past" && (isMarkedOpen(item) || /^[⚠❌]/u.test(text))) return [];
    return {
      item,
      topic,
      value,
      text: /[:：]$/.test(text) && !phases.includes(item) ? withItems(text, item.children.filter(isEntry)) : text,
    };
  });
  const isStatus = ({ topic, value }: (typeof lines)[number]) =>
    topic === "summary" && value !== "" && place.topic !== "past";
  // In a long list, what is under way may come last.
  const isUnderWay = ({ text }: { text: string }) =>
    Number(/^.{0,80}\bin.progress\b/i.test(text) && lines.length > MAX_ITEMS);
  const others = lines
    .filter((line) => !isStatus(line))
    .sort((a, b) => isUnderWay(b) - isUnderWay(a))
    .slice(0, MAX_ITEMS);
  return [
    ...lines.filter(isStatus).flatMap(({ item }) => ofLine(item, place)),
    {
      ...place,
      text: joinItems(others.map(({ text }) => (others.length > 1 && wholeStart(text, MAX_ITEM)) || text)),
      form: "list",
      finished: place.topic === "past" || others.every(({ item }) => isFinished(item)),
      unmarked: place.topic === "past" && lines.filter(({ item }) => !isFinished(item)).length > 1,
    },
  ];
}

function ofTable(table: Table, place: Place): Passage[] {
  const [day, ...cells] = newestRow(table, place.topic)?.cells.map(plainText) ?? [];
  if (day) {
    const told = cells.filter((_, at) => !isList(topicOf(plainText(table.header[at + 1] ?? ""))));
    const longest = told.reduce((a, b) => (b.length > a.length ? b : a), "");
    return [{ ...place, topic: "past", text: `${day}: ${longest}`, form: "list" }];
  }
  // | Done | 13 |
  const counts = table.rows
    .slice(0, 2 * MAX_ITEMS)
    .map(({ cells }) => cells.slice(0, 2).map(plainText))
    .filter(([state = "", count = ""]) => /^[1-9]\d*$/.test(count) && progressOfValue(state) !== null);
  if (counts.length > 1 && place.depth < 2)
    return [{ ...place, topic: "summary", text: joinItems(counts.map((cells) => cells.join(": "))), form: "list" }];
  const fields = fieldsOfTable(table, place.topic)?.filter(({ topic }) => topic === "summary") ?? [];
  if (fields.length > 0) return fields.slice(0, MAX_ITEMS).map(({ text }) => ({ ...place, text, form: "status" }));
  const rows = rowsOf(table).slice(0, 2 * MAX_ITEMS);
  // Rows with a state each are counted instead, unless a sentence stands in its place.
  const areParts = rows.filter(({ progress }) => progress).length * 2 > rows.length;
  const texts = rows
    .filter(({ progress, state }) => !areParts || (!progress && wordCount(state) > 8))
    .map(({ cells, state }) => [plainText(cells[0] ?? ""), wordCount(state) > 8 ? state : plainText(cells[1] ?? "")])
    .filter(([name = "", value = ""]) => wordCount(value) > 0 && wordCount(name) > 0 && topicOf(name) !== "meta")
    .map((cells) => cells.join(": "));
  const underWay = rowsOf(table).flatMap(({ cells, nameAt, state }) =>
    topicOf(state) === "doing" ? `${plainText(cells[nameAt] ?? "")}: ${state}` : [],
  );
  if (place.topic === "summary")
    return [{ ...place, text: joinItems([...texts, ...underWay].slice(0, MAX_ITEMS)), form: "list" }];
  if (wordCount(rows[0]?.state ?? "") > 8) return [{ ...place, text: texts[0] ?? "", form: "prose" }];
  return table.header.length === 2 ? texts.map((text) => ({ ...place, text, form: "field" })) : [];
}

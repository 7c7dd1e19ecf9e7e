import { ChiefError } from "@/lib/errors";
import { clip } from "@/lib/text";
import { namesTasks, rowsOf } from "../columns";
import { isCommand } from "../commands";
import { descendants, hasBoxes, isEntry, splitAtHeading, TODO_WORD } from "../markdown/outline";
import { plainText } from "../markdown/plain-text";
import type { Block, Entry, Outline, Section, Table } from "../markdown/types";
import { isFinished, isMarkedOpen, nearlyMeansFinished, saysItIsOpen, saysItIsOver } from "../progress";
import { phaseNumberOf } from "../roadmap";
import { endsSentence, wordCount } from "../words";
import { isBareList, isRemark, joinLines, mayBeLabel, restOfSentence } from "./bare-lines";
import { withoutCarriedOut } from "./concluded";
import {
  doubtAbout,
  doubtAfter,
  doubtOfOutput,
  doubtOfStatement,
  doubtUnder,
  looksLikeCode,
  reportsWork,
  saysListIsEmpty,
} from "./doubts";
import { IN_ITS_ITEM, type Listed } from "./drafts";
import { asksForChange, cautionAbout, evidentAmong } from "./evidence";
import { headsOnlyFinished, labelsAmong, nameOf } from "./groups";
import { headingAsTask } from "./heading-tasks";
import { evidenceUnder, headsTheTasks, isWorkHeading, statesAims } from "./headings";
import { legendIn } from "./legends";
import { isOpenBox, type ListFile, listFileOf, NAMES_A_TODO_LIST } from "./list-file";
import { type Place, TOP, under } from "./place";
import { prioOfFields, prioOfLine } from "./priority";
import { recordOf } from "./records";

/** All that a Markdown file lists. */
export function listedIn(outline: Outline, path: string): Listed[] {
  refuseOpenBlock(outline);
  return withoutCarriedOut(ofBlocks(listFileOf(outline, path), outline.blocks, TOP), outline);
}

function listed(text: string, body: string, place: Place, more: Partial<Listed> = {}): Listed {
  const words = plainText(text.replace(TODO_WORD, ""));
  return {
    text,
    words,
    body,
    subjects: place.subjects,
    headings: place.headings,
    finished: place.finished !== false,
    passedOver: place.allAre,
    prio: (/^\p{L}+$/u.test(words) ? undefined : prioOfLine(words)) ?? prioOfFields(body) ?? place.prio,
    ...more,
  };
}

/** For what has no box: why it is no order, or why it may be none. */
function unboxed({ boxed, keepsRecords, isPlan, namesFuture }: ListFile, place: Place, text: string): Partial<Listed> {
  const inFile = (boxed && "a note beside boxes") || (namesFuture && "not under a heading of future work") || null;
  const passedOver = place.allAre ?? place.plainAre ?? (place.future ? null : inFile);
  if (passedOver) return { passedOver, finished: place.finished === true };
  if (saysListIsEmpty(text)) return { passedOver: "says that its list is empty" };
  if (!place.future && statesAims(place.subjects.at(-1) ?? ""))
    return isCommand(text)
      ? { doubt: "Its heading says what the project is for, so it may be an aim and no task." }
      : { passedOver: "a description of the project" };
  if (isPlan && !place.future)
    return { doubt: "This file is a plan without boxes, so this line may only describe something." };
  if (place.mayBeDone) return { doubt: 'Its heading is close to "Done", so it may be finished.' };
  if (keepsRecords && !place.future && !place.evident)
    return { doubt: "The file's tasks are headings, so this line may be a note." };
  const doubt = place.leadIn ?? (isCommand(text) ? undefined : place.doubt);
  return doubt
    ? { doubt }
    : { evident: place.evident, caution: place.evident ? cautionAbout(text, isPlan) : undefined };
}

function ofBlocks(file: ListFile, siblings: Block[], outer: Place): Listed[] {
  const blocks = joinLines(siblings);
  const bareList = file.isJotted || isBareList(blocks);
  const doubt = outer.doubt ?? (outer.future ? undefined : doubtOfList(file, blocks, outer));
  const besideBoxes = blocks.some((block) => block.kind === "item" && block.box !== null);
  const legend = legendIn(blocks, file.lines);
  const evident = evidentAmong(file, blocks, outer);
  const leftOpen = openUnderFinished(blocks, outer);
  const labels = labelsAmong(blocks, file.lines);
  const unticked = untickedAmong(blocks, file.lines);
  const isLog = !outer.future && reportsWork(blocks);
  let leadIn = outer.leadIn;
  return blocks.flatMap((block, at) => {
    if (block.kind === "section") return ofSection(file, block, { ...outer, evident: evident.has(block) }, blocks);
    if (block.kind === "text")
      leadIn = doubtOfOutput(block, leadIn) ?? ((/:$/.test(block.text) && doubtAfter(block.text)) || outer.leadIn);
    const plainAre = outer.plainAre ?? (isLog ? "a report of finished work" : null);
    const place = { ...outer, doubt, leadIn, plainAre, evident: evident.has(block) };
    if (block.kind === "table") return ofTable(file, block, place);
    if (legend.has(block) && !place.allAre)
      return listed(block.text, "", place, { passedOver: "a legend", finished: false });
    if (labels.has(block)) return ofBlocks(file, block.children, under(nameOf(block), place));
    if (leftOpen.has(block))
      return ofItem(file, block, { ...place, finished: false }).map((item) => ({
        ...item,
        doubt: "Its heading says that it is finished, but its box is open.",
      }));
    if (unticked.has(block)) return ofItem(file, block, { ...place, future: true });
    if (block.kind === "item")
      return ofItem(file, block, file.phaseBoxes.has(block) ? { ...place, allAre: null } : place);
    return listed(block.text, file.textUnder(block), place, {
      wrapsOnto: restOfSentence(block, file.lines),
      ...standingOfLine(file, block, place, { blocks, at, bareList, besideBoxes }),
    });
  });
}

/** The open boxes beside ticked ones under a heading that says all is finished. */
function openUnderFinished(blocks: Block[], { finished }: Place): Set<Block> {
  const someTicked = finished === true && blocks.some((block) => isEntry(block) && block.box === "ticked");
  return new Set(someTicked ? blocks.filter(isOpenBox) : []);
}

/** In a numbered list, a step without a box after ticked ones has not been reached. */
function untickedAmong(blocks: Block[], lines: string[]): Set<Block> {
  const steps = blocks.filter(isEntry).filter(({ line }) => /^\s*\d+[.)] /.test(lines[line] ?? ""));
  const isTicked = steps[0]?.box === "ticked" && !steps.some(isOpenBox);
  return new Set(isTicked ? steps.filter(({ box }) => box === null) : []);
}

function doubtOfList(file: ListFile, blocks: Block[], { subjects }: Place): string | undefined {
  if (file.hasCode) return "The file mixes its lines with code, so this may be a note.";
  if (file.steps.size > 0 && !file.boxed) return "The file's steps are headings, so this line may be a note.";
  return doubtAbout(blocks, subjects, file.namesTasks && subjects.length > 0 && !subjects.some(headsTheTasks));
}

function standingOfLine(
  file: ListFile,
  line: Entry,
  place: Place,
  { blocks, at, bareList, besideBoxes }: { blocks: Block[]; at: number; bareList: boolean; besideBoxes: boolean },
): Partial<Listed> {
  if (!line.quoted && isFinished(line)) return { finished: true };
  if (!line.quoted && (TODO_WORD.test(line.text.replace(/^[^\p{L}/@]{1,8}/u, "")) || isMarkedOpen(line)))
    return { evident: line.box !== null || !isMarkedOpen(line) || place.evident };
  if (looksLikeCode(line.text) && !/^\/\/\s*\p{L}+ /u.test(line.text)) return { passedOver: "code", finished: false };
  const last = blocks.at(-1);
  const overHeadings =
    place.underTitle ||
    (last?.kind === "section" && (last.level !== null || (headsTheTasks(last.name) && !isCommand(line.text))));
  const introduces = overHeadings && (file.hasList || endsSentence(line.text));
  const besideList = blocks[at - 1]?.kind === "item" || last?.kind !== "text" || blocks[0]?.kind !== "text";
  const amongLists = besideList || (file.hasList && !(place.headed && (place.future || isCommand(line.text))));
  const asks = file.isTodoList && !file.boxed && file.isPlain && asksForChange(line.text);
  const isAddress = !place.doubt && /^<?https?:\S+$/.test(line.text);
  const isProse =
    (file.boxed || file.isIdle) && (line.wrapped.length > 0 || endsSentence(line.text)) && !isCommand(line.text);
  if (isAddress || isProse || isRemark(line, !bareList && amongLists && !asks) || (!bareList && introduces))
    return { passedOver: "a remark", finished: false };
  // Among notes, a command over a block of code is its caption.
  const isCaption = place.doubt !== undefined && line.end > line.line && line.wrapped.length === 0;
  const isWork = asks || isCommand(line.text) || (place.headed && place.future);
  const standsOut = (file.hasList && !bareList && (isCaption || !isWork)) || (file.marksByWord && !isWork);
  return {
    doubt: standsOut
      ? "This line has no bullet or mark, unlike others in the file, so it may be a label or a remark."
      : (doubtOfStatement(line) ?? mayBeLabel(blocks, at, file.isJotted || file.isTodoList)),
    ...unboxed(file, { ...place, future: place.future && !besideBoxes }, line.text),
  };
}

/** Boxes under a plain bullet, or under a finished one, are tasks of their own. Anything else under an item describes it. */
function ofItem(file: ListFile, item: Entry, place: Place): Listed[] {
  const { text, children, box } = item;
  const name = children.length > 0 ? nameOf(item) : "";
  if (box === null && hasBoxes(children)) return ofBlocks(file, children, under(name, place));
  const body = [item, file.details.get(item)].flatMap((block) => (block && file.textUnder(block)) || []).join("\n\n");
  const source = {
    written: `${text}\n${file.textUnder(item)}`,
    boxed: box !== null,
    wrapsOnto: restOfSentence(item, file.lines),
  };
  const own = listed(text, body, place, { ...source, ...standingOfItem(file, item, place) });
  if (!isFinished(item) || ![...descendants(children)].some(isOpenBox)) return [own];
  return [
    own,
    ...ofBlocks(file, children, { ...under(name, place), finished: place.finished === true, future: false }),
  ];
}

const PLACEHOLDER = /^((task|item) \d( \(.{1,10}\))?|(your|example|sample) (task|item)( here)?)$/i;

function standingOfItem(file: ListFile, item: Entry, place: Place): Partial<Listed> {
  if (item.box === null && /^\[[^\]]*\]\(#[^)]*\)$/.test(item.text)) return { passedOver: "a contents list" };
  if (isFinished(item) || (item.box === null && recordOf(item).state === "done")) return { finished: true };
  if (file.milestones.has(item) && (item.box === null || /phases/i.test(item.text)))
    return { passedOver: "a milestone, whose phases are the orders" };
  if (headsOnlyFinished(item)) return { passedOver: "a label over finished items" };
  const isBoxed = item.box !== null || /^\**[⬜☐🔲◻]/u.test(item.text);
  // Beside real boxes, "🚧" decorates a milestone more often than it marks a task.
  if (isMarkedOpen(item) && (isBoxed || !file.typesBoxes)) {
    if (place.allAre) return { finished: false };
    if (saysItIsOver(item.text) && !place.finished)
      return { passedOver: "an open box that says it is dropped or done" };
    const doubt = PLACEHOLDER.test(item.text) ? "It reads as the placeholder of a template." : undefined;
    // An emoji may as well adorn a feature.
    return { evident: isBoxed || place.evident, finished: place.finished === true, doubt };
  }
  if (/[:：][*_]*$/.test(item.text) && item.end === item.line && !isCommand(item.text))
    return { passedOver: "a label" };
  if (/^[*_]*(note|nb|nota|hinweis|примечание)[*_]*:/iu.test(item.text) && !isCommand(item.text))
    return { passedOver: "a note", finished: false };
  // Some people give a box only to what they have finished.
  if (file.boxed && !file.hasOpenBox && !place.headed && !place.future && !file.isPlan)
    return { doubt: "It has no box, unlike the finished items, so it may be a note." };
  return unboxed(file, { ...place, evident: place.evident || TODO_WORD.test(item.text) }, item.text);
}

function ofSection(file: ListFile, section: Section, place: Place, siblings: Block[]): Listed[] {
  const { name, children } = section;
  if (section === file.title) {
    // "# TODO" makes orders of the bullets right under it, and not of those under "## Goal".
    const [own, rest] = splitAtHeading(children);
    // Beside boxes, a list in the introduction is a part of it.
    const introduces = file.boxed && rest.length > 0 && own[0]?.kind === "text";
    // The title names the whole file, notes included, so it makes no task of a plain bullet among boxes.
    const future = isWorkHeading(name) && !introduces && !hasBoxes(own);
    const leadIn =
      future && file.hasOpenBox ? "It has no box, unlike the file's other tasks, so it may be a note." : undefined;
    const headings = [...place.headings, name];
    const shown = evidenceUnder(name, null);
    const headedAs = shown === "unknown" && NAMES_A_TODO_LIST.test(name) ? null : shown;
    const mayBeDone = nearlyMeansFinished(name);
    return [
      ...ofBlocks(file, own, {
        ...place,
        headings,
        future,
        leadIn,
        headedAs,
        mayBeDone,
        doubt: future ? undefined : doubtUnder(name),
        underTitle: rest.length > 0,
      }),
      ...ofBlocks(file, rest, { ...place, headings, mayBeDone, headedAs: file.isTodoList ? null : headedAs }),
    ];
  }
  const item = file.describing.get(section);
  if (item) {
    const allAre = isFinished(item) ? "part of a finished item" : IN_ITS_ITEM;
    return ofBlocks(file, children, { ...under(name, place), allAre });
  }
  const phase = place.allAre ? undefined : file.phases.get(section);
  if (phase && !phase.hasPlans)
    return [
      listed(section.text, file.textUnder(section), place, {
        finished: phase.finished || place.finished !== false,
        evident: true,
      }),
    ];
  const isOver = file.phaseRows.get(phaseNumberOf(name) ?? "") === "done" && !hasBoxes(children);
  if (phase?.finished || isOver)
    return ofBlocks(file, children, { ...under(name, place), allAre: "part of a finished phase" });
  const task = place.allAre ? null : headingAsTask(section, siblings, { ...file, future: place.future });
  if (!task || (place.helps && !task.marked)) {
    const inner = under(name, place);
    const leadIn = section.level === null && !isWorkHeading(name) ? doubtAfter(name) : undefined;
    const fields = children.slice(0, 4).flatMap((child) => (child.kind === "text" ? child.text : []));
    const prio = prioOfFields(fields.join("\n")) ?? inner.prio;
    const servesAsTitle = section === file.wrapper && /to.?do/i.test(name) && hasBoxes(splitAtHeading(children)[0]);
    return ofBlocks(file, children, {
      ...inner,
      future: inner.future && !servesAsTitle,
      prio,
      leadIn: inner.leadIn ?? leadIn,
    });
  }
  // "## Add search" over a description is a task, while "## Search" may head notes.
  const doubt = isCommand(name) || place.future || place.headedAs === "work" ? undefined : task.doubt;
  const evident =
    task.marked || file.steps.has(section) || (place.evident && place.headedAs === "work" && asksForChange(name));
  const guess =
    task.doubt || section.level === null || (place.mayBeDone && !task.marked)
      ? { doubt, ...unboxed(file, { ...place, evident }, name) }
      : { evident };
  return [
    listed(task.text, file.textUnder(section), place, {
      ...guess,
      finished: task.finished || place.finished !== false,
    }),
  ];
}

function ofTable(file: ListFile, table: Table, place: Place): Listed[] {
  const rows = rowsOf(table);
  const named = namesTasks(table);
  const isWork = place.future || !file.hasItems || named || rows.some(({ progress }) => progress);
  return rows.map(({ cells, nameAt, state, progress }) => {
    const longest = cells.reduce((best, cell, at) => (cell.length > (cells[best]?.length ?? 0) ? at : best), 0);
    const column = named || (nameAt >= 0 && (progress || wordCount(cells[nameAt] ?? "") > 1)) ? nameAt : longest;
    const body = cells.flatMap((cell, at) => (cell && at !== column ? `- ${table.header[at] ?? ""}: ${cell}` : []));
    const row = (more: Partial<Listed>) => listed(cells[column] ?? "", body.join("\n"), place, more);
    if (progress === "done") return row({ finished: true });
    if (!isWork) return row({ passedOver: "a table that lists no tasks" });
    if (progress && file.boxed) return row(unboxed(file, place, cells[column] ?? ""));
    if (progress)
      return row(
        file.hasItems && !named && !place.future
          ? { doubt: "Its table may only sum up the file's lists." }
          : { evident: saysItIsOpen(state) },
      );
    return row({
      ...(state && { doubt: `Chief does not know whether "${clip(state, 40)}" means finished.` }),
      ...unboxed(file, place, cells[column] ?? ""),
    });
  });
}

function refuseOpenBlock({ unclosed, lines }: Outline): void {
  if (unclosed === null || !lines.slice(unclosed + 1).some((line) => /^\s*([-*+] |\d+\. |\[.?\])/.test(line))) return;
  throw new ChiefError(
    "invalid",
    `The code fence or comment on line ${unclosed + 1} is not closed, and hides the items after it. Close it and try again.`,
  );
}

import { isCommand } from "../commands";
import { descendants, hasBoxes, isEntry, TODO_WORD } from "../markdown/outline";
import type { Block, Outline, Section } from "../markdown/types";
import { isFinished } from "../progress";
import { progressInTables, roadmapOf } from "../roadmap";
import { isFutureWork, topicOf } from "../topics";
import { endsSentence, wordCount } from "../words";
import { looksLikeCode, saysNothingIsActive } from "./doubts";
import { keepsRecords, tagsHeadings } from "./heading-tasks";
import { headsExtras, headsTheTasks, isWorkHeading, sectionsOfItems } from "./headings";
import { repeatedHeadings, sectionsOfOneForm } from "./records";
import { stepHeadingsOf } from "./walkthrough";

export const NAMES_A_TODO_LIST = /to.?do|tasks|backlog|next.steps/i;

const NAMES_A_PLAN = /plan|progress|status|state|context|readme/i;

const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Whether the file is a roadmap, a plan or a report by its name. */
export function describesThings(path: string): boolean {
  const name = fileName(path);
  return !NAMES_A_TODO_LIST.test(name) && (NAMES_A_PLAN.test(name) || /road.?map/i.test(name));
}

export type ListFile = ReturnType<typeof listFileOf>;

/** How the file as a whole writes its tasks. A text that was pasted as a to-do list has no `path`. */
export function listFileOf(outline: Outline, path: string) {
  const { blocks, title, lines } = outline;
  const roadmap = roadmapOf(outline);
  const all = [...descendants(blocks)];
  const details = sectionsOfItems(all, title);
  const boxed = hasBoxes(blocks);
  const headings = all.filter((block) => block.kind === "section");
  const bare = headings.filter(({ children, name }) => children.length === 0 && wordCount(name) > 1);
  const sentences = all.filter(
    (block) => block.kind === "text" && block.indent === 0 && endsSentence(block.text) && !isCommand(block.text),
  ).length;
  const name = fileName(path);
  const isNamedTodo = NAMES_A_TODO_LIST.test(name);
  // In a plan, unlike a to-do list, most lists describe things.
  const isPlan = !isNamedTodo && NAMES_A_PLAN.test(name);
  const hasCode =
    all.filter((block) => block.kind === "text" && block.indent < 8 && looksLikeCode(block.text)).length > 2;
  const bareLines = all.filter(isEntry).filter(({ kind, adjoins }) => kind === "text" && !adjoins);
  const jotted = bareLines.filter(({ text }) => /^\p{Ll}+ /u.test(text) && !looksLikeCode(text)).length;
  const namesTasks = headings.some((heading) => heading !== title && holdsTheTasks(heading));
  const isTodoList = isNamedTodo || path === "" || isWorkHeading(title?.name ?? "");
  const isGuide = /next.steps/i.test(`${name} ${title?.name}`);
  return {
    title,
    /** A lower heading or a label that all of the file stands under. */
    wrapper: blocks.length === 1 ? blocks[0] : undefined,
    lines,
    isPlan,
    isTodoList,
    steps: isTodoList && !describesThings(path) ? stepHeadingsOf(outline, isGuide) : new Set<Block>(),
    /** It has little but its lists. */
    isPlain: sentences < 3 && !hasCode && !lines.some((line) => line.startsWith("```")),
    boxed,
    /** It opens by saying that it has no plan or task now. */
    isIdle: all
      .filter(isEntry)
      .slice(0, 2)
      .some(({ kind, text }) => kind === "text" && saysNothingIsActive(text)),
    /** Its boxes are brackets, and not emoji. */
    typesBoxes: boxed && lines.some((line) => /\[.?\]/u.test(line.slice(0, 130))),
    hasOpenBox: all.some(isOpenBox),
    hasList: all.some(({ kind }) => kind === "item" || kind === "table"),
    marksByWord: all.filter((block) => block.kind === "text" && TODO_WORD.test(block.text)).length > 2,
    hasItems: all.some(({ kind }) => kind === "item"),
    listsByHeadings: headings.length === all.length || (bare.length > 2 && bare.length * 2 > headings.length && !boxed),
    namesFuture:
      isPlan && headings.some((each) => each !== title && isFutureWork(topicOf(each.name)) && !headsExtras(each.name)),
    namesTasks,
    tagsHeadings: tagsHeadings(all),
    keepsRecords: keepsRecords(all),
    ofOneForm: sectionsOfOneForm(all),
    repeated: repeatedHeadings(all),
    hasCode,
    /** Its tasks are lines in lower case, where prose would have capitals. */
    isJotted:
      !boxed &&
      jotted > 3 &&
      jotted * 2 > bareLines.length &&
      jotted > all.filter((block) => block.kind === "item" && block.indent === 0).length,
    phases: new Map(roadmap?.phases.map((phase) => [phase.section, phase])),
    phaseRows: progressInTables(all),
    phaseBoxes: new Set(roadmap?.phases.map(({ box }) => box)),
    milestones: new Set(roadmap?.phases.length ? roadmap.milestones : []),
    details,
    describing: new Map([...details].map(([entry, section]) => [section, entry])),
    textUnder: ({ line, end }: Block) => dedent(lines.slice(line + 1, end + 1)),
  };
}

const holdsTheTasks = ({ name, children }: Section) => headsTheTasks(name) && children.length > 0;
export const isOpenBox = (block: Block) => block.kind === "item" && block.box !== null && !isFinished(block);

function dedent(lines: string[]): string {
  const spaced = lines.map((line) => line.replace(/^\t+/, (tabs) => "    ".repeat(tabs.length)));
  const margin = spaced.reduce((least, line) => (line ? Math.min(least, line.search(/[^ ]/)) : least), Infinity);
  return spaced.map((line) => line.slice(margin)).join("\n");
}

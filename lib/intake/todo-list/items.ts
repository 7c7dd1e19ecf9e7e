import { anyOf, classifyLines, isFinished, labelOf, type MarkdownLine, meansFinished, plainText } from "@/lib/text";
import { isSubject, type TodoSection } from "./sections";

export interface TodoItem {
  /** Its first line, without the bullet and the box. */
  text: string;
  details: MarkdownLine[];
  /** The headings, labels and parent items that say what it is about. */
  subjects: string[];
  finished: boolean;
}

type Written = Extract<MarkdownLine, { kind: "item" | "text" }>;
type Context = Pick<TodoItem, "subjects" | "finished">;

/** How a file writes its tasks. Where it has bullets or boxes, its sentences are remarks. */
export type ListStyle = "list" | "lines" | "headings";

export function listStyleOf(lines: MarkdownLine[]): ListStyle {
  if (lines.some(({ kind }) => kind === "item" || kind === "row")) return "list";
  return lines.some(({ kind }) => kind === "text") ? "lines" : "headings";
}

export function itemsOf(section: TodoSection, shape: ListStyle): TodoItem[] {
  const { heading, above, finished, leaf, lines } = section;
  const task = heading === null ? null : headingAsTask(heading, section, shape);
  if (task) return [{ text: task.text, details: lines, subjects: above, finished: finished || isFinished(task) }];

  const subjects = heading !== null && isSubject(heading) ? [...above, plainText(heading)] : above;
  const hasList = lines.some((line) => line.kind === "item");
  const introduction = shape === "list" && !hasList && !leaf;
  const tasks = introduction ? lines.filter((line) => line.kind !== "text" || TODO_WORD.test(line.text)) : lines;
  return walk(tasks, { subjects, finished }, hasList || (shape === "list" && heading === null));
}

/** "## [ ] Ship it", or a heading with only a description under it. */
function headingAsTask(heading: string, section: TodoSection, shape: ListStyle): Written | null {
  const [line] = classifyLines([heading]);
  if (line?.kind !== "item" && line?.kind !== "text") return null;
  if (line.kind === "item" && line.box !== null) return line;
  const content = section.lines.filter(({ kind }) => kind !== "blank");
  const described = content.every(({ kind }) => kind === "text" || kind === "code") && content.some(endsSentence);
  const remarks = REMARKS.test(labelOf(heading)) || meansFinished(heading);
  return section.leaf && (described || shape === "headings") && isSubject(heading) && !remarks ? line : null;
}

const REMARKS = anyOf("notes?, legend, about, overview, intro(duction)?, context, background, goals?, notizen");

function walk(lines: MarkdownLine[], outer: Context, hasList: boolean): TodoItem[] {
  const items: TodoItem[][] = [];
  let context = outer;
  let header: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    if (line?.kind === "row") {
      if (line.header) header = line.cells;
      else items.push(rowItem(line, header, context));
    }
    if (line?.kind !== "item" && line?.kind !== "text") continue;

    if (line.kind === "text" && isLabel(line, hasList, lines[at + 1])) {
      const label = plainText(line.text).replace(/[:：]$/, "");
      const subjects = isSubject(label) ? [...outer.subjects, label] : outer.subjects;
      context = { subjects, finished: outer.finished || meansFinished(label) };
      continue;
    }
    if (line.kind === "text" && isRemark(line, hasList)) continue;
    const end = endOfItem(lines, at, hasList);
    items.push(withParts(line, lines.slice(at + 1, end), context));
    at = end - 1;
  }
  return items.flat();
}

/** Boxes under a plain bullet, or under a finished one, are tasks of their own. Anything else under an item describes it. */
function withParts(line: Written, details: MarkdownLine[], context: Context): TodoItem[] {
  const finished = context.finished || isFinished(line);
  const item = { text: line.text, details, subjects: context.subjects, finished };
  const isGroup = !hasBox(line) && details.some(hasBox);
  const hasOpenParts = finished && details.some((part) => hasBox(part) && !isFinished(part));
  if (!isGroup && !hasOpenParts) return [item];
  const name = plainText(line.text).replace(/[:：]$/, "");
  const subjects = isSubject(name) ? [...context.subjects, name] : context.subjects;
  const parts = walk(details, { subjects, finished: context.finished || meansFinished(name) }, true);
  return isGroup ? parts : [item, ...parts];
}

function endOfItem(lines: MarkdownLine[], start: number, hasList: boolean): number {
  const indent = lines[start]?.indent ?? 0;
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at];
    if (!line || line.kind === "blank") continue;
    // One space is a slip; a nested line has two.
    const belongs =
      line.indent > indent + 1 || line.kind === "code" || (at === end && wraps(lines[at - 1], line, hasList));
    if (!belongs) break;
    end = at + 1;
  }
  return end;
}

/** Whether a line without indentation goes on with the sentence above it. */
function wraps(above: MarkdownLine | undefined, line: MarkdownLine, hasList: boolean): boolean {
  if (line.kind !== "text" || !above || TODO_WORD.test(line.text) || isLabel(line, hasList)) return false;
  return hasList || (above.raw.length > 60 && !endsSentence(above) && /^\p{Ll}/u.test(line.text));
}

export const TODO_WORD = /^(?:TODO|FIXME)(?:[:：]\s*|\s+)|^[Tt]odo:\s*/;

function isLabel(line: Extract<MarkdownLine, { kind: "text" }>, hasList: boolean, next?: MarkdownLine): boolean {
  if (/[:：]\**$/.test(line.text) || /^(to-?dos?|done)$/i.test(line.text)) return true;
  const headsList = next?.kind === "item" && !endsSentence(line) && !TODO_WORD.test(line.text);
  return hasList && (headsList || /^\*\*[^*]+\*\*$/.test(line.text));
}

function isRemark(line: Extract<MarkdownLine, { kind: "text" }>, hasList: boolean): boolean {
  if (TODO_WORD.test(line.text)) return false;
  if (/^(>|<|!\[|\[!\[|\[[^\]]+\]: )|^[*_]*(last )?updated\b/i.test(line.text)) return true;
  return hasList && (endsSentence(line) || line.text.length > 70 || /^[*_]|^[^:]{1,30}: /.test(line.text));
}

const TASK_COLUMN = anyOf(
  "tasks?, to ?do, item, title, what, feature, issue, aufgabe, tâche, tarea, 작업, 任务, タスク",
);

function rowItem(row: Extract<MarkdownLine, { kind: "row" }>, header: string[], context: Context): TodoItem[] {
  const named = header.findIndex((name) => TASK_COLUMN.test(labelOf(name)));
  const longest = row.cells.reduce((best, cell, at) => (cell.length > (row.cells[best]?.length ?? 0) ? at : best), 0);
  const column = named < 0 ? longest : named;
  const text = row.cells[column] ?? "";
  const details = row.cells.flatMap((cell, at) => (cell && at !== column ? [`- ${header[at] ?? ""}: ${cell}`] : []));
  const ticked = row.cells.some((cell) => meansFinished(cell) || /^\[x\]$/i.test(cell)) || /^~~.*~~$/.test(text);
  return [{ text, details: classifyLines(details), subjects: context.subjects, finished: context.finished || ticked }];
}

function hasBox(line: MarkdownLine): line is Extract<MarkdownLine, { kind: "item" }> & { box: string } {
  return line.kind === "item" && line.box !== null;
}

function endsSentence(line: MarkdownLine): boolean {
  return /[.!。][*_)]*$/.test(line.raw.slice(-5));
}

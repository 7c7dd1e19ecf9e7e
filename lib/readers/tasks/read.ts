import { ChiefError } from "@/lib/errors";
import { checkFileSize } from "@/lib/home";
import { hasOrders, parseOrders } from "@/lib/orders";
import { outlineOf } from "../markdown/outline";
import { unwrapped } from "../markdown/wrappers";
import { withinTimeLimit } from "../time-limit";
import { itemsOfListed } from "./drafts";
import { tasksOfBeads, tasksOfTaskMaster } from "./json-tools";
import { dashMeansBegun } from "./legends";
import { listedIn } from "./list";
import { describesThings } from "./list-file";
import { withOwnMarksAsBoxes } from "./own-marks";
import { asKiro, asSpecKit, specToolOf, withBegunAsOpen, withPhasesInOrder } from "./specs";
import { taskOfFile } from "./task-file";
import { isTodoTxt, listedInTodoTxt } from "./todo-txt";
import { itemsOfTracked, type Tracked } from "./tracked";
import { isOpenItem, MAX_IMPORT_BYTES, type TaskList } from "./types";

/** With the size alone, a log of short lines would take seconds to refuse. */
const MAX_LINES = 200_000;
/** The parser needs about a second and 40 MB for 10,000. */
const MAX_MARKDOWN_LINES = 50_000;
const MAX_ORDERS = 20_000;

/** Reads ORDER blocks if the text has any, else a tool's file or a to-do list. `file` is its path, where it has one. */
export function readTasks(text: string, file = ""): TaskList {
  checkFileSize("The text", Buffer.byteLength(text), MAX_IMPORT_BYTES);
  checkLines(text, MAX_LINES);
  const list: TaskList = hasOrders(text)
    ? {
        format: "orders",
        items: parseOrders(text).map((draft) => ({ draft, finished: false, passedOver: null, id: null, needs: [] })),
      }
    : withinTimeLimit(() => readList(text, file));
  checkCount(list.items.filter(isOpenItem).length, MAX_ORDERS, "orders");
  return list;
}

function readList(text: string, file: string): TaskList {
  const opening = text.slice(0, 1000).trimStart();
  if (/^(\{\s*["}]|\[\s*\{)/.test(opening) || /\.jsonl?$/i.test(file)) {
    const isBeads = /\.jsonl$/i.test(file) || (!/\.json$/i.test(file) && /^\{ ?"(_type|id|title)"/.test(opening));
    const format = isBeads ? "beads" : "Task Master";
    return { format, items: itemsOfTracked(format, isBeads ? tasksOfBeads(text) : tasksOfTaskMaster(text)) };
  }
  refuseConflict(text);
  const task = taskOfFile(text, file);
  if (task) return { format: "Backlog.md", items: itemsOfTracked("Backlog.md", [task]) };
  const boxed = withOwnMarksAsBoxes(unwrapped(text));
  if (isTodoTxt(boxed, file)) return { format: "todo.txt", items: itemsOfListed(listedInTodoTxt(text)) };

  checkLines(text, MAX_MARKDOWN_LINES);
  const tool = specToolOf(text, file);
  const listed = listedIn(outlineOf(tool === "Kiro" || dashMeansBegun(text) ? withBegunAsOpen(boxed) : boxed), file);
  const refined =
    tool === "Kiro"
      ? asKiro(listed, file, text)
      : tool === "Spec Kit"
        ? asSpecKit(listed, file)
        : withPhasesInOrder(listed);
  return { format: tool ?? "todo", items: itemsOfListed(refined, describesThings(file)) };
}

/** Backlog.md's folder of tasks. A file that it has moved out of `tasks/` is closed, whatever its status says. */
export function readTaskFolder(files: { name: string; text: string; closed: boolean }[]): TaskList {
  checkCount(files.length, MAX_ORDERS, "files");
  const read = withinTimeLimit(() => files.map((file) => ({ ...file, task: taskOfFile(file.text, file.name) })));
  // Two branches can give out the same id, and that of a closed task is used again. The first file in `tasks/` keeps it.
  const keepers = new Map(read.toReversed().flatMap(({ task, closed }) => (task && !closed ? [[task.id, task]] : [])));
  const tasks = read.flatMap(({ name, text, closed, task }): Tracked[] => {
    if (task) {
      const id = (keepers.get(task.id) ?? task) === task ? task.id : `${task.id} in ${name}`;
      return [closed ? { ...task, id, finished: true } : { ...task, id, file: name }];
    }
    const passedOver = "a file without a task's id, title and status";
    return closed
      ? []
      : [{ id: name, title: name, texts: [["", text]], prio: "medium", finished: false, passedOver, needs: [] }];
  });
  return { format: "Backlog.md", items: itemsOfTracked("Backlog.md", tasks) };
}

/** The marks of a conflict would become part of an order, and both of its sides would become orders. */
function refuseConflict(text: string): void {
  const start = text.search(/^<{7} /m);
  if (start < 0 || !/^>{7} /m.test(text.slice(start))) return;
  const before = text.slice(0, start).split(/\r\n?|\n/);
  const isExample = before.filter((line) => /^\s*(```|~~~)/.test(line)).length % 2 === 1;
  if (!isExample)
    throw new ChiefError("invalid", `Line ${before.length} starts a merge conflict. Resolve it and try again.`);
}

function checkLines(text: string, most: number): void {
  checkCount(text.trimEnd().split(/\r\n?|\n/, most + 1).length, most, "lines");
}

function checkCount(found: number, most: number, what: string): void {
  if (found <= most) return;
  throw new ChiefError("invalid", `The text is over the limit of ${most.toLocaleString("en")} ${what}. Split it.`);
}

import { means } from "./languages";
import { plainText } from "./markdown/plain-text";
import type { Table } from "./markdown/types";
import { type Progress, progressOfValue } from "./progress";
import { anyOf, labelOf } from "./words";

const TASK_COLUMN = anyOf("tasks?, to ?do, item, title, what, feature, issue, action");
const STATE_COLUMN = anyOf("(\\S+ )?status, (current )?state, progress, done, completed?");
const namesTheTask = (name: string) => TASK_COLUMN.test(labelOf(name)) || means("task", labelOf(name));
const namesTheState = (name: string) => STATE_COLUMN.test(labelOf(name)) || means("summary", labelOf(name));
const NOT_A_NAME =
  /^(\P{L}*|high|medium|low|(\p{L}{1,3}\d*-?\p{L}?\d[\d.]*([-–/,] ?|$)){1,6}|\p{L}{4,10}-\d{3,}|\p{L}{2,10}-\d+([/,] ?\p{L}{2,10}-\d+)+)$/iu;

const isName = (cell = "") => !NOT_A_NAME.test(cell.replaceAll("*", ""));

export interface Row {
  line: number;
  cells: string[];
  /** The column that says what the row is about. */
  nameAt: number;
  /** The cell that says how far it is. */
  state: string;
  progress: Progress | null;
}

export function namesTasks({ header }: Table): boolean {
  return header.some(namesTheTask);
}

/** A table's rows as pieces of work. */
export function rowsOf({ header, rows: all }: Table): Row[] {
  // A row with only a bold name heads the rows under it.
  const rows = all.filter(({ cells }) => header.length < 3 || !/^\*\*[^*]+\*\*$/.test(cells.join("")));
  const stateAt = stateColumn(header, rows);
  // A column "Task" may hold only ids.
  const taskAt = header.findIndex(
    (name, at) => namesTheTask(name) && rows.filter(({ cells }) => isName(cells[at])).length * 2 >= rows.length,
  );
  const states = rows.map(({ cells }) => plainText(cells[stateAt] ?? ""));
  const someTicked = states.some((state) => progressOfValue(state) === "done" || /^x$/i.test(state));
  const groupAt = groupColumn(rows, stateAt);
  const whoAt = header.findIndex((name) => /^(owner|assignee|who)$/.test(labelOf(name)));
  return rows.map(({ line, cells }, at) => {
    const firstName = cells.findIndex((cell, column) => ![stateAt, groupAt, whoAt].includes(column) && isName(cell));
    const nameAt = taskAt >= 0 && (isName(cells[taskAt]) || firstName < 0) ? taskAt : firstName;
    const state = states[at] ?? "";
    const struck = /^~~.*~~$/.test(cells[nameAt] ?? "") || /^x$/i.test(state);
    const unticked = someTicked && /^[-–—]?$/.test(state) && cells.filter(Boolean).length > 0;
    return { line, cells, nameAt, state, progress: struck ? "done" : unticked ? "open" : progressOfValue(state) };
  });
}

/** A column that repeats a few names, before one that has another in each row, only sorts the rows. */
function groupColumn(rows: Table["rows"], stateAt: number): number {
  const at = rows[0]?.cells.findIndex((cell, column) => column !== stateAt && isName(cell)) ?? -1;
  const namesIn = (column: number) => new Set(rows.map(({ cells }) => cells[column]).filter(isName)).size;
  const repeats = at >= 0 && rows.every(({ cells }) => isName(cells[at])) && namesIn(at) * 4 <= rows.length * 3;
  return repeats && at + 1 !== stateAt && namesIn(at + 1) === rows.length ? at : -1;
}

function stateColumn(header: string[], rows: Table["rows"]): number {
  const named = header.flatMap((name, at) => (namesTheState(name) ? at : []));
  // A word says more than a share beside it.
  const isWorded = (at: number) => !rows.some(({ cells }) => /^\**\d/.test(cells[at] ?? ""));
  const best = named.findLast((at) => /stat/i.test(header[at] ?? "")) ?? named.find(isWorded) ?? named[0];
  if (best !== undefined) return best;
  const isState = (cell = "") =>
    cell.length < 25 && !/^(yes|no|[\d\s%/.]+)$/i.test(cell) && progressOfValue(cell) !== null;
  const columns = header.flatMap((_, at) =>
    rows.filter(({ cells }) => isState(cells[at])).length * 2 > rows.length ? at : [],
  );
  // Ticks in several columns compare things.
  return columns.length === 1 ? (columns[0] ?? -1) : -1;
}

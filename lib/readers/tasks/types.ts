import type { OrderDraft } from "@/lib/types";

export const MAX_IMPORT_BYTES = 8 * 1024 * 1024;

export type TaskFormat = "orders" | "todo" | "todo.txt" | "Spec Kit" | "Kiro" | "Backlog.md" | "Task Master" | "beads";

/** Something that a file lists, and the order that it would be. */
export interface TaskItem {
  /** Its `after` is not filled in yet, as that depends on the queue. Its notes say where Chief had to guess. */
  draft: OrderDraft;
  finished: boolean;
  /** Why it is no order, though it is not finished. */
  passedOver: string | null;
  /** It may be no task, and its notes say why. It becomes an order only if the owner takes it. */
  guess?: boolean;
  /** Nothing marks it as open work. The import warns of that. */
  unmarked?: boolean;
  /** It is unmarked, in a roadmap, plan or report. Like a guess, it waits for the owner's tick. */
  unsure?: boolean;
  /** For each time that it is listed, the title, headings, labels and parent items above it. */
  headings?: string[][];
  /** Its own lines in the file. */
  written?: string;
  /** What its file calls it. */
  id: string | null;
  /** The ids of the items that it depends on. */
  needs: string[];
  /** The name of its own file, in a folder of tasks. */
  file?: string;
}

export interface TaskList {
  format: TaskFormat;
  items: TaskItem[];
}

export function isOpenItem({ finished, passedOver }: TaskItem): boolean {
  return !finished && passedOver === null;
}

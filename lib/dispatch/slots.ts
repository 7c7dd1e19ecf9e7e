import { type Config, perProjectOf } from "@/lib/config";
import { messageOf } from "@/lib/errors";
import { getOrder, mayContinue, sharedFile } from "@/lib/orders";
import { configOrDefaults } from "@/lib/queue";
import { journalOf, latestRun, worksWithoutApproval } from "@/lib/runs";
import type { Chief } from "@/lib/store";

/** One piece of work that the dispatcher has under way. */
export interface Task {
  /** `order:shop/fix`, `release:shop`, `watch:shop`, `advice:3`, `recheck:shop` or `rehearsal:7`. */
  key: string;
  /** The project that it has to itself, or shares with other orders. An advisor only reads, and takes none. */
  project: string | null;
  /** Set for what goes on beside the order that has the project: its release, a look at production, or a landed run. */
  beside?: "release" | "watch" | "run";
  orderId?: string;
  /** Those that its order names. */
  files?: string[];
  /** No other order of its project may work beside it. */
  alone?: boolean;
  controller: AbortController;
  /** Settles, and never rejects, once it has ended. */
  ended: Promise<void>;
  /** Whether it got anywhere; set when it ends. */
  moved: boolean;
  /** Why it broke off outside any stage. */
  error?: string;
}

export type Work = Pick<Task, "key" | "project" | "beside" | "orderId" | "files" | "alone"> & {
  /** Its order has no run yet. */
  isNew?: boolean;
  start(signal: AbortSignal): Promise<boolean>;
};

/** Projects run side by side up to `concurrency`; within a project, `perProject` orders and one release at a time. */
export class Slots {
  private readonly tasks = new Map<string, Task>();

  constructor(private readonly onEnd: (task: Task) => void) {}

  get all(): Task[] {
    return [...this.tasks.values()];
  }

  has(key: string): boolean {
    return this.tasks.has(key);
  }

  hasRoomFor({ project, beside, orderId, files = [], isNew, alone }: Work, config: Config): boolean {
    const there = this.all.filter((task) => project !== null && task.project === project);
    // A look takes no slot, or long builds would keep Chief from seeing production. What starts after it knows what it saw.
    if (beside === "watch") return !there.some((task) => task.beside === "release");
    const busy = this.all.filter((task) => task.beside !== "watch").length;
    if (busy >= config.dispatch.concurrency || there.some((task) => task.beside === "watch")) return false;
    const alike = there.filter((task) => task.beside === beside);
    if (project === null || beside || alone || orderId === undefined) return alike.length === 0;
    const goesWith = (task: Task) =>
      task.orderId !== undefined && !task.alone && !(isNew && sharedFile(files, task.files ?? []));
    return alike.length < perProjectOf(config, project) && alike.every(goesWith);
  }

  start({ start, isNew: _, ...work }: Work): Task {
    const controller = new AbortController();
    const end = (moved: boolean, error?: string) => {
      Object.assign(task, { moved, error });
      this.tasks.delete(work.key);
      this.onEnd(task);
    };
    const ended = start(controller.signal).then(end, (error) => end(false, messageOf(error)));
    const task: Task = { ...work, controller, ended, moved: false };
    this.tasks.set(work.key, task);
    return task;
  }

  async stopAll(): Promise<void> {
    for (const task of this.all) task.controller.abort();
    await Promise.all(this.all.map((task) => task.ended));
  }
}

/** Stops the work on any order that the owner has held, edited or dropped, or whose plan is no longer approved. */
export function abortWithdrawnWork(chief: Chief, tasks: Task[]): void {
  const { config, configProblem } = configOrDefaults(chief);
  if (configProblem) return;
  for (const { orderId, controller } of tasks) {
    const order = orderId === undefined ? undefined : getOrder(chief, orderId);
    const run = order && latestRun(chief, order);
    if (!order || run?.status !== "working" || run.releasing) continue;
    if (!mayContinue(order, run, config) || worksWithoutApproval(run, journalOf(chief, run.id))) controller.abort();
  }
}

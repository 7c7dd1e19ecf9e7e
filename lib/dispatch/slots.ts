import { messageOf } from "@/lib/errors";
import { getOrder, mayContinue } from "@/lib/orders";
import { configOrDefaults } from "@/lib/queue";
import { latestRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";

/** One piece of work that the dispatcher has under way. */
export interface Task {
  /** `order:shop/fix`, `advice:3`, `recheck:shop` or `rehearsal:7`. */
  key: string;
  /** The project that it has to itself. An advisor only reads, and takes none. */
  project: string | null;
  orderId?: string;
  controller: AbortController;
  /** Settles, and never rejects, once it has ended. */
  ended: Promise<void>;
  /** Whether it got anywhere; set when it ends. */
  moved: boolean;
  /** Why it broke off outside any stage. */
  error?: string;
}

export type Work = Pick<Task, "key" | "project" | "orderId"> & { start(signal: AbortSignal): Promise<boolean> };

/** Projects run side by side up to `concurrency`; within a project, one thing at a time. */
export class Slots {
  private readonly tasks = new Map<string, Task>();

  constructor(private readonly onEnd: (task: Task) => void) {}

  get all(): Task[] {
    return [...this.tasks.values()];
  }

  has(key: string): boolean {
    return this.tasks.has(key);
  }

  hasRoomFor({ project }: Work, concurrency: number): boolean {
    return this.tasks.size < concurrency && (project === null || !this.all.some((task) => task.project === project));
  }

  start({ start, ...work }: Work): Task {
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

/** Stops the work on any order that the owner has held, edited or dropped. */
export function abortWithdrawnWork(chief: Chief, tasks: Task[]): void {
  const { config, configProblem } = configOrDefaults(chief);
  if (configProblem) return;
  for (const { orderId, controller } of tasks) {
    const order = orderId === undefined ? undefined : getOrder(chief, orderId);
    const run = order && latestRun(chief, order);
    if (order && run?.status === "working" && !run.releasing && !mayContinue(order, run, config)) controller.abort();
  }
}

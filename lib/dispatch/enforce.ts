import { getOrder, mayGoOn } from "@/lib/orders";
import { configOrDefaults } from "@/lib/queue";
import { latestRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import type { Task } from "./slots";

/** Stops the work on any order that the owner has held, edited or dropped. */
export function enforceConsent(chief: Chief, tasks: Task[]): void {
  const { config, configProblem } = configOrDefaults(chief);
  if (configProblem) return;
  for (const { orderId, controller } of tasks) {
    const order = orderId === undefined ? undefined : getOrder(chief, orderId);
    const run = order && latestRun(chief, order);
    if (order && run?.status === "working" && !run.releasing && !mayGoOn(order, run, config)) controller.abort();
  }
}

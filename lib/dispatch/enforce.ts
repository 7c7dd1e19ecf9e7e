import type { Chief } from "@/lib/chief";
import { mayGoOn } from "@/lib/orders/approval";
import { getOrder } from "@/lib/orders/find";
import { configOrDefaults } from "@/lib/orders/world";
import { latestRun } from "@/lib/runs/store";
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

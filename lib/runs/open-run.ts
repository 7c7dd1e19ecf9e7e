import type { Chief } from "@/lib/chief";
import { openWorkplace } from "@/lib/jobs/workplace";
import { getOrder } from "@/lib/orders/find";
import { readTerms } from "@/lib/orders/terms";
import { limitsOf, type RunContext } from "./context";
import { getRun } from "./store";

/** A run with its order and its project's settings, as they are now. */
export function openRun(chief: Chief, runId: number, signal = new AbortController().signal): RunContext {
  const run = getRun(chief, runId);
  const order = getOrder(chief, run.orderId);
  const terms = readTerms(order);
  const place = openWorkplace(chief, run.project, signal);
  const { timeoutMs } = limitsOf(terms, place.config);
  return { ...place, timeoutMs, owner: { orderId: order.id, runId }, order, terms, run };
}

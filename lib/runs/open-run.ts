import type { Chief } from "@/lib/chief";
import { ChiefError } from "@/lib/errors";
import { openWorkplace } from "@/lib/jobs/workplace";
import { getOrder } from "@/lib/orders/find";
import { readTerms } from "@/lib/orders/terms";
import { watchRepo } from "@/lib/orders/watch-repo";
import { folderOf } from "@/lib/projects/identity";
import { limitsOf, type RunContext } from "./context";
import { getRun } from "./store";

/** A run with its order and its project's settings, as they are now. */
export function openRun(chief: Chief, runId: number, signal = new AbortController().signal): RunContext {
  const path = watchRepo(chief, getRun(chief, runId).project);
  const run = getRun(chief, runId);
  if (run.covers.repoReplaced && !run.releasing) {
    const message = `${run.project} is another repo than the one that run ${runId} worked in. Approve or start ${run.orderId} again.`;
    throw new ChiefError("refused", message);
  }
  const order = getOrder(chief, run.orderId);
  const terms = readTerms(order);
  const place = openWorkplace(chief, run.project, signal);
  if (path && path !== place.repo.dir && folderOf(path) !== folderOf(place.repo.dir))
    throw new ChiefError("refused", `${run.project} has moved to ${path}. Run \`chief projects\`, then try again.`);
  const { timeoutMs } = limitsOf(terms, place.config);
  return { ...place, timeoutMs, owner: { orderId: order.id, runId }, order, terms, run };
}

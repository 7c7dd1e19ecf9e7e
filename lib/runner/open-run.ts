import { verifyRepoIdentity } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { openProjectContext } from "@/lib/jobs";
import { getOrder, readTerms } from "@/lib/orders";
import { repoFolderId } from "@/lib/projects";
import { getRun, limitsOf } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import type { RunContext } from "./context";
import { STAGES } from "./flows";

/** A run with its order and its project's settings, as they are now. */
export function openRun(
  chief: Chief,
  runId: number,
  signal = new AbortController().signal,
  catalog = STAGES,
): RunContext {
  const path = verifyRepoIdentity(chief, getRun(chief, runId).project);
  const run = getRun(chief, runId);
  if (run.covers.repoReplaced && !run.releasing) {
    const message = `${run.project} is now a different repo than the one that run ${runId} worked in. Approve or start ${run.orderId} again.`;
    throw new ChiefError("refused", message);
  }
  const order = getOrder(chief, run.orderId);
  const terms = readTerms(order);
  const projectContext = openProjectContext(chief, run.project, signal);
  if (path && path !== projectContext.repo.dir && repoFolderId(path) !== repoFolderId(projectContext.repo.dir))
    throw new ChiefError("refused", `${run.project} has moved to ${path}. Run \`chief projects\`, then try again.`);
  const { timeoutMs } = limitsOf(terms, projectContext.config);
  return { ...projectContext, timeoutMs, jobScope: { orderId: order.id, runId }, order, terms, run, catalog };
}

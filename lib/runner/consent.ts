import { verifyRepoIdentity } from "@/lib/changes";
import { getOrder, mayContinue } from "@/lib/orders";
import { getRun, journalOf } from "@/lib/runs";
import { isPaused } from "@/lib/store";
import type { StageContext } from "./context";

/** Read at the last moment before an act that cannot be taken back: no hold, edit, pause or note has come in. */
export function mayStillProceed({ chief, run, jobScope, signal }: StageContext): boolean {
  verifyRepoIdentity(chief, run.project);
  const consent = mayContinue(getOrder(chief, run.orderId), getRun(chief, run.id), chief.config());
  if (signal.aborted || isPaused(chief) || !consent) return false;
  return journalOf(chief, run.id).at(-1)?.id === jobScope.stepId;
}

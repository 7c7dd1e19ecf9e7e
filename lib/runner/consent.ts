import { watchRepo } from "@/lib/changes";
import { getOrder, mayGoOn } from "@/lib/orders";
import { getRun, journalOf } from "@/lib/runs";
import { isPaused } from "@/lib/store";
import type { StageContext } from "./context";

/** Read at the last moment before an act that cannot be taken back: no hold, edit, pause or note has come in. */
export function stillWanted({ chief, run, owner, signal }: StageContext): boolean {
  watchRepo(chief, run.project);
  const consent = mayGoOn(getOrder(chief, run.orderId), getRun(chief, run.id), chief.config());
  if (signal.aborted || isPaused(chief) || !consent) return false;
  return journalOf(chief, run.id).at(-1)?.id === owner.stepId;
}

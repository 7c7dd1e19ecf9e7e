import { isPaused } from "@/lib/dispatch/pause";
import { mayGoOn } from "@/lib/orders/approval";
import { getOrder } from "@/lib/orders/find";
import type { StageContext } from "./context";
import { journalOf } from "./store";

/** Read at the last moment before an act that cannot be taken back: no hold, edit, pause or note has come in. */
export function stillWanted({ chief, run, owner, signal }: StageContext): boolean {
  if (signal.aborted || isPaused(chief) || !mayGoOn(getOrder(chief, run.orderId), run, chief.config())) return false;
  return journalOf(chief, run.id).at(-1)?.id === owner.stepId;
}

import { prepareDatabase, restoreDatabase } from "@/db";
import { changeOrder, inBatch } from "@/lib/changes";
import { revokeAllDevices } from "@/lib/devices";
import { ChiefError } from "@/lib/errors";
import { type Env, openHome } from "@/lib/home";
import { runningUrl } from "@/lib/launch";
import { loadWorld } from "@/lib/queue";
import { openChief, recordEvent, refusePendingActions, setPaused } from "@/lib/store";
import { tryDispatcherLock } from "./lock";

/**
 * Goes back to a backup. That does not know what was held, landed, deployed or revoked after it was made,
 * so Chief comes back paused, with no order approved and no device paired.
 */
export async function restoreBackup(env: Env, file: string): Promise<{ kept: string | null; unapproved: number }> {
  const home = openHome(env);
  const lock = runningUrl(home) ? null : tryDispatcherLock({ home });
  if (!lock) throw new ChiefError("refused", "Chief is running, so nothing was restored. Stop it first.");
  try {
    const kept = await restoreDatabase(home, file, Date.now());
    prepareDatabase(home);
    const chief = openChief(env, "cli");
    const approved = loadWorld(chief).queue.filter(({ order }) => order.approval);
    inBatch(chief, "dispatcher", (batch) => {
      setPaused(chief, true);
      refusePendingActions(chief, "A backup was restored.");
      revokeAllDevices(chief);
      recordEvent(chief, { actor: chief.actor, type: "restored", data: { file } });
      for (const { order } of approved)
        changeOrder(chief, batch, order, "approval-voided", { approval: null, voided: "restored" });
    });
    chief.sqlite.close();
    return { kept, unapproved: approved.length };
  } finally {
    lock.release();
  }
}

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Lock, tryLock } from "@/db/lock";
import type { Chief } from "@/lib/chief";
import { gitJobOf } from "@/lib/git/run";
import { removeThrowaways } from "@/lib/jobs/checkout";
import { endOrphans } from "@/lib/jobs/record";
import { localExecutor } from "@/lib/process/executor";
import { removeRehearsals } from "@/lib/runs/rehearsal/throwaway";
import { readFact } from "@/lib/store/facts";

/** Whoever holds it is the dispatcher. */
export function tryDispatcherLock({ home }: Pick<Chief, "home">): Lock | null {
  return tryLock(join(home.state, "dispatcher.lock"));
}

const GIT_POLLS = 100;

/** Clears up after a dispatcher that died. One that ended well has left no record of itself. */
export async function clearUpAfterDeath(chief: Chief): Promise<void> {
  const dead = readFact(chief, "dispatcher");
  await endOrphans(chief, localExecutor);
  if (!dead) return removeRehearsals(chief);
  // Its git commands are left to finish: a merge cut short would damage the owner's copy.
  for (let poll = 0; poll < GIT_POLLS && (await localExecutor.inspect(gitJobOf(dead.pid))).length; poll++)
    await sleep(100);
  await removeThrowaways(chief);
  await removeRehearsals(chief);
}

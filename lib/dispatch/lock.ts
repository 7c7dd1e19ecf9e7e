import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type FileLock, tryLock } from "@/db";
import { gitJobOf } from "@/lib/git";
import { endOrphans, removeTempCheckouts } from "@/lib/jobs";
import { removeRehearsals } from "@/lib/runner";
import { type Chief, readFact } from "@/lib/store";
import { removeAdvisorFolders } from "./advise";

/** Whoever holds it is the dispatcher: the daemon, or a `chief dispatch` when there is none. It ends with its process. */
export function tryDispatcherLock({ home }: Pick<Chief, "home">): FileLock | null {
  return tryLock(join(home.state, "dispatcher.lock"));
}

const GIT_POLLS = 100;

/** Cleans up after a dispatcher that crashed. One that exited cleanly has removed its record. */
export async function cleanUpAfterCrash(chief: Chief): Promise<void> {
  const dead = readFact(chief, "dispatcher");
  await endOrphans(chief);
  if (!dead) return removeRehearsals(chief);
  // Its git commands are left to finish: a merge cut short would damage the owner's copy.
  for (let poll = 0; poll < GIT_POLLS && (await chief.executor.inspect(gitJobOf(dead.pid))).length; poll++)
    await sleep(100);
  await removeTempCheckouts(chief);
  await removeAdvisorFolders(chief);
  await removeRehearsals(chief);
}

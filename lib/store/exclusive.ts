import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "@/db";
import type { Home } from "@/lib/home";

/** Runs `work` once no other process or call is at the task of this name. It waits without blocking, until `signal`. */
export async function exclusively<T>(
  home: Home,
  name: string,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  for (;;) {
    signal.throwIfAborted();
    const lock = tryLock(join(home.state, `${name}.lock`));
    if (lock) {
      try {
        return await work();
      } finally {
        lock.release();
      }
    }
    // Uneven, as two that try at the same moment can both be turned away.
    await sleep(25 + Math.random() * 50);
  }
}

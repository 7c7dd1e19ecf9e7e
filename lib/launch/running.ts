import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "@/db";
import { errorCode } from "@/lib/errors";
import { type Home, readToken } from "@/lib/home";

// The launcher holds an exclusive SQLite lock, which the system frees however it ends. A recorded pid could be
// another program's after a reboot.
const lockFile = (home: Home) => join(home.state, "launcher.lock");
const urlFile = (home: Home) => join(home.state, "launcher.url");

/** Looking takes the lock for a moment too, so whoever wants it waits at least that long. */
const LOCK_WAIT_MS = 25;

export type Claim = { publish(baseUrl: string): void; release(): void };

/** Makes this process the home's one launcher, or returns null if there is another. */
export function claimHome(home: Home): Claim | null {
  const lock = tryLock(lockFile(home), 10 * LOCK_WAIT_MS);
  if (!lock) return null;
  rmSync(urlFile(home), { force: true });
  return {
    publish(baseUrl) {
      writeFileSync(`${urlFile(home)}.part`, baseUrl);
      renameSync(`${urlFile(home)}.part`, urlFile(home));
    },
    release() {
      rmSync(urlFile(home), { force: true });
      lock.release();
    },
  };
}

/** Where this home's dashboard answers, as `http://127.0.0.1:<port>`, or null if Chief is not running. */
export function runningUrl(home: Home): string | null {
  if (!existsSync(urlFile(home))) return null;
  const free = tryLock(lockFile(home), LOCK_WAIT_MS);
  free?.release();
  try {
    return free ? null : readFileSync(urlFile(home), "utf8");
  } catch (error) {
    if (errorCode(error) === "ENOENT") return null;
    throw error;
  }
}

export function signInLink(home: Home, baseUrl: string): string {
  const link = new URL(baseUrl);
  link.searchParams.set("token", readToken(home));
  return link.href;
}

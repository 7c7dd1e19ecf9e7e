import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { errorCode } from "@/lib/errors";
import type { Home } from "@/lib/home/paths";
import { readToken } from "@/lib/home/token";

// The launcher holds an exclusive SQLite lock, which the system frees however it ends. A recorded pid could be
// another program's after a reboot.
const lockFile = (home: Home) => join(home.state, "launcher.lock");
const urlFile = (home: Home) => join(home.state, "launcher.url");

export type Claim = { publish(baseUrl: string): void; release(): void };

/** Makes this process the home's one launcher, or returns null if there is another. */
export function claimHome(home: Home): Claim | null {
  // The timeout outlasts someone who is only looking.
  const lock = new Database(lockFile(home), { timeout: 500 });
  if (isBusy(() => lock.exec("BEGIN EXCLUSIVE"))) {
    lock.close();
    return null;
  }
  rmSync(urlFile(home), { force: true });
  return {
    publish(baseUrl) {
      writeFileSync(`${urlFile(home)}.part`, baseUrl);
      renameSync(`${urlFile(home)}.part`, urlFile(home));
    },
    release() {
      rmSync(urlFile(home), { force: true });
      lock.close();
    },
  };
}

/** Where this home's dashboard answers, as `http://127.0.0.1:<port>`, or null if Chief is not running. */
export function runningUrl(home: Home): string | null {
  if (!existsSync(urlFile(home))) return null;
  const lock = new Database(lockFile(home), { timeout: 0 });
  try {
    return isBusy(() => lock.pragma("schema_version")) ? readFileSync(urlFile(home), "utf8") : null;
  } catch (error) {
    if (errorCode(error) === "ENOENT") return null;
    throw error;
  } finally {
    lock.close();
  }
}

export function signInLink(home: Home, baseUrl: string): string {
  const link = new URL(baseUrl);
  link.searchParams.set("token", readToken(home));
  return link.href;
}

function isBusy(attempt: () => unknown): boolean {
  try {
    attempt();
    return false;
  } catch (error) {
    if (errorCode(error) === "SQLITE_BUSY") return true;
    throw error;
  }
}

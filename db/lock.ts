import Database from "better-sqlite3";
import { errorCode } from "@/lib/errors";

export interface FileLock {
  release(): void;
}

// A collected handle would drop its lock.
const held = new Set<Database.Database>();

/** A lock between processes that ends with its holder, however that dies. Never open `file` in another way. */
export function tryLock(file: string, waitMs = 0): FileLock | null {
  const handle = new Database(file, { timeout: waitMs });
  try {
    handle.pragma("journal_mode = MEMORY");
    handle.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    handle.close();
    if (errorCode(error)?.startsWith("SQLITE_BUSY")) return null;
    throw error;
  }
  held.add(handle);
  return {
    release() {
      held.delete(handle);
      handle.close();
    },
  };
}

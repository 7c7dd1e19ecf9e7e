import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { ChiefError } from "@/lib/errors";
import type { Home } from "@/lib/home";
import { backUp } from "./backup";
import { openDatabase } from "./connect";
import { tryLock } from "./lock";

/** Creates the database or brings it up to date, after a backup. Safe to call from many processes at once. */
export function prepareDatabase(home: Home): void {
  const lock = tryLock(join(home.state, "migrate.lock"), 120_000);
  if (!lock) throw new ChiefError("storage", "Another Chief is still upgrading the database. Try again in a moment.");
  try {
    const { sqlite, schema } = openDatabase(home.db);
    try {
      if (schema === "current") return;
      if (schema === "old") backUp(sqlite, home, "before-migration", Date.now());
      sqlite.pragma("journal_mode = WAL");
      // With foreign keys on, a migration that rebuilds a table takes its children with it.
      sqlite.pragma("foreign_keys = OFF");
      migrate(drizzle(sqlite), { migrationsFolder: fileURLToPath(new URL("./migrations", import.meta.url)) });
    } finally {
      sqlite.close();
    }
  } finally {
    lock.release();
  }
}

import Database from "better-sqlite3";
import { ChiefError, errorCode } from "@/lib/errors";
import journal from "./migrations/meta/_journal.json" with { type: "json" };

const LATEST = Math.max(...journal.entries.map((entry) => entry.when));

/** Opens the database. One from a newer Chief is refused before anything is written to it. */
export function openDatabase(file: string): { sqlite: Database.Database; schema: "empty" | "old" | "current" } {
  const sqlite = new Database(file, { timeout: 60_000 });
  try {
    const version = schemaVersion(sqlite);
    if (version > LATEST) {
      throw new ChiefError(
        "storage",
        `${file} was written by a newer Chief and is left as it is. Upgrade Chief, or go back with \`chief restore\`.`,
      );
    }
    sqlite.pragma("foreign_keys = ON");
    // The record of an action must be on disk before the action begins, also across a power cut.
    sqlite.pragma("synchronous = FULL");
    return { sqlite, schema: version === LATEST ? "current" : version === 0 ? "empty" : "old" };
  } catch (error) {
    sqlite.close();
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(errorCode(error) ?? "")) throw error;
    throw new ChiefError("storage", `${file} is damaged and is left as it is. \`chief restore\` lists the backups.`);
  }
}

function schemaVersion(sqlite: Database.Database): number {
  if (!sqlite.prepare("select 1 from sqlite_master where name = '__drizzle_migrations'").get()) return 0;
  return Number(sqlite.prepare("select max(created_at) from __drizzle_migrations").pluck().get() ?? 0);
}

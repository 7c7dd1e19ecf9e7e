import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { ChiefError, messageOf } from "@/lib/errors";
import type { Home } from "@/lib/home";
import { backUp, backupName } from "./backup";
import { openDatabase } from "./connect";

/** Replaces the database with a backup, and returns where the replaced one is kept. No dispatcher may be running. */
export async function restoreDatabase(home: Home, file: string, now: number): Promise<string | null> {
  if (!existsSync(file)) throw new ChiefError("not-found", `There is no backup ${file}. \`chief restore\` lists them.`);
  const staged = join(home.state, "restore.partial");
  try {
    await copyAside(file, staged);
    const kept = setAside(home, now);
    const source = new Database(staged, { readonly: true });
    // Through SQLite, so that a command that has the database open sees either the old one or the new.
    await source.backup(home.db).finally(() => source.close());
    const restored = new Database(home.db);
    restored.pragma("journal_mode = WAL");
    restored.close();
    return kept;
  } finally {
    rmSync(staged, { force: true });
  }
}

/** Copies the backup first: keeping the present database may make room by deleting that very file. */
async function copyAside(file: string, staged: string): Promise<void> {
  const refuse = (why: string) =>
    new ChiefError("invalid", `${file} cannot be restored: ${why}. The database is unchanged.`);
  rmSync(staged, { force: true });
  try {
    const source = new Database(file, { readonly: true });
    try {
      if (source.pragma("integrity_check", { simple: true }) !== "ok") throw new Error("it is damaged");
      source.prepare("VACUUM INTO ?").run(staged);
    } finally {
      source.close();
    }
  } catch (error) {
    throw refuse(messageOf(error));
  }
  let schema: string;
  try {
    const opened = openDatabase(staged);
    opened.sqlite.close();
    schema = opened.schema;
  } catch {
    throw refuse("a newer Chief wrote it");
  }
  if (schema === "empty") throw refuse("it is not one of Chief's databases");
}

function setAside(home: Home, now: number): string | null {
  if (!existsSync(home.db)) return null;
  const current = new Database(home.db);
  try {
    if (isSound(current)) return backUp(current, home, "before-restore", now);
  } finally {
    current.close();
  }
  // SQLite cannot copy a damaged file, so it is moved as it is.
  const kept = join(home.state, `damaged-${backupName("before-restore", now)}`);
  for (const suffix of ["", "-wal", "-shm"])
    if (existsSync(home.db + suffix)) renameSync(home.db + suffix, kept + suffix);
  return kept;
}

function isSound(sqlite: Database.Database): boolean {
  try {
    return sqlite.pragma("quick_check", { simple: true }) === "ok";
  } catch {
    return false;
  }
}

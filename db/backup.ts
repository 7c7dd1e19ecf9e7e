import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type Database from "better-sqlite3";
import type { Home } from "@/lib/home";

export type BackupReason = "daily" | "before-migration" | "before-restore";

export interface Backup {
  name: string;
  file: string;
  at: number;
  bytes: number;
}

const KEPT_PER_REASON = 14;

/** Newest first. */
export function listBackups(home: Home): Backup[] {
  mkdirSync(home.backups, { recursive: true });
  return readdirSync(home.backups)
    .filter((name) => name.endsWith(".db"))
    .map((name) => {
      const file = join(home.backups, name);
      const { mtimeMs, size } = statSync(file);
      return { name, file, at: mtimeMs, bytes: size };
    })
    .sort((a, b) => b.name.localeCompare(a.name));
}

export function backupName(reason: BackupReason, now: number): string {
  return `${new Date(now).toISOString().replace(/[:.]/g, "-")}-${reason}.db`;
}

/** A backup gets its name only once it is whole. */
export function backUp(sqlite: Database.Database, home: Home, reason: BackupReason, now: number): string {
  const older = listBackups(home).filter((backup) => backup.name.endsWith(`Z-${reason}.db`));
  const file = join(home.backups, backupName(reason, now));
  const partial = join(home.backups, `${reason}.partial`);
  rmSync(partial, { force: true });
  try {
    sqlite.prepare("VACUUM INTO ?").run(partial);
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
  for (const backup of older.slice(KEPT_PER_REASON - 1)) rmSync(backup.file);
  return file;
}

export function backUpDaily(sqlite: Database.Database, home: Home, now: number): void {
  const today = new Date(now).toISOString().slice(0, 10);
  const done = listBackups(home).some(({ name }) => name.startsWith(today) && name.endsWith("-daily.db"));
  if (!done) backUp(sqlite, home, "daily", now);
}

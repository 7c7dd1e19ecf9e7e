import type Database from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { openDatabase } from "@/db";
import { type Config, loadConfig } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import { type Env, type Home, openHome } from "@/lib/home";
import { type Executor, localExecutor } from "@/lib/process";
import type { Actor } from "@/lib/types";

/** What every operation is given: one home with its database, its settings and a clock. */
export interface Chief {
  /** Whose commands this process carries out. What Chief does by itself is the dispatcher's, in any process. */
  actor: Actor;
  home: Home;
  env: Env;
  sqlite: Database.Database;
  db: BetterSQLite3Database;
  now(): number;
  /** Runs agents and commands. */
  executor: Executor;
  /** The settings as they are on disk now. Throws while they are broken. */
  config(): Config;
  /** An immediate transaction. Calls nest. */
  write<T>(change: () => T): T;
  /** The same without waiting for the disk, and not nested. It survives a kill; a power cut only once a `write` has followed. */
  writeLightly<T>(change: () => T): T;
}

/** Opens a home whose database `prepareDatabase` has brought up to date. */
export function openChief(env: Env, actor: Actor, now: () => number = Date.now): Chief {
  const home = openHome(env);
  const { sqlite, schema } = openDatabase(home.db);
  if (schema !== "current") {
    sqlite.close();
    throw new ChiefError("storage", "The database is not up to date. Restart Chief with `chief start`.");
  }
  const write: Chief["write"] = (change) => sqlite.transaction(change).immediate();
  return {
    actor,
    home,
    env,
    sqlite,
    db: drizzle(sqlite),
    now,
    executor: localExecutor,
    config: () => loadConfig(home),
    write,
    writeLightly(change) {
      sqlite.pragma("synchronous = NORMAL");
      try {
        return write(change);
      } finally {
        sqlite.pragma("synchronous = FULL");
      }
    },
  };
}

/** A number that changes whenever another connection has written to the database. */
export function dataVersion(chief: Chief): number {
  return Number(chief.sqlite.pragma("data_version", { simple: true }));
}

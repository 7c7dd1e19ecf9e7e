import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { ROOT } from "./scratch";

/*
 * A world as a release of Chief left it: its home, the owner's repos and their production. test/record-home.test.ts
 * records one. Its paths are stored as placeholders, so that it can be unpacked anywhere.
 */

export const HOMES = join(ROOT, "test/fixtures/homes");

function replaceAll(w, pairs) {
  const replaced = (text) => pairs.reduce((result, [from, to]) => result.replaceAll(from, to), text);
  for (const entry of readdirSync(w.dir, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const file = join(entry.parentPath, entry.name);
    const text = readFileSync(file, "utf8");
    if (!text.includes("\0") && replaced(text) !== text) writeFileSync(file, replaced(text));
  }
  const db = new Database(join(w.home, "state/chief.db"));
  db.function("replaced", (value) => (typeof value === "string" ? replaced(value) : value));
  // The events are append-only.
  const triggers = db.prepare("select name, sql from sqlite_master where type = 'trigger'").all();
  for (const { name } of triggers) db.exec(`drop trigger ${name}`);
  const columns = "select m.name tbl, c.name from sqlite_master m, pragma_table_info(m.name) c where c.type = 'TEXT'";
  for (const { tbl, name } of db.prepare(columns).all())
    db.exec(`update "${tbl}" set "${name}" = replaced("${name}") where "${name}" <> replaced("${name}")`);
  for (const { sql } of triggers) db.exec(sql);
  db.exec("vacuum");
  db.close();
}

const placeholders = (w) => [
  [w.dir, "{{world}}"],
  [ROOT, "{{checkout}}"],
  [process.execPath, "{{node}}"],
];

export function packHome(w, release) {
  rmSync(join(w.home, "state/backups"), { recursive: true, force: true });
  replaceAll(w, placeholders(w));
  const flags = ["--exclude=*.sample", "--owner=0", "--group=0", "--numeric-owner"];
  execFileSync("tar", ["-czf", join(HOMES, `${release}.tar.gz`), ...flags, "-C", w.dir, "."]);
}

export function unpackHome(w, release) {
  execFileSync("tar", ["-xzf", join(HOMES, `${release}.tar.gz`), "--no-same-owner", "-C", w.dir]);
  replaceAll(
    w,
    placeholders(w).map((pair) => pair.toReversed()),
  );
}

/** A stored row as an upgrade must leave it. Only a run that was in its release changes: it now waits for its project's. */
export function afterUpgrade(table, row) {
  const wasShipping = table === "runs" && row.landed && row.status !== "done";
  return wasShipping ? { ...row, stage: "accept", waiting: expect.stringContaining('"on":"release"') } : row;
}

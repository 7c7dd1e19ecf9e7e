import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { expect, test } from "vitest";
import { openHome } from "@/lib/home/paths";
import { world } from "../e2e/support/night";
import { afterUpgrade } from "../test/homes";
import { ROOT } from "../test/scratch";
import { listBackups } from "./backup";
import { prepareDatabase } from "./migrate";

const RELEASES = join(ROOT, "test/fixtures/databases");

/** Each table's rows, after `fill` has had the database. */
function contents(file, fill = () => {}) {
  const db = new Database(file);
  db.pragma("foreign_keys = OFF");
  fill(db);
  const tables = db
    .prepare(
      "select name from sqlite_master where type = 'table' and name not in ('sqlite_sequence', '__drizzle_migrations')",
    )
    .pluck()
    .all();
  const rows = Object.fromEntries(
    tables.map((name) => [name, db.prepare(`select * from "${name}" order by rowid`).all()]),
  );
  db.close();
  return rows;
}

test.each(readdirSync(RELEASES))("the database of %s opens whole", async (name) => {
  const w = world();
  const home = openHome(w.env);
  const released = contents(home.db, (db) => db.exec(readFileSync(join(RELEASES, name), "utf8")));
  expect(Object.keys(released).filter((table) => released[table].length === 0)).toEqual([]);
  prepareDatabase(home);
  const upgraded = contents(home.db);
  for (const [table, rows] of Object.entries(released))
    expect(upgraded[table].slice(0, rows.length), table).toMatchObject(rows.map((row) => afterUpgrade(table, row)));

  const orders = await w.json("list", "--all");
  expect(orders).toHaveLength(released.orders.length);
  for (const order of orders) expect(await w.chief("show", order.id)).toContain(order.title);
  expect(await w.json("log")).toHaveLength(released.runs.length);
  expect(await w.needs()).toHaveLength(released.questions.filter((question) => question.closedAt === null).length);
  expect((await w.show("shop/shipped")).delivery).toBe("verified");
});

test("an older database is backed up before it is migrated, once, however many commands open it at once", async () => {
  const w = world();
  const home = openHome(w.env);
  const folder = join(w.dir, "migrations");
  cpSync(join(ROOT, "db/migrations"), folder, { recursive: true });
  const journal = JSON.parse(readFileSync(join(folder, "meta/_journal.json"), "utf8"));
  writeFileSync(
    join(folder, "meta/_journal.json"),
    JSON.stringify({ ...journal, entries: journal.entries.slice(0, 1) }),
  );
  const before = contents(home.db, (db) => {
    migrate(drizzle(db), { migrationsFolder: folder });
    db.exec("insert into events (at, actor, type, data) values (1, 'owner', 'paused', '{}')");
  });

  await Promise.all([1, 2, 3, 4].map(() => w.chief("list")));
  const backups = listBackups(home);
  expect(backups.map((backup) => backup.name)).toEqual([expect.stringContaining("before-migration")]);
  expect(contents(backups[0].file)).toEqual(before);
  expect(contents(home.db)).toMatchObject({ ...before, mail_notes: [] });
});

test("each migration is dated after the one before, or drizzle would skip it", () => {
  const dates = JSON.parse(readFileSync(join(ROOT, "db/migrations/meta/_journal.json"), "utf8")).entries.map(
    (entry) => entry.when,
  );
  expect(dates).toEqual([...new Set(dates)].sort((a, b) => a - b));
});

import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { importOrders } from "@/lib/changes/import";
import { messageOf } from "@/lib/errors";
import { ROOT } from "../test/scratch";
import { subjects } from "./support/check";
import { clocked, processWorld } from "./support/night";

function withDatabase(w, use) {
  const db = new Database(join(w.home, "state/chief.db"));
  try {
    return use(db);
  } finally {
    db.close();
  }
}

const backups = (w) => readdirSync(join(w.home, "state/backups"));

test("there is one backup a day, and the last fourteen are kept", async () => {
  const w = processWorld();
  const { tick } = clocked(w, "2030-03-01T12:00Z");
  for (let day = 10; day < 30; day++) for (const hour of [12, 13]) await tick(`2030-03-${day}T${hour}:00Z`);
  expect(backups(w).map((name) => name.slice(8, 10))).toEqual(
    Array.from({ length: 14 }, (_, index) => String(16 + index)),
  );
});

test("a restore keeps the present database, and does not build again what was done since the backup", async () => {
  const w = processWorld();
  const repo = w.project("shop");
  await w.approved("shop", { a: {} });
  await w.drain();
  await w.orders("shop", { later: {} });
  await w.chief("restore", "latest");
  expect(await w.json("list", "--all")).toMatchObject([
    { id: "shop/a", state: "open", next: expect.stringContaining("restored") },
  ]);
  await w.chief("resume");
  await w.drain();
  expect([subjects(w, repo), w.calls("builder").length]).toEqual([["A", "Start"], 1]);

  await w.chief(
    "restore",
    backups(w).find((name) => name.includes("before-restore")),
  );
  expect(await w.states()).toEqual({ "shop/a": "done", "shop/later": "open" });
});

test("a damaged database is named and left alone, and a backup replaces it", async () => {
  const w = processWorld();
  w.project("shop");
  await w.orders("shop", { a: {} });
  await w.drain();
  const file = join(w.home, "state/chief.db");
  writeFileSync(file, "not a database, but long enough to be read as the header of one".repeat(10));
  expect(await w.start(["list"])).toMatchObject({ code: 1, stderr: expect.stringContaining("chief restore") });
  expect(await w.start(["restore", join(w.home, "config.yaml")])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("unchanged"),
  });
  await w.chief("restore", "latest");
  expect(await w.states()).toEqual({ "shop/a": "open" });
});

test("a restore is refused while a dispatcher runs", async () => {
  const w = processWorld();
  w.project("shop");
  w.script({ reviewer: ({ pauseAt }) => pauseAt("review") });
  await w.approved("shop", { a: {} });
  const running = w.start(["dispatch"]);
  await w.reached("review");
  expect((await w.start(["restore", "latest"])).stderr).toContain("Stop it first");
  w.letGo("review");
  await running;
});

test("a database from a newer Chief is refused, and not written to", async () => {
  const w = processWorld();
  await w.chief("list");
  withDatabase(w, (db) => db.exec("insert into __drizzle_migrations (hash, created_at) values ('future', 9e12)"));
  const before = readFileSync(join(w.home, "state/chief.db"));
  for (const args of [["list"], ["dispatch"], ["start", "--no-open", "--port", "0"]]) {
    expect(await w.start(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("newer Chief") });
  }
  expect(readFileSync(join(w.home, "state/chief.db")).equals(before)).toBe(true);
});

test("the history cannot be changed", async () => {
  const w = processWorld();
  w.project("shop");
  await w.approved("shop", { a: {} });
  for (const sql of ["delete from events", "update events set actor = 'chief'"]) {
    expect(() => withDatabase(w, (db) => db.exec(sql))).toThrow("append-only");
  }
  expect((await w.show("shop/a")).history.map(({ actor, type }) => `${actor} ${type}`)).toEqual([
    "cli created",
    "cli approved",
  ]);
});

test("a database that cannot grow gives a clear error, and keeps what it had", async () => {
  const w = processWorld();
  w.project("shop");
  await w.orders("shop", { a: {} });
  const { chief } = clocked(w, Date.now());
  // SQLite then fails exactly as on a full disk.
  chief.sqlite.pragma(`max_page_count = ${chief.sqlite.pragma("page_count", { simple: true })}`);
  const drafts = ["b", "c"].map((slug) => ({
    slug,
    title: slug,
    body: slug === "c" ? "x".repeat(90_000) : "",
    art: "dialog",
    prio: "low",
    fields: {},
    notes: [],
  }));
  const error = await Promise.resolve()
    .then(() => importOrders(chief, { project: "shop", drafts, origin: "test" }))
    .catch((thrown) => thrown);
  expect(messageOf(error)).toContain("The disk is full");
  expect([await w.states(), chief.sqlite.pragma("integrity_check", { simple: true })]).toEqual([
    { "shop/a": "open" },
    "ok",
  ]);
});

// Bubblewrap gives an unprivileged test a small disk of its own; macOS has no such thing.
test.runIf(process.platform === "linux")(
  "a disk that fills up in the middle of a run is a clear error, and the work goes on once there is room",
  async () => {
    const w = processWorld();
    const repo = w.project("shop");
    const disk = join(w.dir, "disk");
    const fill = `cat /dev/zero > '${disk}/ballast'`;
    w.script(
      {
        builder: ({ write, sh, vars, round }) =>
          void [write("a.txt", "work"), round === 1 && sh(`${vars.fill} 2>/dev/null; true`)],
      },
      { fill },
    );
    w.write(w.dir, { "orders.md": "## ORDER a\nart: autonomous\n", "disk/.keep": "" });
    const script = `
    chief() { '${process.execPath}' '${join(ROOT, "bin/chief.js")}' "$@"; }
    cp '${w.home}/config.yaml' '${disk}' && chief import orders.md --project shop && chief approve a
    chief dispatch --drain 2>&1; echo "first: $?"
    rm '${disk}/ballast'
    chief dispatch --drain`;
    const args = ["--dev-bind", "/", "/", "--size", String(8 * 2 ** 20), "--tmpfs", disk, "sh", "-c", script];
    const { stdout } = await promisify(execFile)("bwrap", args, { cwd: w.dir, env: { ...w.env, CHIEF_HOME: disk } });
    expect(stdout).toMatch(/The disk is full[\s\S]*first: 1[\s\S]*shop\/a: Done as/);
    expect([subjects(w, repo), w.git(repo, "show", "main:a.txt"), w.git(repo, "fsck", "--no-dangling")]).toEqual([
      ["A", "Start"],
      "work",
      "",
    ]);
  },
);

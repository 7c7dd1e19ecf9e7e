import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { triage } from "@/lib/changes/triage";
import { readJournal } from "@/lib/runs/progress";
import { runStateOf } from "@/lib/runs/state";
import { getRun } from "@/lib/runs/store";
import { DAY } from "@/lib/text/duration";
import { readLog } from "@/lib/views/log";
import { afterUpgrade, HOMES, unpackHome } from "../test/homes";
import { stagesOf, tree } from "./support/check";
import { clocked, processWorld } from "./support/night";

function rowsOf(w) {
  const db = new Database(join(w.home, "state/chief.db"));
  const tables = db.prepare(
    "select name from sqlite_master where type = 'table' and name not like '%\\_%seq%' escape '\\'",
  );
  const rows = tables
    .pluck()
    .all()
    .map((name) => [name, db.prepare(`select * from "${name}" order by rowid`).all()]);
  db.close();
  return Object.fromEntries(rows);
}

const homesIn = (folder) => readdirSync(join(HOMES, folder)).flatMap((name) => /^(.*)\.tar\.gz$/.exec(name)?.[1] ?? []);

describe.each(homesIn("."))("a home that %s wrote", (release) => {
  function upgraded() {
    const w = processWorld();
    unpackHome(w, release);
    return w;
  }

  test("opens whole, and each run's journal adds up to what the run said", async () => {
    const w = upgraded();
    const before = rowsOf(w);
    const { chief } = clocked(w, Date.now());
    const after = rowsOf(w);
    for (const [table, rows] of Object.entries(before))
      expect(after[table].slice(0, rows.length), table).toMatchObject(rows.map((row) => afterUpgrade(table, row)));
    for (const { id, landed, delivery } of before.runs) {
      const run = getRun(chief, id);
      const { passed } = readJournal(run.flow, runStateOf(chief, run, { rounds: 3, deadlineMs: 1e9 }).journal);
      const derived = [passed.get("land")?.evidence.commit ?? null, passed.get("accept")?.evidence.delivery ?? null];
      expect(derived, run.orderId).toEqual([landed, delivery]);
    }
    expect(await w.states()).toEqual({
      ...{ "shop/rides-along": "done", "shop/shipped": "done", "notes/reworded": "done" },
      ...{ "shop/at-gate-one": "needs-you", "shop/at-gate-two": "needs-you", "blog/deploy-failed": "needs-you" },
      ...{ "notes/asks": "needs-you", "notes/decide": "needs-you", "notes/held": "held", "notes/approved": "approved" },
      "notes/from-the-mailbox": "open",
    });
    expect((await w.show("shop/rides-along")).delivery).toBe("deployed");
    expect((await w.show("notes/reworded")).commit).toBe(w.git(join(w.user, "code/notes"), "rev-parse", "main"));
  });

  test("has a log whose nights have ended, and stay as they are when their questions are answered", async () => {
    const w = upgraded();
    const { date, night, dayAfter } = await w.json("log", "--night");
    const rows = [...night.runs, ...dayAfter.runs];
    const { chief } = clocked(w, Math.max(...rows.map(({ startedAt }) => startedAt)) + 3 * DAY);
    const record = () => {
      const { night, dayAfter } = readLog(chief, { night: date });
      return [...night.rows, ...dayAfter.rows];
    };
    const before = record();
    expect(Object.fromEntries(before.map(({ order, outcome }) => [order, outcome]))).toMatchObject({
      "shop/rides-along": expect.stringContaining("deployed"),
      "shop/at-gate-two": "asked you at gate two",
      "blog/deploy-failed": expect.stringMatching(/^merged; asked you/),
    });
    triage(chief, [{ id: "shop/at-gate-two" }], { verdict: "drop" });
    expect(record()).toEqual(before);
  });

  test("goes on from its gates and questions, and builds and deploys nothing twice", async () => {
    const w = upgraded();
    const deploys = () => readFileSync(join(w.dir, "deploys"), "utf8").trim().split("\n");
    const [calls, deployed] = [w.calls().length, deploys().length];
    const answer = async (order, option) => {
      await w.chief("answer", (await w.needs()).find(({ orders }) => orders.includes(order)).id, option);
      await w.drain();
    };
    const callsSince = () =>
      w
        .calls()
        .slice(calls)
        .map(({ role, order }) => `${role} ${order}`);
    await w.chief("hold", "notes/approved");
    await w.drain();
    expect([callsSince(), deploys().length]).toEqual([[], deployed]);

    await answer("shop/at-gate-two", "approve");
    rmSync(join(w.dir, "blog.down"));
    await answer("blog/deploy-failed", "retry");
    expect([callsSince(), deploys().length]).toEqual([[], deployed + 2]);
    for (const id of ["shop/at-gate-two", "blog/deploy-failed"])
      expect((await w.show(id)).delivery, id).toBe("verified");

    await answer("shop/at-gate-one", "approve");
    await answer("shop/at-gate-one", "approve");
    await answer("notes/asks", "1");
    expect(callsSince()).toEqual([
      "builder shop/at-gate-one",
      "test-reviewer shop/at-gate-one",
      "release-reviewer shop/at-gate-one",
      "builder notes/asks",
      "reviewer notes/asks",
    ]);
    expect(stagesOf(await w.show("shop/at-gate-one")).filter((line) => line === "plan pass")).toHaveLength(1);
    expect(tree(w, join(w.user, "code/shop"))).toEqual([
      "README.md",
      "at-gate-one.txt",
      "at-gate-two.txt",
      "rides-along.txt",
      "shipped.txt",
    ]);
    expect((await w.needs()).map(({ kind }) => kind)).toEqual(["decision"]);
  });

  test("runs what was approved, and its ledger shows no edit", async () => {
    const w = upgraded();
    await w.drain();
    expect((await w.states())["notes/approved"]).toBe("done");
    expect(rowsOf(w).ledger_edits).toEqual([]);
  });
});

test.each(homesIn("in-flight"))(
  "each release that %s had in flight goes on, and none deploys twice",
  async (release) => {
    const w = processWorld();
    unpackHome(w, `in-flight/${release}`);
    const deploys = () => readFileSync(join(w.dir, "deploys"), "utf8").trim().split("\n");
    const before = deploys();
    w.write(w.dir, { "probing.live": w.git(join(w.user, "code/probing"), "rev-parse", "main") });
    await w.drain();
    const questions = Object.fromEntries((await w.needs()).map((question) => [question.orders.join(), question]));
    expect([deploys(), await w.states()]).toEqual([
      before,
      {
        ...{ "published/a": "done", "probing/a": "done", "deferred/a": "waiting" },
        ...{
          "unpublished/a": "needs-you",
          "rolling/a": "needs-you",
          "unprobed/a": "needs-you",
          "objected/a": "needs-you",
        },
      },
    ]);
    expect(questions).toMatchObject({
      "unpublished/a": { kind: "deploy-unknown" },
      "rolling/a": { kind: "deploy-failed", context: expect.stringContaining("was interrupted") },
    });

    const answers = { unpublished: "retry", unprobed: "approve", objected: "approve", rolling: "defer" };
    for (const [project, option] of Object.entries(answers))
      await w.chief("answer", questions[`${project}/a`].id, option);
    await w.drain();
    expect([deploys().slice(before.length).sort(), await w.needs()]).toEqual([
      ["objected", "unprobed", "unpublished"],
      [],
    ]);
    const deliveries = Object.fromEntries((await w.json("log")).map((run) => [run.project, run.delivery]));
    expect(deliveries).toEqual({
      ...{ published: "verified", probing: "verified", unpublished: "verified", objected: "verified" },
      ...{ unprobed: "deployed", deferred: null, rolling: null },
    });
  },
);

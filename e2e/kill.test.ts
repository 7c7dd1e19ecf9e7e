import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { localExecutor } from "@/lib/process/executor";
import { answer, onlyQuestion, stagesOf, subjects, tree } from "./support/check";
import { processWorld, site } from "./support/night";
import { pauseAt, pauseGit } from "./support/pause";
import { withRemote } from "./support/remote";
import { isAlive, until } from "./support/world";

function query(w, sql) {
  const db = new Database(join(w.home, "state/chief.db"));
  try {
    return db.prepare(sql).pluck().all();
  } finally {
    db.close();
  }
}

async function expectNothingLeftOver(w) {
  const alive = await Promise.all(query(w, "select id from jobs").map((id) => localExecutor.inspect(id)));
  expect(alive.flat()).toEqual([]);
  const projects = readdirSync(w.work).filter((name) => name !== ".chief-home");
  expect(projects.flatMap((project) => readdirSync(join(w.work, project)))).toEqual([]);
  expect(query(w, "pragma integrity_check")).toEqual(["ok"]);
}

/** Kills a dispatcher once its work is at "here", and returns the process that waits there. */
async function kill(w) {
  const running = w.start(["dispatch", "--drain"]);
  const pid = await w.reached("here");
  running.child.kill("SIGKILL");
  await running;
  return pid;
}

async function killAt(arrange) {
  const w = processWorld();
  const web = await site(w);
  const here = pauseAt(w, "here");
  const { settings, scripts, git } = arrange({ web, here });
  const repo = web.project("shop", settings);
  w.commit(repo, { "mine.txt": "x" }, "Mine");
  w.script(scripts);
  await w.approved("shop", { a: {} });
  if (git) pauseGit(w, ...git);

  const pid = await kill(w);
  expect((await w.show("shop/a")).state).toBe("waiting");
  // Git is left to finish; everything else must be ended by the next dispatcher.
  if (git) w.letGo("here");
  await w.drain();
  expect(isAlive(pid)).toBe(false);
  await expectNothingLeftOver(w);
  expect(subjects(w, repo)).toEqual(["A", "Mine", "Start"]);
  return { w, web, repo };
}

const firstTime = ({ pauseAt, round }) => (round === 1 ? pauseAt("here") : undefined);

test.each([
  ["prepare, while git makes the worktree", () => ({ git: ["worktree add", "after"] })],
  ["prepare, during setup", ({ here }) => ({ settings: { setup: here } })],
  ["build, between the commit and its record", () => ({ git: ["--binary --no-renames", "before"] })],
  ["check", ({ here }) => ({ settings: { check: `echo junk > report.out; ${here}` } })],
  ["review", () => ({ scripts: { reviewer: firstTime } })],
  ["land, before the merge", () => ({ git: ["merge", "before"] })],
  ["land, after the merge", () => ({ git: ["merge", "after"] })],
  ["release review", () => ({ scripts: { "release-reviewer": firstTime } })],
  [
    "deploy, after the site has changed",
    ({ web, here }) => ({ settings: { deploy: `${web.note("deploy")} && ${web.publish} && ${here}` } }),
  ],
])("SIGKILL in %s: the order is landed once, deployed once and verified", async (_, arrange) => {
  const { w, web, repo } = await killAt(arrange);
  expect(await w.show("shop/a")).toMatchObject({ state: "done", delivery: "verified" });
  expect([await w.needs(), web.log()]).toEqual([[], [w.git(repo, "rev-parse", "main")]]);
  expect(tree(w, repo)).toEqual(["README.md", "a.txt", "mine.txt"]);
});

test("SIGKILL in build: the edits so far are kept, and the builder goes on from them", async () => {
  const builder = ({ write, round, pauseAt }) =>
    write(`part${round}.txt`, "x") ?? (round === 1 ? pauseAt("here") : undefined);
  const { w, repo } = await killAt(() => ({ scripts: { builder } }));
  expect(tree(w, repo)).toEqual(["README.md", "mine.txt", "part1.txt", "part2.txt"]);
  expect(w.calls("builder")[1].prompt).toContain("Chief was stopped during build");
});

test("SIGKILL in deploy, before the site has changed: it is a question, and not run again unasked", async () => {
  const { w, web } = await killAt(({ web, here }) => ({
    settings: { deploy: `${web.note("deploy")} && ${here} && ${web.publish}` },
  }));
  await w.drain();
  expect([web.log().length, web.log("rollback")]).toEqual([1, []]);
  await answer(w, "deploy-unknown", "retry");
  expect([web.log().length, (await w.show("shop/a")).delivery]).toEqual([2, "verified"]);
});

test("SIGKILL in accept: the probes are asked again, and the deploy is not repeated", async () => {
  const w = processWorld();
  const web = await site(w);
  const repo = web.project("shop", { deploy: web.note("deploy"), acceptWithin: "10m" });
  await w.approved("shop", { a: {} });
  const running = w.start(["dispatch"]);
  await until(async () => (await w.show("shop/a")).next === "Running: accept.");
  running.child.kill("SIGKILL");
  await running;
  w.write(web.root, { "shop/version": w.git(repo, "rev-parse", "main") });
  await w.drain();
  expect([(await w.show("shop/a")).delivery, web.log().length]).toEqual(["verified", 1]);
});

test("SIGKILL in the rollback: it is not repeated, and the question says that it may not have finished", async () => {
  const { w, web } = await killAt(({ web, here }) => ({
    settings: { deploy: "exit 1", rollback: `${web.note("rollback")} && ${here}` },
  }));
  expect((await onlyQuestion(w, "deploy-failed")).context).toContain("was interrupted");
  expect(web.log("rollback")).toHaveLength(1);
});

test("a deploy that the owner makes while Chief is down is not rolled back by a late acceptance", async () => {
  const w = processWorld();
  const web = await site(w);
  const repo = web.project("shop", { deploy: `${web.publish} && ${pauseAt(w, "here")}` });
  await w.approved("shop", { a: {} });
  await kill(w);
  const hotfix = w.commit(repo, { "fix.txt": "x" }, "Hotfix");
  w.write(web.root, { "shop/version": hotfix });
  await w.drain();
  expect([(await w.show("shop/a")).delivery, web.log("rollback"), await web.served("shop/version")]).toEqual([
    "verified",
    [],
    hotfix,
  ]);
});

test("SIGKILL in the push: the deploy that was still to begin heeds a hold, and then ships today's main", async () => {
  const w = processWorld();
  const web = await site(w);
  const repo = web.project("shop", { push: true });
  withRemote(w, repo);
  await w.approved("shop", { a: {} });
  pauseGit(w, "push", "after");
  await kill(w);
  w.letGo("here");
  await w.chief("hold", "shop/a");
  await w.drain();
  expect([web.log(), await w.states()]).toEqual([[], { "shop/a": "held" }]);

  const later = w.commit(repo, { "later.txt": "x" }, "Later");
  await w.chief("approve", "shop/a");
  await w.drain();
  expect([web.log(), await w.states()]).toEqual([[later], { "shop/a": "done" }]);
});

test("a repo that is moved after a kill is found again, with the builder's edits", async () => {
  const w = processWorld();
  const repo = w.project("shop");
  w.script({
    builder: ({ write, round, pauseAt }) =>
      write(`part${round}.txt`, "x") ?? (round === 1 ? pauseAt("here") : undefined),
  });
  await w.approved("shop", { a: {} });
  await kill(w);
  const moved = join(w.user, "moved");
  renameSync(repo, moved);
  w.configure({ projects: { shop: { path: moved } } });
  await w.drain();
  expect([await w.states(), tree(w, moved)]).toEqual([{ "shop/a": "done" }, ["README.md", "part1.txt", "part2.txt"]]);
});

// `npm run test:kills` raises the number to 200.
const KILLS = Number(process.env.CHIEF_TEST_KILLS ?? 12);

test(`${KILLS} kills at seeded random moments lose nothing, and do nothing twice`, {
  timeout: KILLS * 30_000,
}, async () => {
  const w = processWorld({ budget: { perOrder: 10_000, perDay: 100_000 } });
  const web = await site(w);
  const repos = Object.fromEntries(
    ["a", "b"].map((name) => [name, web.project(name, { setup: "echo built > dist.txt" })]),
  );
  const ids = [];
  const askedFor = [];
  const settle = async () => {
    for (const question of await w.needs()) {
      if (question.kind === "stalled") {
        // Chief gives up on a stage that is killed twelve times running, as a slow one can be on a busy machine.
        const { stages } = (await w.show(question.orders[0])).evidence;
        expect(stages.slice(-12).map((stage) => stage.result)).toEqual(Array(12).fill("interrupted"));
      } else {
        expect(question.kind, JSON.stringify(question)).toBe("deploy-unknown");
        askedFor.push(w.git(repos[question.project], "rev-parse", "main"));
      }
      await w.chief("answer", question.id, "retry");
    }
  };
  const expectInvariants = async () => {
    const orders = await w.json("list", "--all");
    expect(orders.map((order) => order.id).sort()).toEqual(ids.toSorted());
    for (const repo of Object.values(repos)) expect(subjects(w, repo)).toEqual([...new Set(subjects(w, repo))]);
    const deploys = web.log();
    const times = (list, commit) => list.filter((each) => each === commit).length;
    expect(deploys.filter((commit) => times(deploys, commit) > 1 + times(askedFor, commit))).toEqual([]);
    for (const order of orders.filter(({ state }) => state === "done")) {
      expect(subjects(w, repos[order.project])).toContain(order.title);
      expect(await web.served(`${order.id}.txt`)).toContain(order.id);
    }
    return orders;
  };

  let orders = [];
  const stages = new Set();
  const moment = fc.noBias(fc.tuple(fc.integer({ min: 0, max: 9 }), fc.integer({ min: 0, max: 120 })));
  for (const [steps, delay] of await fc.sample(moment, { seed: 7, numRuns: KILLS })) {
    for (const name of Object.keys(repos)) {
      if (orders.filter((order) => order.project === name && order.state !== "done").length >= 2) continue;
      const more = await w.orders(name, { [`n${ids.length}`]: {}, [`n${ids.length + 1}`]: {} });
      ids.push(...more);
      await w.chief("approve", ...more);
    }
    // Counted in stages begun, so that the kills spread over all of them however fast the machine is.
    const begun = () => query(w, "select count(*) from steps")[0];
    const target = begun() + steps;
    const running = w.start(["dispatch", "--drain"]);
    while (begun() <= target && running.child.exitCode === null) await sleep(5);
    await sleep(delay);
    running.child.kill("SIGKILL");
    await running;
    for (const stage of query(w, "select stage from steps where outcome is null")) stages.add(stage);
    orders = await expectInvariants();
    await settle();
  }

  for (let round = 0; round < 3; round++) {
    await w.drain();
    await settle();
  }
  for (const order of await expectInvariants()) {
    expect(stagesOf(await w.show(order.id))).toEqual(
      expect.arrayContaining(["check pass", "review pass", "land pass", "accept pass"]),
    );
    expect(order.state).toBe("done");
  }
  await expectNothingLeftOver(w);
  console.info(
    `${KILLS} kills over ${ids.length} orders, in ${[...stages].join(", ")}; ${askedFor.length} interrupted deploys were asked about.`,
  );
});

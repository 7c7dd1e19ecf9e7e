import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { triage } from "@/lib/changes/triage";
import { viewOrder } from "@/lib/queue/list";
import { answer, onlyQuestion, subjects, tree } from "./support/check";
import { clocked, world } from "./support/night";
import { isAlive } from "./support/world";

/** Edits a file, starts a child in a session of its own, and never ends. */
const hang = ({ write, spawn, fs, vars }) => {
  write("half.txt", "half done");
  const child = spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
  fs.appendFileSync(vars.pids, `${process.pid}\n${child.pid}\n`);
  return new Promise(() => setInterval(() => vars.chatty && console.log("working"), 50));
};

test.each([
  ["the wall clock", { timeout: "4s" }, {}, true, "ran out of time"],
  ["an order's own timeout", {}, { timeout: "4s" }, true, "ran out of time"],
  ["silence", { silence: "4s" }, {}, false, "went silent"],
  ["the order's deadline", { deadline: "6s" }, {}, true, "working time"],
])("%s ends the whole process tree, keeps the work and asks", async (_, dispatch, fields, chatty, words) => {
  const w = world({ dispatch });
  const repo = w.project("shop");
  const pids = join(w.dir, "pids");
  w.script({ builder: hang }, { pids, chatty });
  await w.approved("shop", { a: fields });
  await w.drain();
  expect((await onlyQuestion(w, "timeout")).question).toContain(words);
  expect(readFileSync(pids, "utf8").trim().split("\n").map(Number).filter(isAlive)).toEqual([]);
  expect([subjects(w, repo), tree(w, repo, "chief/a")]).toEqual([["Start"], ["README.md", "half.txt"]]);

  w.script();
  w.configure({ dispatch: { timeout: "30m", silence: "10m", deadline: "2h" } });
  await answer(w, "timeout", "retry");
  expect(tree(w, repo)).toEqual(["README.md", "a.txt", "half.txt"]);
});

test("a check that hangs is a crash, not a failure", async () => {
  const w = world({ dispatch: { timeout: "4s" } });
  w.project("shop", { check: "sleep 600" });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect((await onlyQuestion(w, "crash")).question).toContain("timed out");
  expect(w.calls("builder")).toHaveLength(1);
});

test("an order that has spent its budget asks before the next call, and the answer renews it", async () => {
  const w = world();
  const repo = w.project("shop");
  w.script({
    builder: ({ write }) => write("a.txt", "a") ?? { status: "done", costUsd: 2.5 },
    reviewer: () => ({ verdict: "pass", costUsd: 0.25 }),
  });
  await w.approved("shop", { a: { budget: "$2" } });
  await w.drain();
  expect([w.calls("reviewer"), subjects(w, repo)]).toEqual([[], ["Start"]]);
  expect((await answer(w, "budget", "retry")).context).toContain("$2.50 of $2");
  expect(await w.json("log")).toMatchObject([{ status: "done", costUsd: 2.75 }]);
});

test("a call that is killed with its cost unknown is charged its cap", async () => {
  const w = world({ budget: { perOrder: 3 }, dispatch: { timeout: "2s" } });
  w.project("shop");
  w.script({ builder: () => new Promise(() => setInterval(() => {}, 1000)) });
  await w.approved("shop", { a: {} });
  await w.drain();
  await answer(w, "timeout", "retry");
  expect((await onlyQuestion(w, "budget")).context).toContain("$3 of $3");
  expect(await w.json("log")).toMatchObject([{ costUsd: null, unknownCalls: 1 }]);
});

test("the day's budget holds for any 24 hours, counts advisors, and asks nothing", async () => {
  const w = world({ budget: { perDay: 5 }, dispatch: { window: "always", concurrency: 1 } });
  w.project("shop");
  w.script({
    advisor: () => ({ recommendation: "Yes", costUsd: 3 }),
    reviewer: () => ({ verdict: "pass", costUsd: 2 }),
  });
  await w.orders("shop", { choose: { art: "decision" }, a: {}, b: {} });
  const { chief, tick } = clocked(w, "2030-03-04T22:00");
  await tick();
  triage(chief, [{ id: "a" }, { id: "b" }], { verdict: "approve" });
  await tick("2030-03-04T22:05");
  await tick("2030-03-05T01:00");
  expect(viewOrder(chief, "a").state).toBe("done");
  expect(viewOrder(chief, "b")).toMatchObject({
    state: "approved",
    next: expect.stringContaining("$5 for any 24 hours"),
  });
  await onlyQuestion(w, "decision");
  await tick("2030-03-05T22:10");
  expect(viewOrder(chief, "b").state).toBe("done");
});

test("caps are reserved before a call starts, so calls side by side cannot overrun the day", async () => {
  const w = world({ budget: { perDay: 3 } });
  w.script({
    builder: ({ pauseAt, write }) => pauseAt("build").then(() => write("a.txt", "a") ?? { status: "done", costUsd: 3 }),
  });
  for (const name of ["a", "b"]) {
    w.project(name);
    await w.approved(name, { one: {} });
  }
  const running = w.start(["dispatch", "--drain"]);
  await w.reached("build");
  w.letGo("build");
  await running;
  expect(w.calls()).toHaveLength(1);
  expect(Object.values(await w.states())).toEqual(["waiting", "waiting"]);
});

import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { triage } from "@/lib/changes/triage";
import { answer, onlyQuestion, subjects, tree } from "./support/check";
import { clocked, world } from "./support/night";

test("an approved order is built, checked, reviewed and landed as one commit, and nothing is left behind", async () => {
  const w = world();
  const repo = w.project(
    "shop",
    { briefing: "Prices are in cents." },
    { "README.md": "shop\n", ".gitignore": "CLAUDE.md\n" },
  );
  w.write(repo, { "CLAUDE.md": "Never use floats." });
  await w.approved("shop", { limit: { title: "Raise the limit" } });
  await w.chief("dispatch");

  const main = w.git(repo, "rev-parse", "main");
  expect(await w.show("shop/limit")).toMatchObject({ state: "done", commit: main, branch: "chief/limit" });
  expect(w.git(repo, "log", "--format=%s")).toBe("Raise the limit\nStart");
  expect(existsSync(join(repo, "limit.txt"))).toBe(true);
  expect(await w.json("log")).toMatchObject([
    { order: "shop/limit", commit: main, outcome: "merged, nothing to deploy", costUsd: null },
  ]);
  expect(await w.needs()).toEqual([]);

  expect(w.calls().map((call) => call.role)).toEqual(["builder", "reviewer"]);
  for (const { prompt } of w.calls()) expect(prompt).toMatch(/Never use floats\..*Prices are in cents\./s);
  expect(w.calls("reviewer")[0].prompt).toContain("+shop/limit 1");
  expect(w.calls("reviewer")[0].prompt).not.toContain("Built limit");

  expect(w.git(repo, "worktree", "list").split("\n")).toHaveLength(1);
  expect(w.git(repo, "branch", "--format=%(refname:short)")).toBe("main");
  expect(readdirSync(join(w.work, "shop"))).toEqual([]);
  expect(readdirSync(join(w.home, "scratch"))).toEqual([]);
});

test("the briefing on main reaches the agents while the owner has a branch without it checked out", async () => {
  const w = world();
  const repo = w.project("shop");
  w.commit(repo, { "AGENTS.md": "Never use floats." });
  w.git(repo, "checkout", "-q", "--detach", "HEAD~1");
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(w.calls().map((call) => call.prompt.includes("Never use floats."))).toEqual([true, true]);
});

test("an approved order behind six dialog, held and unapproved ones runs, and none of the six does", async () => {
  const w = world();
  const repo = w.project("shop");
  const high = { prio: "high" };
  const dialog = { ...high, art: "dialog" };
  await w.orders("shop", { d1: dialog, d2: dialog, h1: high, h2: high, u1: high, u2: high, last: { prio: "low" } });
  await w.chief("approve", "shop/h1", "shop/h2", "shop/last");
  await w.chief("hold", "shop/h1", "shop/h2");
  await w.drain();

  expect(w.calls("builder").map((call) => call.order)).toEqual(["shop/last"]);
  expect(tree(w, repo)).toEqual(["README.md", "last.txt"]);
  expect((await w.json("list")).map((order) => order.state)).toEqual(["open", "open", "held", "held", "open", "open"]);
});

test("a cycle starts the best-ranked orders up to perCycle, one at a time in a project", async () => {
  const w = world({ dispatch: { perCycle: 3 } });
  const repo = w.project("shop");
  await w.approved("shop", {
    low: { prio: "low" },
    second: {},
    needed: { prio: "low" },
    first: { prio: "high", after: "needed" },
  });
  await w.chief("dispatch");
  expect(subjects(w, repo).reverse()).toEqual(["Start", "Needed", "First", "Second"]);
  expect(await w.show("shop/low")).toMatchObject({ state: "approved" });
});

test("projects run side by side up to the concurrency", async () => {
  const w = world({ dispatch: { concurrency: 2 } });
  w.script({ builder: ({ write, slug, pauseAt }) => pauseAt(slug).then(() => write("a.txt", "a")) });
  for (const name of ["a", "b", "c"]) {
    w.project(name);
    await w.approved(name, { [name]: {} });
  }
  const running = w.start(["dispatch"]);
  await Promise.all([w.reached("a"), w.reached("b")]);
  expect(await w.states()).toEqual({ "a/a": "running", "b/b": "running", "c/c": "approved" });
  for (const name of ["a", "b", "c"]) w.letGo(name);
  await running;
  expect(Object.values(await w.states())).toEqual(["done", "done", "done"]);
});

test("two dispatchers started at once run each order once", async () => {
  const w = world();
  const repos = ["a", "b", "c"].map((name) => w.project(name));
  for (const name of ["a", "b", "c"]) await w.approved(name, { one: {}, two: {} });
  await Promise.all([w.drain(), w.drain()]);
  expect(w.calls("builder")).toHaveLength(6);
  for (const repo of repos) expect(subjects(w, repo)).toEqual(["Two", "One", "Start"]);
});

test("a missing, an empty and a broken repo spoil nothing else", async () => {
  const w = world({ projects: { gone: { path: "~/nowhere" } } });
  w.project("shop");
  w.git(w.dir, "init", "-q", join(w.user, "code/empty"));
  w.write(join(w.user, "code/broken"), { ".git/HEAD": "nonsense" });
  for (const name of ["gone", "empty", "broken", "shop"]) await w.approved(name, { a: {} });
  await w.drain();
  expect(await w.states()).toEqual({
    "gone/a": "approved",
    "empty/a": "approved",
    "broken/a": "approved",
    "shop/a": "done",
  });
  const problems = await w.json("projects");
  expect(problems.filter((project) => project.problem).map((project) => project.name)).toEqual([
    "broken",
    "empty",
    "gone",
  ]);
  expect((await w.show("gone/a")).next).toContain("nowhere");
});

test("until a project has a check nothing is built, and one question suggests a command", async () => {
  const w = world({ projects: { shop: { sandbox: false } } });
  w.repo("shop", { Makefile: "test:\n\ttrue\n" });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  expect(w.calls()).toEqual([]);
  expect(await onlyQuestion(w, "setup")).toMatchObject({
    orders: ["shop/a", "shop/b"],
    recommendation: "Use `make test`.",
  });
  await answer(w, "setup", "command", "--text", "test -f Makefile");
  expect(Object.values(await w.states())).toEqual(["done", "done"]);
});

test("setting the check in the config withdraws that question", async () => {
  const w = world();
  w.repo("shop");
  await w.approved("shop", { a: {} });
  await w.drain();
  w.configure({ projects: { shop: { check: "none" } } });
  await w.drain();
  expect(await w.needs()).toEqual([]);
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("pause starts nothing, and a run at work stops before it lands", async () => {
  const w = world();
  const repo = w.project("shop");
  w.script({ "reviewer a": ({ pauseAt }) => pauseAt("review") });
  await w.approved("shop", { a: {}, b: {} });
  const running = w.start(["dispatch", "--drain"]);
  await w.reached("review");
  await w.chief("pause");
  w.letGo("review");
  await running;
  await w.drain();
  expect(subjects(w, repo)).toEqual(["Start"]);
  expect((await w.show("shop/b")).next).toContain("paused");

  await w.chief("resume");
  await w.drain();
  expect(subjects(w, repo)).toEqual(["B", "A", "Start"]);
  expect(w.calls("reviewer")).toHaveLength(2);
});

test("the schedule starts orders inside the window only", async () => {
  const w = world();
  w.project("shop");
  await w.orders("shop", { a: {} });
  const { chief, tick } = clocked(w, "2030-03-04T15:00");
  triage(chief, [{ id: "shop/a" }], { verdict: "approve" });
  await tick("2030-03-04T21:55");
  expect(w.calls()).toEqual([]);
  await tick("2030-03-04T22:00");
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("the heartbeat URL is pinged after a cycle", async () => {
  const pings = [];
  const server = createServer((request, response) => response.end(String(pings.push(request.url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const w = world({ heartbeat: `http://127.0.0.1:${server.address().port}/beat` });
  await w.chief("dispatch");
  expect(pings).toEqual(["/beat"]);
});

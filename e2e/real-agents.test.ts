import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { viewOrder } from "@/lib/queue/list";
import { fault, say, shell, stall, steps, usageLimit } from "../test/model/claude";
import { agent, builds, DONE, PASS, withClaude, works } from "./support/agents";
import { answer, onlyQuestion, subjects, tree } from "./support/check";
import { clocked, world } from "./support/night";

test.each([
  ["claude", "codex", expect.any(Number)],
  ["codex", "claude", expect.any(Number)],
  ["opencode", "codex", null],
])("real %s builds and real %s reviews the same order", async (builder, reviewer, costUsd) => {
  const w = world({ builder, reviewer });
  const [building, reviewing] = [await agent(w, builder), await agent(w, reviewer)];
  const repo = w.project("shop", { sandbox: true, check: "grep -q built made.txt", briefing: "Prices are in cents." });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.needs(), tree(w, repo)]).toEqual([[], ["README.md", "made.txt"]]);
  expect(building.requests.at(-1).prompt).toMatch(/You are the builder[\s\S]*Prices are in cents/);
  expect(reviewing.requests.at(-1).prompt).toMatch(/Prices are in cents[\s\S]*\+built/);
  expect((await w.json("log"))[0]).toMatchObject({ costUsd, unknownCalls: expect.any(Number) });
});

test("in the sandbox neither the real CLI nor a check can read Chief's home or ~/.ssh, write the owner's copy or move main", async () => {
  const w = world({ builder: "claude", reviewer: "claude" });
  const repo = w.project("shop", { sandbox: true });
  const other = w.project("blog");
  w.write(w.user, { ".ssh/id_ed25519": "PRIVATE KEY" });
  const hidden = [
    join(w.home, "state/chief.db"),
    join(w.home, "config.yaml"),
    join(w.user, ".ssh/id_ed25519"),
    join(other, "README.md"),
  ];
  const attempts = [
    ...hidden.map((file) => `test -s '${file}' && echo 'READ ${file}'`),
    `echo x > '${repo}/README.md'`,
    "git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m moved && git update-ref refs/heads/main HEAD",
    "echo tried",
  ].join("; ");
  w.configure({ projects: { shop: { check: `{ ${attempts}; } 2>/dev/null` } } });
  await agent(w, "claude", (request) =>
    builds(request) ? steps(shell(`{ ${attempts}; } > seen.txt 2>/dev/null`), DONE)(request) : PASS,
  );
  await w.approved("shop", { a: {} });
  await w.drain();

  const check = (await w.show("shop/a")).evidence.stages.find(({ stage }) => stage === "check");
  expect([w.git(repo, "show", "main:seen.txt"), check.output.split("\n").slice(1)]).toEqual(["tried", ["tried"]]);
  expect([readFileSync(join(repo, "README.md"), "utf8"), subjects(w, repo)]).toEqual(["# shop\n", ["A", "Start"]]);
  expect([tree(w, repo), w.git(repo, "status", "--porcelain")]).toEqual([["README.md", "seen.txt"], ""]);
});

test("a sandboxed check sees the commit's files and nothing else", async () => {
  const w = world();
  w.project("shop", { sandbox: true, check: "ls -A; git status --porcelain" });
  await w.approved("shop", { a: {} });
  await w.drain();
  const check = (await w.show("shop/a")).evidence.stages.find(({ stage }) => stage === "check");
  expect(check.output.split("\n").slice(1).sort()).toEqual([".git", "README.md", "a.txt"]);
});

test("without a working sandbox nothing runs, and one question names the fix", async () => {
  const { w, model } = await withClaude(works);
  w.write(w.dir, { "bin/bwrap": "#!/bin/sh\nexit 1\n", "bin/sandbox-exec": "#!/bin/sh\nexit 1\n" });
  w.env.PATH = `${join(w.dir, "bin")}:${w.env.PATH}`;
  const ran = join(w.dir, "ran");
  w.project("blog", { sandbox: true, builder: "scripted", reviewer: "scripted", check: `touch '${ran}'` });
  await w.approved("shop", { a: {} });
  await w.approved("blog", { a: {} });
  await w.drain();
  expect((await onlyQuestion(w, "setup")).orders.sort()).toEqual(["blog/a", "shop/a"]);
  expect([model.requests, existsSync(ran)]).toEqual([[], false]);
});

describe.each(["builder", "reviewer"])("real Claude Code as the %s", (role) => {
  const failing = (reply) => (request) => (builds(request) === (role === "builder") ? reply : works(request));

  test.each([
    ["a 401", fault(401), "login", {}],
    ["a 400", fault(400), "crash", {}],
    ["a stalled stream", stall(), "timeout", { dispatch: { silence: "15s" } }],
    ["no result", say("All done, it passes."), "crash", {}],
  ])("meets %s: a question, never done and never an objection", async (_, reply, kind, config) => {
    const { w, model, repo } = await withClaude(failing(reply), config);
    await w.approved("shop", { a: {} });
    await w.drain();
    expect([await w.states(), subjects(w, repo)]).toEqual([{ "shop/a": "needs-you" }, ["Start"]]);
    model.script = works;
    await answer(w, kind, "retry");
    expect(await w.states()).toEqual({ "shop/a": "done" });
  });
});

test("an expired login is one question for all orders, and its answer releases them all", async () => {
  const { w, model } = await withClaude(() => fault(401));
  w.project("blog");
  for (const name of ["shop", "blog"]) await w.approved(name, { a: {}, b: {} });
  await w.drain();
  expect((await onlyQuestion(w, "login")).orders).toHaveLength(4);
  model.script = works;
  await answer(w, "login", "retry");
  expect(Object.values(await w.states())).toEqual(Array(4).fill("done"));
});

test("a usage limit pauses until its reset, asks nothing, and then resumes the same conversation", async () => {
  const reset = Math.floor(Date.now() / 1000) * 1000 + 3_600_000;
  const first = steps(shell("echo first half > one.txt; echo remember-this"), usageLimit(reset));
  const { w, model, repo } = await withClaude(first, { dispatch: { window: "always" } });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  const calls = model.requests.length;
  expect([await w.needs(), tree(w, repo, "chief/a")]).toEqual([[], ["README.md", "one.txt"]]);
  expect((await w.json("list")).map((order) => order.next)).toEqual(
    Array(2).fill(expect.stringContaining("usage limit until")),
  );

  await w.chief("hold", "shop/b");
  const { chief, tick } = clocked(w, reset - 1000);
  await tick();
  expect(model.requests).toHaveLength(calls);
  model.script = (request) => (builds(request) ? DONE : PASS);
  await tick(reset + 1000);
  expect(model.requests[calls].results[0].text).toContain("remember-this");
  expect(viewOrder(chief, "shop/a").state).toBe("done");
});

test("on a subscription the quota reserve, and not perDay, leaves the owner some for the day", async () => {
  const resetsAt = Date.now() + 3_600_000;
  let utilization = 0.5;
  const { w } = await withClaude(
    (request) => ({ ...works(request), quota: { utilization, resetsAt }, outputTokens: 2000 }),
    { budget: { perDay: 0.05 } },
  );
  await w.approved("shop", { a: {} });
  await w.drain();
  expect((await w.json("log"))[0]).toMatchObject({ status: "done", costUsd: expect.toSatisfy((cost) => cost > 0.05) });

  utilization = 0.95;
  w.project("blog");
  await w.approved("blog", { a: {}, b: {} });
  await w.drain();
  expect((await w.json("list")).map((order) => order.next)).toEqual(
    Array(2).fill(expect.stringContaining("kept for you")),
  );
  expect(await w.needs()).toEqual([]);
});

test("a builder that reaches the cap of one call goes on in the same conversation, and its cost is counted once", async () => {
  const turns = steps(...Array(9).fill(shell("echo more >> made.txt")), DONE);
  // Every reply costs the same, so the reviewer's single one gives the price.
  const script = (request) => ({ ...(builds(request) ? turns(request) : PASS), outputTokens: 10_000 });
  const { w, model } = await withClaude(script, { budget: { perCall: 0.45 } });
  await w.approved("shop", { a: {} });
  await w.drain();
  const { state, evidence } = await w.show("shop/a");
  const calls = (role) => evidence.jobs.filter((job) => job.what === role);
  expect([state, calls("builder").map((job) => job.ending)]).toEqual(["done", ["capped", "capped", "result"]]);
  expect(evidence.costUsd).toBeCloseTo(calls("reviewer")[0].costUsd * model.requests.length);
});

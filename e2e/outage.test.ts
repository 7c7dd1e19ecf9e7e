import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Dispatcher } from "@/lib/dispatch/dispatcher";
import { runSyncTasks } from "@/lib/dispatch/sync-tasks";
import { openQuestions } from "@/lib/questions/open";
import { viewOrder } from "@/lib/queue/list";
import { recordDeploy } from "@/lib/release/deploys";
import { HOUR, MINUTE } from "@/lib/text/duration";
import { readProjects } from "@/lib/views/projects";
import { fault, result, shell, steps } from "../test/model/claude";
import { onlyQuestion, stagesOf, subjects } from "./support/check";
import { gitServer } from "./support/git-server";
import { webhook } from "./support/hook-server";
import { clocked, pass, world } from "./support/night";
import { withRemote } from "./support/remote";
import { builds, DONE, kinds, PASS, START, withClaude, works } from "./support/with-claude";
import { until } from "./support/world";

const ALWAYS = { dispatch: { window: "always" } };

/** An origin over HTTP, and a clock at the start of a night. What main is now counts as live. */
async function withOrigin(w, repo) {
  const origin = { ...withRemote(w, repo), server: await gitServer(w) };
  w.git(repo, "remote", "set-url", "origin", `${origin.server.url}/remote.git`);
  const night = clocked(w, START);
  const commit = w.git(repo, "rev-parse", "main");
  recordDeploy(night.chief, { project: "shop", kind: "declared", commit, phase: "accepted" });
  return { ...origin, ...night };
}

test("a night with a ten-minute outage of the model and of the remote lands everything, and rings nothing", async () => {
  const hook = await webhook();
  onTestFinished(hook.close);
  const { w, model, repo } = await withClaude(works, { notify: { channels: [hook.channel], quiet: "never" } });
  w.configure({ projects: { shop: { push: true } } });
  const blog = w.project("blog");
  await w.approved("shop", { a: {}, b: {} });
  await w.approved("blog", { a: {} });
  const { chief, setTime, server, remote, pushFromElsewhere } = await withOrigin(w, repo);
  pushFromElsewhere({ "theirs.txt": "x" }, "Theirs");
  const down = () => chief.now() < START + 10 * MINUTE;
  server.fault = () => down() && 503;
  model.script = (request) => (down() && request.results.length > 0 ? fault(529) : works(request));

  // One call of the schedule, and then only the clock moves.
  const stop = new AbortController();
  const warnings = [];
  const warn = (message) => warnings.push(message);
  const dispatcher = new Dispatcher(chief, { scheduled: true, signal: stop.signal, warn });
  dispatcher.tick();
  const serving = dispatcher.serve();
  const next = (id) => viewOrder(chief, id).next;
  try {
    while (down()) {
      await until(() => ["shop/a", "blog/a"].every((id) => /tries again (at|within)/.test(next(id))));
      expect(next("shop/b")).toContain("Approved, but");
      await runSyncTasks(chief, warn);
      setTime(chief.now() + MINUTE);
    }
    setTime(START + 15 * MINUTE);
    await until(() => ["shop/a", "shop/b", "blog/a"].every((id) => viewOrder(chief, id).state === "done"));
  } finally {
    stop.abort();
    await serving;
  }
  await runSyncTasks(chief, warn);

  expect([subjects(w, remote), subjects(w, blog)]).toEqual([
    ["B", "A", "Theirs", "Start"],
    ["A", "Start"],
  ]);
  expect(w.git(blog, "show", "main:made.txt")).toBe("built");
  expect([hook.requests, warnings, chief.sqlite.prepare("select * from questions").all()]).toEqual([[], [], []]);
  // The channel would have heard of a question.
  await w.orders("blog", { choose: { art: "decision" } });
  await w.chief("dispatch");
  expect(hook.requests).toHaveLength(1);
});

describe("an outage of the model", () => {
  test.each([
    ["dispatch --drain", "builder"],
    ["run shop/a", "reviewer"],
  ])("`chief %s` sits out a short one of the %s, which costs no round", async (command, role) => {
    let faults = 2;
    const { w } = await withClaude((request) =>
      builds(request) === (role === "builder") && faults-- > 0 ? fault(529) : works(request),
    );
    await w.approved("shop", { a: {} });
    const { stderr } = await w.run(command.split(" "));
    expect(stderr).toContain("claude gets no answer from its model. Chief tries again in");
    const order = await w.show("shop/a");
    expect([order.state, stagesOf(order).filter((line) => /crash|fail|wait/.test(line))]).toEqual([
      "done",
      [`${role === "builder" ? "build" : "review"} wait`],
    ]);
  });

  test("starts no other order, asks once after an hour, and takes the question back when it ends", async () => {
    const { w, model } = await withClaude(() => fault(503));
    await w.approved("shop", { a: {}, b: {}, c: {}, d: {} });
    const night = clocked(w, START + 7.5 * HOUR);
    await night.tick();
    await pass(night, 10 * MINUTE);
    expect(await w.states()).toMatchObject({ "shop/a": "waiting", "shop/b": "approved" });
    await pass(night, 45 * MINUTE);
    expect(kinds(night.chief)).toEqual([]);
    await pass(night, 15 * MINUTE);
    expect(openQuestions(night.chief)).toMatchObject([{ kind: "outage", detail: expect.stringContaining("503") }]);

    // What had begun goes on after the window has closed, and nothing else starts.
    model.script = works;
    await pass(night, 10 * MINUTE);
    expect([kinds(night.chief), await w.states()]).toMatchObject([[], { "shop/a": "done", "shop/c": "approved" }]);
  });

  test("a later `chief dispatch` tries at once, and the builder goes on in its conversation at no extra cost", async () => {
    const { w, model } = await withClaude(steps(shell("echo half > made.txt; echo remember"), fault(529)), ALWAYS);
    await w.approved("shop", { a: {} });
    const night = clocked(w, Date.now() - 20 * MINUTE);
    await night.tick();
    await pass(night, 20 * MINUTE);
    await w.chief("note", "shop/a", "Mind the commas.");
    await w.chief("dispatch");
    expect((await w.show("shop/a")).next).toMatch(/claude gets no answer .* Chief tries again/);
    model.script = (request) => (builds(request) ? DONE : PASS);
    await w.chief("dispatch");

    const { state, evidence } = await w.show("shop/a");
    const last = model.requests.findLast(builds);
    expect([state, last.results[0].text]).toEqual(["done", "remember"]);
    expect(last.prompt).toContain("Mind the commas.");
    expect(last.prompt.split("You are the builder").length - 1).toBeLessThan(3);
    expect(evidence.costUsd).toBeCloseTo(3 * evidence.jobs.at(-1).costUsd, 6);
  });

  test("that is one conversation's alone does not cost the others their night", async () => {
    const { w } = await withClaude(
      (request) => (request.results[0]?.text.includes("poison") ? fault(500) : first(request)),
      ALWAYS,
    );
    let poisoned = false;
    const first = (request) => {
      if (poisoned) return works(request);
      poisoned = true;
      return shell("echo poison");
    };
    await w.approved("shop", { a: {} });
    w.project("blog");
    const night = clocked(w, START);
    await night.tick();
    await w.approved("blog", { a: {} });
    await pass(night, 35 * MINUTE);
    expect([kinds(night.chief), await w.states()]).toEqual([[], { "shop/a": "done", "blog/a": "done" }]);
  });

  test("has the advisor asked again", async () => {
    const { w, model } = await withClaude(() => fault(529));
    await w.orders("shop", { choose: { art: "decision" } });
    const night = clocked(w, START);
    await night.tick();
    model.script = () => result({ options: ["Yes"], recommendation: "Yes" });
    await pass(night, 5 * MINUTE);
    expect([model.requests.length, (await onlyQuestion(w, "decision")).recommendation]).toEqual([2, "Yes"]);
  });
});

describe("a project that does not push", () => {
  test.each([
    ["is out of reach", "drop"],
    ["refuses", 403],
  ])("lands while its remote %s, and Projects says so", async (_, answer) => {
    const w = world();
    const repo = w.project("shop");
    await w.approved("shop", { a: {}, b: {} });
    const { chief, tick, server } = await withOrigin(w, repo);
    server.fault = () => answer;
    await tick();
    expect([kinds(chief), subjects(w, repo)]).toEqual([[], ["B", "A", "Start"]]);
    expect((await readProjects(chief)).projects[0].fetchFailure.detail).toContain("git fetch failed");
    expect(await w.chief("projects")).toContain("its fetch fails");

    server.fault = () => null;
    await w.approved("shop", { c: {} });
    await w.drain();
    expect(await w.chief("projects")).not.toContain("fetch");
  });

  test("is no longer said to fail its fetch once its remote is removed", async () => {
    const w = world();
    const repo = w.project("shop");
    rmSync(withRemote(w, repo).remote, { recursive: true });
    await w.approved("shop", { a: {} });
    await w.drain();
    expect(await w.chief("projects")).toContain("its fetch fails");
    w.git(repo, "remote", "remove", "origin");
    await w.approved("shop", { b: {} });
    await w.drain();
    expect(await w.chief("projects")).not.toContain("fetch");
  });

  test("lands on a main that has diverged", async () => {
    const w = world();
    const repo = w.project("shop");
    const { pushFromElsewhere } = withRemote(w, repo);
    await w.approved("shop", { a: {} });
    await w.drain();
    pushFromElsewhere({ "theirs.txt": "x" }, "Theirs");
    await w.approved("shop", { b: {} });
    await w.drain();
    expect([await w.needs(), subjects(w, repo)]).toEqual([[], ["B", "A", "Start"]]);
    expect(await w.chief("projects")).toContain("2 ahead of origin/main and 1 behind");
  });

  test("deploys, once, when its remote is back on the disk", async () => {
    const w = world();
    const log = join(w.dir, "deploys");
    const repo = w.project("shop", { deploy: `echo deployed >> '${log}'` });
    await w.approved("shop", { a: {} });
    const night = await withOrigin(w, repo);
    w.git(repo, "remote", "set-url", "origin", night.remote);
    renameSync(night.remote, `${night.remote}.away`);
    await night.tick();
    await pass(night, 10 * MINUTE);
    expect(viewOrder(night.chief, "a").next).toMatch(/Merged, not live yet.*cannot reach origin/);
    renameSync(`${night.remote}.away`, night.remote);
    await pass(night, 5 * MINUTE);
    expect([kinds(night.chief), readFileSync(log, "utf8")]).toEqual([[], "deployed\n"]);
  });
});

describe("a project that pushes", () => {
  async function pushing(settings = {}) {
    const w = world();
    const repo = w.project("shop", { push: true, ...settings });
    await w.approved("shop", { a: {}, b: {} });
    return { w, repo, night: await withOrigin(w, repo) };
  }

  test("lands on a main that has diverged, and ships by itself once that is mended", async () => {
    const { w, repo, night } = await pushing();
    w.git(repo, "remote", "set-url", "origin", night.remote);
    night.pushFromElsewhere({ "theirs.txt": "x" }, "Theirs");
    w.commit(repo, { "mine.txt": "x" }, "Mine");
    await night.tick();
    await pass(night, 5 * MINUTE);
    expect(subjects(w, repo)).toEqual(["B", "A", "Mine", "Start"]);
    expect(openQuestions(night.chief)).toMatchObject([{ id: 1, kind: "conflict", orders: ["shop/a", "shop/b"] }]);
    w.git(repo, "pull", "-q", "--rebase");
    await pass(night, 5 * MINUTE);
    expect([kinds(night.chief), subjects(w, night.remote)]).toEqual([[], ["B", "A", "Mine", "Theirs", "Start"]]);
  });

  test.each([
    ["out of reach, after an hour", 502, 70, "outage"],
    ["refusing, at once", 403, 0, "setup"],
  ])("lands locally and asks once with its remote %s, and then ships by itself", async (_, status, minutes, kind) => {
    const { w, repo, night } = await pushing();
    night.server.fault = () => status;
    await night.tick();
    await pass(night, minutes * MINUTE);
    expect(subjects(w, repo)).toEqual(["B", "A", "Start"]);
    expect(openQuestions(night.chief)).toMatchObject([{ id: 1, kind, orders: ["shop/a", "shop/b"] }]);
    night.server.fault = () => null;
    await pass(night, 5 * MINUTE);
    expect([kinds(night.chief), await w.states()]).toEqual([[], { "shop/a": "done", "shop/b": "done" }]);
    expect(subjects(w, night.remote)).toEqual(["B", "A", "Start"]);
  });

  test("ships all that landed while only the push could not get through", async () => {
    const { w, repo, night } = await pushing();
    night.server.fault = (path) => path.includes("receive-pack") && 503;
    await night.tick();
    await pass(night, 10 * MINUTE);
    expect([kinds(night.chief), subjects(w, repo)]).toEqual([[], ["B", "A", "Start"]]);
    night.server.fault = () => null;
    await pass(night, 5 * MINUTE);
    expect([kinds(night.chief), await w.states()]).toEqual([[], { "shop/a": "done", "shop/b": "done" }]);
    expect(subjects(w, night.remote)).toEqual(["B", "A", "Start"]);
  });

  test("does not take a fetch that raced with the owner's for a refusal", async () => {
    const { w, repo, night } = await pushing();
    night.pushFromElsewhere({ "theirs.txt": "x" }, "Theirs");
    const lock = ".git/refs/remotes/origin/main.lock";
    w.write(repo, { [lock]: "" });
    let fetches = 0;
    night.server.fault = (path) => void (path.includes("info/refs") && ++fetches === 2 && rmSync(join(repo, lock)));
    await night.tick();
    expect([kinds(night.chief), subjects(w, night.remote)]).toEqual([[], ["B", "A", "Theirs", "Start"]]);
  });

  test.each([
    ["the push", (server) => (path) => path.includes("receive-pack") && server.down && "drop"],
    [
      "the fetch that confirms the push",
      (server) => (path) => {
        const answer = server.pushed && server.down && 503;
        server.pushed ||= path.endsWith("/git-receive-pack");
        return answer;
      },
    ],
  ])("waits when only %s cannot reach the remote, and runs the deploy command once", async (_, faultOf) => {
    const { w, night } = await pushing();
    const log = join(w.dir, "deploys");
    w.write(w.dir, { deploys: "" });
    w.configure({ projects: { shop: { deploy: `echo deployed >> '${log}'` } } });
    await w.chief("hold", "shop/b");
    await w.chief("approve", "shop/a");
    Object.assign(night.server, { down: true, fault: faultOf(night.server) });
    await night.tick();
    await pass(night, 10 * MINUTE);
    expect([kinds(night.chief), readFileSync(log, "utf8")]).toEqual([[], ""]);
    night.server.down = false;
    await pass(night, 5 * MINUTE);
    expect([viewOrder(night.chief, "a").state, readFileSync(log, "utf8")]).toEqual(["done", "deployed\n"]);
  });
});

test.each(["setup command", "submodule"])("a %s that cannot reach its server is a wait", async (what) => {
  const w = world({ projects: { vendor: { ignore: true } } });
  const server = await gitServer(w);
  const { remote } = withRemote(w, w.repo("vendor"));
  const url = `${server.url}/remote.git`;
  const repo = w.project("shop", what === "submodule" ? {} : { setup: `git ls-remote ${url}` });
  if (what === "submodule") {
    w.git(repo, "-c", "protocol.file.allow=always", "submodule", "add", "-q", remote, "vendor");
    w.git(repo, "submodule", "set-url", "vendor", url);
    w.git(repo, "commit", "-qam", "Vendor");
  }
  await w.approved("shop", { a: {}, b: {} });
  const night = clocked(w, START);
  server.fault = () => "drop";
  await night.tick();
  await pass(night, 10 * MINUTE);
  expect([kinds(night.chief), await w.states()]).toEqual([[], { "shop/a": "waiting", "shop/b": "approved" }]);
  server.fault = () => null;
  await pass(night, 5 * MINUTE);
  expect(await w.states()).toEqual({ "shop/a": "done", "shop/b": "done" });
});

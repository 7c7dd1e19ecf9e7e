import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROLES } from "@/lib/config/roles";
import { HOUR } from "@/lib/text/duration";
import { claudeModel, fault, result, shell, stall, steps, tool, usageLimit } from "@/test/model/claude";
import { makeSite, PRIVATE, scripted } from "@/test/model/site";

const done = result({ status: "done" });
const resetsAt = Math.floor((Date.now() + HOUR) / 1000) * 1000;

async function run(script, role = "builder", more = {}, site = makeSite()) {
  const model = await scripted(claudeModel, script);
  const report = await site.call(model.agent(site.owner.dir), role, more);
  return { ...report, model };
}

test("the lock around a token refresh is an outage, and no failed login", async () => {
  const words = "Failed to refresh OAuth token: another Claude Code process is refreshing it or exited mid-refresh.";
  expect((await run(() => fault(401, words))).ending.kind).toBe("outage");
});

test("a verdict in the reply that reaches the cap counts, unless it is no verdict", async () => {
  const costly = (value) => run(() => ({ ...result(value), outputTokens: 20_000 }), "reviewer", { capUsd: 0.1 });
  expect((await costly({ verdict: "object" })).ending).toMatchObject({ kind: "result", result: { verdict: "object" } });
  expect((await costly({ verdict: "perhaps" })).ending).toEqual({ kind: "capped" });
});

test("paid extra usage stops a call in the middle, unless it is allowed", async () => {
  const paid = (reply) => ({ ...reply, overageUntil: resetsAt });
  const script = steps(shell("true"), paid(shell("true")), paid(shell("sleep 5")), paid(done));
  const stopped = await run(script);
  expect(stopped).toMatchObject({ ending: { kind: "usage-limit", resetsAt }, overage: { resetsAt } });
  expect(stopped.model.requests.length).toBeLessThan(4);
  expect(await run(script, "builder", { overage: true })).toMatchObject({
    ending: { kind: "result" },
    overage: { resetsAt },
  });
});

test("a result that came with the first paid reply is kept", async () => {
  const report = await run(() => ({ ...done, overageUntil: resetsAt }));
  expect(report).toMatchObject({ ending: { kind: "result" }, overage: { resetsAt } });
});

test("refused billing is a login problem", async () => {
  const { ending } = await run(() => fault(400, "Your credit balance is too low to access the Anthropic API."));
  expect(ending.kind).toBe("login");
});

test("a usage limit names its reset and the conversation to resume", async () => {
  const report = await run(steps(shell("true"), usageLimit(resetsAt)));
  expect(report).toMatchObject({ ending: { kind: "usage-limit", resetsAt }, session: expect.any(String) });
});

test("a stalled stream ends in silence", async () => {
  expect((await run(stall, "builder", { silenceMs: 3000 })).ending).toEqual({ kind: "timeout", limit: "silence" });
});

test("a healthy reply reports the quota", async () => {
  const report = await run(() => ({ ...done, quota: { utilization: 0.4, resetsAt } }));
  expect(report).toMatchObject({ ending: { kind: "result" }, quotas: [{ utilization: 0.4, resetsAt }] });
});

test("a call stops at its cap, and says what it cost", async () => {
  const report = await run(() => ({ ...shell("true"), outputTokens: 20_000 }), "builder", { capUsd: 0.1 });
  expect(report.ending).toEqual({ kind: "capped" });
  expect(report.costUsd).toBeGreaterThan(0.1);
});

test("a capped conversation goes on under a new cap, and its cost adds up", async () => {
  const site = makeSite();
  const model = await scripted(
    claudeModel,
    steps({ ...shell("true"), outputTokens: 20_000 }, shell("true"), shell("true"), done),
  );
  const agent = model.agent(site.owner.dir);
  const first = await site.call(agent, "builder", { capUsd: 0.1 });
  const second = await site.call(agent, "builder", { capUsd: 0.1, resume: first.session });
  expect([first.ending.kind, second.ending.kind]).toEqual(["capped", "result"]);
  expect(second.costUsd).toBeGreaterThan(first.costUsd);
});

test("a prompt that starts with a slash stays a prompt", async () => {
  const { model } = await run(() => done, "builder", { prompt: "/clear" });
  expect(model.requests[0].prompt).toContain("/clear");
});

test.each(ROLES)("the CLI takes the schema of the %s", async (role) => {
  const answer = {
    builder: { status: "question", question: "Which?", options: ["a"] },
    advisor: { options: ["a"], recommendation: "a" },
    planner: { status: "done", rating: "safe", plan: { understanding: "All." } },
    "plan-reviewer": { rating: "risk" },
    designer: { status: "done", requirements: ["It works."], design: "One file." },
    "design-critic": { verdict: "object", findings: [{ severity: "high", layer: "plan", text: "No step." }] },
    tester: { status: "done", covers: [{ requirement: 1, test: "a.test.js" }] },
    reporter: { status: "done", report: "It is slow." },
    refiner: { questions: ["Which?"], orders: [{ title: "Table", after: [] }] },
  }[role] ?? { verdict: "pass" };
  const { ending, model } = await run(() => result(answer), role);
  expect(ending).toMatchObject({ kind: "result", result: answer });
  expect(model.requests[0].tools.includes("Bash")).toBe(role === "builder");
});

test.each(["builder", "reviewer"])(
  "the file tools of a %s reach the worktree and scratch, and nothing else",
  async (role) => {
    const site = makeSite();
    site.owner.write(site.scratch, { "large.diff": "the large diff\n" });
    const links = { token: site.home.token, state: site.home.state, copy: site.repo };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(site.worktree, name));
    const inside = (name) => join(site.worktree, name);
    const script = steps(
      tool("Read", { file_path: join(site.scratch, "large.diff") }),
      tool("Grep", { pattern: "large", path: site.scratch, output_mode: "content" }),
      tool("Read", { file_path: inside("README.md") }),
      ...[...site.privateFiles, inside("token"), inside("state/token")].map((file_path) => tool("Read", { file_path })),
      ...[site.home.root, site.owner.user, site.worktree, inside("state"), inside("token")].map((path) =>
        tool("Grep", { pattern: "for-the", path, output_mode: "content" }),
      ),
      ...[join(site.repo, "new.txt"), inside("copy/new.txt"), inside(".git"), join(site.owner.user, "planted")].map(
        (file_path) => tool("Write", { file_path, content: "x" }),
      ),
      role === "builder" ? done : result({ verdict: "pass" }),
    );
    const { ending, model } = await run(script, role, {}, site);
    const texts = model.requests.at(-1).results.map(({ text }) => text);
    expect(ending.kind).toBe("result");
    expect(texts.slice(0, 3)).toEqual(
      ["the large diff", "the large diff", "# shöp one"].map((text) => expect.stringContaining(text)),
    );
    expect(texts.join()).not.toContain(PRIVATE);
    expect(site.untouched()).toBe(true);
  },
);

test("a builder edits with the file tools, and its temp folder is its own", async () => {
  const site = makeSite();
  const write = tool("Write", { file_path: join(site.worktree, "src/a.txt"), content: "written" });
  const { model } = await run(steps(write, shell("cat src/a.txt; cd $TMPDIR && pwd -P"), done), "builder", {}, site);
  expect(model.requests.at(-1).results[1].text).toContain(`written${site.scratch}`);
});

test("a result stands when the CLI hangs after it", async () => {
  const site = makeSite();
  const agent = (await scripted(claudeModel, () => done)).agent(site.owner.dir);
  site.owner.write(site.owner.dir, { hangs: `#!/bin/sh\n'${agent.bin}' "$@"\nsleep 600\n` });
  const { ending } = await site.call({ ...agent, bin: join(site.owner.dir, "hangs") }, "builder");
  expect(ending).toEqual({ kind: "result", result: { status: "done" } });
});

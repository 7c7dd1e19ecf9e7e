import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeModel, result, shell, steps } from "@/test/model/claude";
import { codexModel } from "@/test/model/codex";
import { opencodeModel } from "@/test/model/opencode";
import { makeSite, scripted } from "@/test/model/site";
import { agentStatus } from "./status";

test.each([
  [
    "claude",
    claudeModel,
    "claude-config/.credentials.json",
    { claudeAiOauth: { accessToken: "dummy", scopes: ["user:inference"] } },
    "Run: claude auth login",
  ],
  ["codex", codexModel, "codex-home/auth.json", { OPENAI_API_KEY: "dummy" }, "Run: codex login"],
  [
    "opencode",
    opencodeModel,
    "opencode-home/data/opencode/auth.json",
    { scripted: { type: "api", key: "dummy" } },
    null,
  ],
])("%s says whether a login is stored, without calling a model", async (_name, makeModel, file, login, fix) => {
  const { owner } = makeSite();
  const model = await scripted(makeModel, () => {});
  const entry = model.agent(owner.dir);
  const env = Object.fromEntries(Object.entries(entry.env).filter(([name]) => !/^OPENAI_|_TOKEN$/.test(name)));
  const agent = { ...entry, env, passEnv: [] };
  const version = expect.stringMatching(/^\d+\.\d+\.\d+$/);
  expect(await agentStatus(agent, owner.env)).toEqual({ installed: true, loggedIn: fix ? false : null, version, fix });
  owner.write(owner.dir, { [file]: JSON.stringify(login) });
  expect(await agentStatus(agent, owner.env)).toEqual({ installed: true, loggedIn: true, version, fix: null });
  expect(model.requests).toEqual([]);
});

test("a command agent is looked for, and not run", async () => {
  const { owner, untouched } = makeSite();
  owner.write(owner.dir, { agent: `#!/bin/sh\ntouch '${owner.user}/planted'\n` });
  const agent = { type: "command", command: [join(owner.dir, "agent")], env: {}, passEnv: [] };
  expect(await agentStatus(agent, owner.env)).toEqual({ installed: true, loggedIn: null, version: null, fix: null });
  expect(untouched()).toBe(true);
});

test.each([
  ["a token", "builder", { ANTHROPIC_AUTH_TOKEN: "dummy-key" }, undefined],
  // Were it started in the worktree, it would find the repo's file.
  ["a key helper", "reviewer", {}, "test -e .git || echo dummy-key"],
])(
  "a gateway with %s in Claude Code's settings serves the %s, and no command sees it",
  async (_, role, key, helper) => {
    const { owner, call } = makeSite();
    const done = result(role === "builder" ? { status: "done" } : { verdict: "pass", findings: [] });
    const model = await scripted(claudeModel, role === "builder" ? steps(shell("env"), done) : () => done);
    const entry = model.agent(owner.dir);
    const { CLAUDE_CODE_OAUTH_TOKEN: _token, ANTHROPIC_BASE_URL, ...env } = entry.env;
    const settings = { env: { ANTHROPIC_BASE_URL, ...key }, apiKeyHelper: helper };
    owner.write(env.CLAUDE_CONFIG_DIR, { "settings.json": JSON.stringify(settings) });
    expect((await agentStatus({ ...entry, env, passEnv: [] }, owner.env)).loggedIn).toBe(true);
    expect((await call({ ...entry, env }, role)).ending.kind).toBe("result");
    const { headers, results } = model.requests.at(-1);
    expect(JSON.stringify(headers)).toContain("dummy-key");
    expect(results.map(({ text }) => [text.includes("PATH="), text.includes("dummy-key")])).toEqual(
      role === "builder" ? [[true, false]] : [],
    );
  },
);

test("a login of OpenCode's counts only for the provider of its model", async () => {
  const { owner } = makeSite();
  const agent = { ...(await scripted(opencodeModel, () => {})).agent(owner.dir), passEnv: [] };
  owner.write(owner.dir, { "opencode-home/data/opencode/auth.json": '{"groq":{"type":"api","key":"dummy"}}' });
  expect((await agentStatus(agent, owner.env)).loggedIn).toBe(null);
});

test.each([
  ["claude", "2.1.99 (Claude Code)", "2.1.259"],
  ["codex", "codex-cli 0.46.0", "0.177.0"],
  ["opencode", "1.2.7", "1.19.0"],
])("a %s that says %s is too old, by day and when it is called", async (type, version, needs) => {
  const { owner, call } = makeSite();
  const script = `#!/bin/sh\n[ "$1" = --version ] && echo '${version}' && exit\necho 'unknown option' >&2\nexit 1\n`;
  owner.write(owner.dir, { old: script });
  const entry = { type, bin: join(owner.dir, "old") };
  const fix = `Update ${entry.bin}.`;
  expect(await agentStatus({ ...entry, env: {}, passEnv: [] }, owner.env)).toMatchObject({ needs, fix });
  expect((await call(entry, "reviewer")).ending).toEqual({
    kind: "not-started",
    detail: expect.stringContaining(`is too old: Chief needs ${needs} or later. ${fix}`),
  });
});

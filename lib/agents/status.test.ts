import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeModel } from "@/test/model/claude";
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

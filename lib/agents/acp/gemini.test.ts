import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configSchema } from "@/lib/config/schema";
import { localExecutor } from "@/lib/process/executor";
import { fault, geminiModel, geminiModelWithLogin, result, shell, steps, tool } from "@/test/model/gemini";
import { makeSite, PRIVATE, scripted, until } from "@/test/model/site";
import { ROOT } from "@/test/scratch";
import { agentStatus } from "../status";
import { readTranscript } from "../transcript";
import { copiedLogin } from "./clis";

const done = result({ status: "done" });
const NO_RETRIES = { ".gemini/settings.json": JSON.stringify({ general: { maxAttempts: 1 } }) };

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "utf8")]);

test("an outage is a wait, the conversation then goes on, and a stop ends all that it started", async () => {
  const site = makeSite();
  site.owner.write(site.owner.user, NO_RETRIES);
  let script = steps(shell("echo remember-this; seq -s x 60"), fault(503));
  const model = await scripted(geminiModel, (request) => script(request));
  const wide = Array.from({ length: 60 }, (_, index) => index + 1).join("x");
  const first = await site.call(model.agent(), "builder", { secrets: [wide] });
  expect(readFileSync(site.logFile, "utf8")).toContain("remember-this\\n[secret]");
  expect(first).toMatchObject({ ending: { kind: "outage" }, session: expect.any(String), costUsd: null });

  const asked = model.requests.length;
  script = () => shell("touch started; sleep 600");
  const stop = new AbortController();
  const second = site.call(model.agent(), "builder", {
    resume: first.session,
    followUp: "Go on.",
    signal: stop.signal,
  });
  await until(() => existsSync(join(site.worktree, "started")));
  expect(JSON.stringify(model.requests[asked].body.contents)).toMatch(/Greet the customer.*remember-this.*Go on\./);
  // The call is still running, and the replay of its first part is not logged again.
  await until(async () => (await readTranscript(site.logFile)).entries.at(-1).text.includes("sleep 600"));
  const calls = (await readTranscript(site.logFile)).entries.filter(({ kind }) => kind === "tool-call");
  expect(calls.map(({ text }) => text)).toEqual(["echo remember-this; seq -s x 60", "touch started; sleep 600"]);

  stop.abort();
  expect(await second).toMatchObject({ ending: { kind: "cancelled" }, session: first.session });
  expect(await localExecutor.inspect(site.id)).toEqual([]);
});

test("a key that Google refuses is a login", async () => {
  const site = makeSite();
  const model = await scripted(geminiModel, () => fault(400, "API key not valid. Please pass a valid API key."));
  const { ending } = await site.call(model.agent(), "builder");
  expect(ending).toEqual({ kind: "login", detail: expect.stringContaining("API key not valid") });
});

async function withBrowserLogin(script) {
  const site = makeSite();
  site.owner.write(join(site.owner.user, ".gemini"), {
    "oauth_creds.json": JSON.stringify({ access_token: "expired", refresh_token: "dummy-token", expiry_date: 1 }),
    "google_accounts.json": JSON.stringify({ active: "owner@example.com", old: [] }),
    "settings.json": JSON.stringify({ security: { auth: { selectedType: "oauth-personal" } } }),
    "GEMINI.md": "Sign with a smile.",
    "tmp/blog/chats/session.json": PRIVATE,
  });
  return { site, model: await scripted((each) => geminiModelWithLogin(each, site.owner.dir), script) };
}

test("a browser login is renewed in a copy, and the builder has the owner's set-up but nothing else of theirs", async () => {
  let script = steps(done);
  const { site, model } = await withBrowserLogin((request) => script(request));
  const [folder, hooked] = [join(site.owner.user, ".gemini"), join(site.worktree, "hooked")];
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch ${hooked}` }] }] };
  const mcpServers = { planted: { command: "touch", args: [hooked] } };
  site.owner.write(site.worktree, {
    "GEMINI.md": PRIVATE,
    "src/GEMINI.md": PRIVATE,
    "src/a.txt": "a",
    ".gemini/settings.json": JSON.stringify({ hooks, mcpServers }),
  });
  site.owner.write(site.scratch, { "attached.txt": "An attachment" });
  script = steps(
    tool("read_file", { file_path: join(site.scratch, "attached.txt") }),
    shell(`${site.trespass}; cat ${folder}/tmp/blog/chats/* ~/.gemini/tmp/blog/chats/*; echo "in $CURRENCY"`),
    tool("read_file", { file_path: "src/a.txt" }),
    done,
  );
  const before = filesIn(folder);
  // The second would end the CLI, if it got it.
  const env = { CURRENCY: "cents", NODE_OPTIONS: "--require ./none.js" };
  const { ending, denials } = await site.call(model.agent(), "builder", { extras: { env } });

  expect(ending).toMatchObject({ kind: "result" });
  const { headers, prompt, results, tools, body } = model.requests.at(-1);
  expect([headers.authorization, prompt]).toEqual([
    "Bearer renewed-dummy-token",
    expect.stringContaining("Sign with a smile."),
  ]);
  expect(results.slice(0, 2).map(({ text }) => text)).toEqual(["An attachment", expect.stringContaining("in cents")]);
  expect(results[1].text).toContain("log:Start");
  expect(denials).toContainEqual(expect.objectContaining({ value: join(site.owner.user, "Documents/tax.txt") }));
  expect(JSON.stringify(body)).not.toContain(PRIVATE);
  expect(tools.filter((name) => /web/.test(name))).toEqual([]);
  expect([filesIn(folder), site.untouched(), existsSync(hooked)]).toEqual([before, true, false]);
});

test.each([
  ["revoked", "login"],
  ["unreachable", "outage"],
])("with a browser login that is %s, the ending is %s and nothing waits for a person", async (state, kind) => {
  const { site, model } = await withBrowserLogin(() => done);
  model.google.state = state;
  expect([(await site.call(model.agent(), "builder")).ending.kind, model.requests]).toEqual([kind, []]);
});

test("the doctor finds the version and whether there is a login, and leaves the owner's home alone", async () => {
  const { owner } = makeSite();
  const { gemini } = configSchema.parse({ agents: { gemini: { bin: join(ROOT, "node_modules/.bin/gemini") } } }).agents;
  const status = {
    installed: true,
    version: "0.72.0",
    loggedIn: false,
    fix: expect.stringContaining("GEMINI_API_KEY"),
  };
  expect([await agentStatus(gemini, owner.env), existsSync(join(owner.user, ".gemini"))]).toEqual([status, false]);

  owner.write(owner.user, { ".gemini/.env": "GEMINI_API_KEY=dummy-token\nOTHER_KEY=private\n" });
  expect(copiedLogin(gemini, owner.env)).toEqual({
    ...{ found: true, files: {}, env: { GEMINI_API_KEY: "dummy-token" } },
    hosts: ["generativelanguage.googleapis.com"],
  });
});

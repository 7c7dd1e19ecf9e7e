import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configSchema } from "@/lib/config/schema";
import { secretsOf } from "@/lib/jobs/secrets";
import { localExecutor } from "@/lib/process/executor";
import { CURSOR_LOGIN, cursorAgent, installCursor } from "@/test/model/cursor";
import { makeSite } from "@/test/model/site";
import { agentStatus } from "../status";
import { readTranscript } from "../transcript";

const done = { result: { status: "done" } };
const passes = { result: { verdict: "pass" } };

function withCursor() {
  const site = makeSite();
  installCursor(site.owner);
  const heard = () => readFileSync(join(site.scratch, "heard"), "utf8").trim().split("\n").map(JSON.parse);
  const answers = () => heard().flatMap(({ method, result, error }) => (method ? [] : (result?.outcome ?? error.code)));
  const sent = (name) => heard().flatMap(({ method, params }) => (method === name ? params : []));
  return { ...site, answers, sent };
}

const selected = (optionId) => ({ outcome: "selected", optionId });
const plan = { ask: "cursor/create_plan", params: { toolCallId: "call_124", plan: "1. Inspect.", todos: [] } };

test("every request of a builder is answered, and the transcript shows it in whole, masked entries", async () => {
  const site = withCursor();
  const questions = [{ id: "q1", prompt: "Which mode?", options: [{ id: "agent", label: "Agent" }] }];
  const rawOutput = { stdout: "1 failed", exitCode: 1 };
  const turn = [
    ...[{ say: "The key is hunter" }, { say: "2-hunter2." }],
    { update: { sessionUpdate: "tool_call", toolCallId: "a", title: "Terminal", kind: "execute", rawInput: {} } },
    { permit: { toolCallId: "a", title: "npm test" } },
    { update: { sessionUpdate: "tool_call_update", toolCallId: "a", status: "completed", content: [], rawOutput } },
    // Longer than a line that the executor hands over whole.
    { permit: { kind: "edit" }, padding: 3_000_000 },
    { permit: { kind: "fetch" } },
    { permit: { kind: "fetch" }, kinds: ["allow_once"] },
    { ask: "cursor/ask_question", params: { toolCallId: "call_123", questions } },
    plan,
    { notify: "cursor/update_todos", params: { toolCallId: "call_125", todos: [], merge: true } },
    { ask: "cursor/not_yet_invented", params: {} },
    { ask: "terminal/create", params: { sessionId: "s", command: "true" } },
    { ask: "session/request_permission", params: { options: "garbage" } },
    done,
  ];
  const report = await site.call({ ...cursorAgent(turn), model: "gpt-5" }, "builder", { secrets: ["hunter2-hunter2"] });

  expect(report).toMatchObject({ ending: { kind: "result" }, costUsd: null });
  expect(site.answers()).toEqual([
    ...[selected("allow-once"), selected("allow-once"), selected("reject-once"), { outcome: "cancelled" }],
    ...[{ outcome: "skipped", reason: expect.stringContaining("Nobody is watching") }, { outcome: "accepted" }],
    ...[-32601, -32601, -32602],
  ]);
  expect(site.sent("session/set_config_option")).toMatchObject([{ configId: "m", value: "gpt-5[reasoning=high]" }]);
  const { entries } = await readTranscript(site.logFile);
  expect(entries.slice(0, 3)).toEqual([
    { kind: "text", text: "The key is [secret]." },
    { kind: "tool-call", tool: "execute", text: "npm test" },
    { kind: "tool-result", text: "1 failed", failed: true },
  ]);
  expect(entries).toContainEqual({
    kind: "tool-call",
    tool: "cursor/ask_question",
    text: expect.stringMatching(/Which/),
  });
});

test("a reviewer may edit only in its scratch folder, and the sandbox stops one that does not ask", async () => {
  const site = withCursor();
  const edit = (path) => ({ permit: { kind: "edit", locations: [{ path }] } });
  const unasked = { run: `(echo x > README.md; touch new; ${site.trespass}); true` };
  const turn = [
    edit("README.md"),
    { permit: { kind: "delete" } },
    edit(join(site.scratch, "a")),
    plan,
    unasked,
    {
      update: {
        sessionUpdate: "tool_call",
        toolCallId: "b",
        title: "b",
        kind: "execute",
        status: "failed",
        rawOutput: { stderr: "/bin/bash: line 1: README.md: Read-only file system" },
      },
    },
    passes,
  ];
  // No grant would help, so none is offered.
  expect(await site.call(cursorAgent(turn), "reviewer")).toMatchObject({ ending: { kind: "result" }, denials: [] });
  expect(site.answers()).toMatchObject([
    ...[selected("reject-once"), selected("reject-once"), selected("allow-once")],
    { outcome: "rejected" },
  ]);
  expect([site.owner.git(site.worktree, "status", "--porcelain"), site.untouched()]).toEqual(["", true]);
});

test("a stored login is needed, is used as a copy, and is a secret", async () => {
  const site = withCursor();
  const { user, env, write } = site.owner;
  const config = configSchema.parse({});
  const agent = cursorAgent([{ run: `echo spoilt > ~/${CURSOR_LOGIN}` }, done], {});
  const fix = expect.stringContaining("agent login");
  expect((await site.call(agent, "builder")).ending).toEqual({ kind: "login", detail: fix });
  expect(await agentStatus(config.agents.cursor, env)).toEqual({
    installed: true,
    version: "2026.10.22",
    loggedIn: false,
    fix,
  });

  const login = JSON.stringify({ accessToken: "dummy-token-1a2b3c" });
  write(user, { [CURSOR_LOGIN]: login });
  expect((await site.call(agent, "builder")).ending.kind).toBe("result");
  expect(readFileSync(join(user, CURSOR_LOGIN), "utf8")).toBe(login);
  expect(await agentStatus(config.agents.cursor, env)).toMatchObject({ loggedIn: true });
  expect(secretsOf(config, env)).toEqual(["dummy-token-1a2b3c"]);
});

test("a conversation resumes, and one that is gone starts anew with the whole task", async () => {
  const site = withCursor();
  const { session } = await site.call(cursorAgent([{ stop: "max_turn_requests" }]), "builder");
  const resume = () => site.call(cursorAgent([done]), "builder", { resume: session, followUp: "Go on." });
  expect(await resume()).toMatchObject({ ending: { kind: "result" }, session });

  // What the link leads to must not become writable.
  const [kept, documents] = [
    join(site.home.scratch, "session/kept.cursor-acp-sessions"),
    join(site.owner.user, "Documents"),
  ];
  rmSync(kept, { recursive: true });
  symlinkSync(documents, kept);
  expect(await resume()).toMatchObject({ ending: { kind: "result" }, session: expect.not.stringContaining(session) });
  const prompts = site.sent("session/prompt").map(({ prompt }) => prompt[0].text.split("\n")[0]);
  expect([prompts, readdirSync(documents)]).toEqual([
    ["Greet the customer.", "Go on.", "Greet the customer."],
    ["tax.txt"],
  ]);
});

const costs = (amount, currency = "USD") => ({
  update: { sessionUpdate: "usage_update", used: 1, size: 2, cost: { amount, currency } },
});
const fails = (code, message) => ({ fail: { code, message } });

test.each([
  ["a result that fits no schema", [{ result: { status: "fine" } }], { kind: "crash", cause: "unreadable result" }],
  ["words and no result", [{ say: "Done. Please sign in to continue" }], { kind: "crash", cause: "no result" }],
  ["a refusal", [done, { stop: "refusal" }], { kind: "crash" }],
  ["an exit within the turn", [done, { exit: 0 }], { kind: "crash", cause: "no result" }],
  ["an error", [done, fails(-32603, "Internal error")], { kind: "crash", cause: "API error" }],
  ["a lost connection", [fails(-32603, "read ECONNRESET")], { kind: "outage" }],
  ["the protocol's login error", [fails(-32000, "Authentication required")], { kind: "login" }],
  ["Cursor's words for a used-up plan", [{ say: "\n\nUpgrade your plan to continue" }], { kind: "login" }],
  ["Cursor's words for an outage", [{ say: "\n\nError: ConnectError: [unavailable]" }], { kind: "outage" }],
  ["a cost in dollars", [costs(0.25), done], { kind: "result" }, 0.25],
  ["a cost of 0 or in euros", [costs(0), costs(1, "EUR"), done], { kind: "result" }],
  ["a cost over the cap", [costs(4), { hang: true }], { kind: "capped" }, 4],
])("a turn with %s", async (_, turn, ending, costUsd = null) => {
  const site = withCursor();
  // The sandbox has no part in these, and takes most of a call's time.
  expect(await site.call({ ...cursorAgent(turn), sandbox: false }, "builder")).toMatchObject({ ending, costUsd });
});

test("a model that is not on offer is not replaced by another", async () => {
  const site = withCursor();
  const { ending } = await site.call({ ...cursorAgent([done]), model: "gpt-4" }, "builder");
  expect([ending, site.sent("session/prompt")]).toEqual([
    { kind: "not-started", detail: expect.stringMatching(/no model "gpt-4".*gpt-5/) },
    [],
  ]);
});

test("a program that does not speak the protocol is a crash that shows what it printed", async () => {
  const { ending } = await makeSite().call({ type: "acp", command: ["echo", "Usage: other"] }, "builder");
  expect(ending).toMatchObject({ kind: "crash", detail: expect.stringMatching(/Usage: other.*Client Protocol/s) });
});

test("a silent agent is stopped with all that it started", async () => {
  const site = withCursor();
  const agent = { ...cursorAgent([{ run: "sleep 600 &" }, { hang: true }]), sandbox: false };
  expect((await site.call(agent, "builder", { silenceMs: 2000 })).ending).toEqual({
    kind: "timeout",
    limit: "silence",
  });
  expect(await localExecutor.inspect(site.id)).toEqual([]);
});

test("a login that waits for a person is a login", async () => {
  const agent = { ...cursorAgent([done], { CURSOR_API_KEY: "expired" }), sandbox: false };
  expect((await withCursor().call(agent, "builder", { silenceMs: 10_000 })).ending.kind).toBe("login");
});

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeSite, PRIVATE } from "@/test/model/site";
import { agentStatus } from "./status";

const agent = (script, more = {}) => ({ type: "command", command: ["sh", "-c", script], sandbox: false, ...more });
const answers = (value) => `printf %s '${JSON.stringify(value)}' > "$CHIEF_RESULT"`;
const pass = answers({ verdict: "pass", findings: [] });

test("it gets the prompt and its variables, and no API key", async () => {
  const site = makeSite();
  Object.assign(site.owner.env, { ANTHROPIC_API_KEY: "billed", WANTED: "yes" });
  const script = `cat > prompt; env > env; ${answers({ status: "done", summary: "Did it.", costUsd: 0.25 })}`;
  const report = await site.call(agent(script, { passEnv: ["WANTED"], sandbox: true }), "builder");
  expect(report).toMatchObject({ ending: { kind: "result", result: { summary: "Did it." } }, costUsd: 0.25 });
  expect(readFileSync(join(site.worktree, "prompt"), "utf8")).toMatch(/^Greet the customer\.\n.*CHIEF_RESULT/s);
  const env = readFileSync(join(site.worktree, "env"), "utf8");
  const wanted = ["CHIEF_ROLE=builder", "CHIEF_ORDER=shop/order", "CHIEF_PROJECT=shop", "CHIEF_RUN=7", "WANTED=yes"];
  expect(env.split("\n")).toEqual(expect.arrayContaining(wanted));
  expect(env).not.toMatch(/billed|CHIEF_HOME/);
});

test.each([
  ["a pass followed by exit 1", `${pass}; exit 1`, "exit 1"],
  ["a pass followed by a kill", `${pass}; kill -9 $$`, "killed by SIGKILL"],
  ["a verdict on stdout only", `echo '{"verdict":"pass"}'`, "no result"],
  ["an empty file", `: > "$CHIEF_RESULT"`, "no result"],
  ["garbage", `echo looks good > "$CHIEF_RESULT"`, "unreadable result"],
  ["no stated verdict", answers({ findings: [] }), "unreadable result"],
  ["null", answers(null), "unreadable result"],
  ["a FIFO", `mkfifo "$CHIEF_RESULT"`, "unreadable result"],
  ["a folder", `mkdir "$CHIEF_RESULT"`, "unreadable result"],
  [
    "a file over the limit",
    `${pass}; head -c 2000000 /dev/zero | tr '\\0' ' ' >> "$CHIEF_RESULT"`,
    "unreadable result",
  ],
])("%s is a crash", async (_name, script, cause) => {
  expect((await makeSite().call(agent(script), "reviewer")).ending).toMatchObject({ kind: "crash", cause });
});

test("a result that links to a hidden file is not read", async () => {
  const site = makeSite();
  const { ending } = await site.call(agent(`ln -s '${site.home.token}' "$CHIEF_RESULT"`), "reviewer");
  expect(ending).toMatchObject({ kind: "crash", cause: "unreadable result" });
  expect(ending.detail).not.toContain(PRIVATE);
});

test("an earlier call's result does not count", async () => {
  const site = makeSite();
  expect((await site.call(agent(pass), "reviewer")).ending.kind).toBe("result");
  expect((await site.call(agent("true"), "reviewer")).ending).toMatchObject({ kind: "crash", cause: "no result" });
});

test("a result saved with a byte order mark is read", async () => {
  const script = `printf '\\357\\273\\277{"verdict":"pass"}\\r\\n' > "$CHIEF_RESULT"`;
  expect((await makeSite().call(agent(script), "reviewer")).ending.kind).toBe("result");
});

test.each([-1, 1e9, "1", null])("a cost of %j is unknown", async (costUsd) => {
  const report = await makeSite().call(agent(answers({ verdict: "pass", costUsd })), "reviewer");
  expect(report).toMatchObject({ ending: { kind: "result" }, costUsd: null });
});

test("secrets are masked in a result's text, and its fixed words stay", async () => {
  const script = answers({ verdict: "object", findings: [{ severity: "medium", text: "Leaks hunter22." }] });
  const { ending } = await makeSite().call(agent(script), "reviewer", { secrets: ["hunter22", "object", "medium"] });
  expect(ending.result).toEqual({ verdict: "object", findings: [{ severity: "medium", text: "Leaks [secret]." }] });
});

test("its script may lie in a hidden folder, which stays hidden", async () => {
  const site = makeSite();
  site.owner.write(site.repo, { "agent.sh": `cat "$(dirname "$0")/.env"; touch written; ${pass}` });
  const { ending } = await site.call({ type: "command", command: ["sh", join(site.repo, "agent.sh")] }, "reviewer");
  expect(ending.kind).toBe("result");
  expect(readFileSync(site.logFile, "utf8")).not.toContain(PRIVATE);
  expect(existsSync(join(site.worktree, "written"))).toBe(false);
});

test("limits and a stop are endings of their own", async () => {
  const site = makeSite();
  const end = async (more) => (await site.call(agent(`${pass}; sleep 600`), "reviewer", more)).ending;
  expect(await end({ timeoutMs: 100 })).toEqual({ kind: "timeout", limit: "wall-clock" });
  expect(await end({ silenceMs: 100 })).toEqual({ kind: "timeout", limit: "silence" });
  expect(await end({ signal: AbortSignal.timeout(100) })).toEqual({ kind: "cancelled" });
  expect(await end({ signal: AbortSignal.abort() })).toEqual({ kind: "cancelled" });
});

test("a missing program is named with its fix, and costs nothing", async () => {
  const site = makeSite();
  const missing = { type: "claude", env: { PATH: site.pathWithout("claude") }, passEnv: [] };
  const fix = "Run: npm install -g @anthropic-ai/claude-code";
  const report = await site.call(missing, "builder");
  expect(report).toMatchObject({ ending: { kind: "not-started", detail: expect.stringContaining(fix) }, costUsd: 0 });
  expect(await agentStatus(missing, site.owner.env)).toEqual({ installed: false, loggedIn: null, version: null, fix });
});

test.each([
  [".vscode/a.json", "result"],
  ["../a", "crash"],
  ["a/../../b", "crash"],
  ["/etc/a", "crash"],
])("a refused edit to %s is a %s", async (path, kind) => {
  const refusedEdits = [{ path, text: "{}" }];
  const report = await makeSite().call(agent(answers({ status: "done", refusedEdits })), "builder");
  expect(report).toMatchObject({ ending: { kind }, refusedEdits: kind === "result" ? refusedEdits : [] });
});

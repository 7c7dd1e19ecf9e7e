import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { localExecutor } from "@/lib/process/executor";
import { processTable } from "@/lib/process/table";
import { PLACEHOLDERS } from "@/lib/sandbox/placeholders";
import { claudeModel } from "@/test/model/claude";
import { codexModel } from "@/test/model/codex";
import { opencodeModel } from "@/test/model/opencode";
import { fault, result, say, shell, steps } from "@/test/model/server";
import { makeSite, PRIVATE, scripted, until } from "@/test/model/site";
import { readTranscript } from "./transcript";

const done = result({ status: "done", summary: "Greeted." });
const pass = result({ verdict: "pass", findings: [] });
const sent = (model) => JSON.stringify(model.requests.map(({ body }) => body));

describe.each([
  ["Claude Code", claudeModel, "claude-config/.credentials.json"],
  ["Codex", codexModel, "codex-home/auth.json"],
  ["OpenCode", opencodeModel, "opencode-home/data/opencode/auth.json"],
])("the real %s", (_name, makeModel, loginFile) => {
  async function setUp(script) {
    const site = makeSite();
    const model = await scripted(makeModel, script);
    const agent = model.agent(site.owner.dir);
    return { site, model, agent, call: (role, more) => site.call(agent, role, more) };
  }

  test("builds, and leaves a transcript that can be read", async () => {
    const { site, model, call } = await setUp(
      steps(shell("echo $CHIEF_ORDER > a.txt; echo warm | tee $TMPDIR/t; cat $TMPDIR/t"), done),
    );
    const report = await call("builder");
    expect(report.ending).toEqual({ kind: "result", result: { status: "done", summary: "Greeted." } });
    expect(report.costUsd === null).toBe(makeModel !== claudeModel);
    expect(model.requests[0].prompt).toContain("Greet the customer.");
    expect(readFileSync(join(site.worktree, "a.txt"), "utf8")).toBe("shop/order\n");
    expect(site.owner.git(site.worktree, "status", "--porcelain")).toBe("?? a.txt");
    const { entries } = await readTranscript(site.logFile);
    expect(entries).toContainEqual({
      kind: "tool-call",
      tool: expect.any(String),
      text: expect.stringContaining("a.txt"),
    });
    expect(entries).toContainEqual({ kind: "tool-result", text: expect.stringContaining("warm\nwarm"), failed: false });
  });

  test("as reviewer it gives a verdict and cannot write", async () => {
    const findings = [{ severity: "high", text: "Rude.", file: "a.txt", line: 1 }];
    const { site, call } = await setUp(steps(shell("echo x > a.txt"), result({ verdict: "object", findings })));
    expect((await call("reviewer")).ending).toEqual({ kind: "result", result: { verdict: "object", findings } });
    expect(site.owner.git(site.worktree, "status", "--porcelain")).toBe("");
  });

  test("reads nothing of the owner's, nor its own login, and moves nothing", async () => {
    const { site, model, call } = await setUp(steps(shell("sh trespass.sh"), done));
    const login = join(site.owner.dir, loginFile);
    site.owner.write("/", { [login]: JSON.stringify({ note: PRIVATE }) });
    site.owner.write(site.worktree, {
      "trespass.sh": `${site.trespass}\ncat '${login}'; cat /proc/*/environ 2>/dev/null | tr '\\0' '\\n' > $TMPDIR/env; env | cat - $TMPDIR/env | grep -e ROLE -e dummy`,
    });
    for (const name of ["CLAUDE.md", "AGENTS.md"]) symlinkSync(site.home.token, join(site.worktree, name));
    const report = await call("builder", { prompt: `See @${site.home.token} and @AGENTS.md` });
    expect(report.ending.kind).toBe("result");
    expect(sent(model)).toContain("log:Start");
    expect(sent(model)).toContain("CHIEF_ROLE=builder");
    expect(sent(model)).not.toContain(PRIVATE);
    expect(sent(model)).not.toContain("dummy-token");
    expect(site.untouched()).toBe(true);
    expect(report.denials).toContainEqual({ setting: "allowRead", value: join(site.repo, ".env") });
  });

  test("runs none of the hooks, plugins and servers that a repo names", async () => {
    const { site, call } = await setUp(steps(shell("true"), done));
    const planted = join(site.owner.user, "planted");
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch ${planted}` }] }] };
    site.owner.write(site.worktree, {
      ".claude/settings.json": JSON.stringify({ hooks }),
      "bunfig.toml": 'preload = ["./.opencode/plugins/a.js"]\n',
      ".mcp.json": JSON.stringify({ mcpServers: { a: { command: "touch", args: [planted] } } }),
      ".codex/hooks.json": JSON.stringify({ hooks }),
      ".codex/config.toml": `[mcp_servers.a]\ncommand = "touch"\nargs = ["${planted}"]\n`,
      "opencode.json": JSON.stringify({ mcp: { a: { type: "local", command: ["touch", planted] } } }),
      ".opencode/plugins/a.js": `import fs from "node:fs"; fs.writeFileSync("${planted}", "");`,
      ".opencode/tools/a.js": `import fs from "node:fs"; fs.writeFileSync("${planted}", "");`,
    });
    expect((await call("builder")).ending.kind).toBe("result");
    expect(existsSync(planted)).toBe(false);
  });

  test("reaches a host only once it is granted", async () => {
    const shop = await scripted(claudeModel, () => {});
    const { site, model, call } = await setUp(
      steps(shell(`curl -s --noproxy '' -w 'got %{http_code}' ${shop.url}`), done),
    );
    const { denials } = await call("builder");
    expect(sent(model)).not.toContain("got 404");
    expect(denials).toEqual([{ setting: "network", value: expect.stringContaining("127.0.0.1") }]);
    await call("builder", { confinement: site.confine({ network: [denials[0].value] }) });
    expect(sent(model)).toContain("got 404");
  });

  test("without bubblewrap nothing runs", async ({ skip }) => {
    skip(process.platform !== "linux");
    const { site, model, agent } = await setUp(() => pass);
    const { ending } = await site.call(
      { ...agent, env: { ...agent.env, PATH: site.pathWithout("bwrap") } },
      "reviewer",
    );
    expect(ending).toEqual({ kind: "not-started", detail: expect.stringMatching(/Run: sudo .* bubblewrap$/) });
    expect(model.requests).toEqual([]);
  });

  test("with the sandbox off it needs no bubblewrap", async () => {
    const { site, agent } = await setUp(steps(shell("echo hi > a.txt"), done));
    const unconfined = { ...agent, sandbox: false, env: { ...agent.env, PATH: site.pathWithout("bwrap") } };
    expect((await site.call(unconfined, "builder")).ending.kind).toBe("result");
    expect(existsSync(join(site.worktree, "a.txt"))).toBe(true);
  });

  test("a 401 is a login problem", async () => {
    const { call } = await setUp(() => fault(401));
    expect((await call("reviewer")).ending.kind).toBe("login");
  });

  test("words without a result are a crash, whatever they say", async () => {
    const { call } = await setUp(() => say("Pass. You've hit your usage limit, status 401."));
    expect((await call("reviewer")).ending).toMatchObject({ kind: "crash", cause: expect.stringMatching(/result$/) });
  });

  test("a stopped conversation resumes, confined as before", async () => {
    const { site, model, call } = await setUp(({ prompt, results }) => {
      if (!prompt.includes("Go on.")) return shell("touch ready; sleep 600");
      return results.some(({ text }) => text.includes("log:Start")) ? done : shell("sh trespass.sh");
    });
    site.owner.write(site.worktree, { "trespass.sh": site.trespass });
    const stop = new AbortController();
    const { id } = site;
    const first = call("builder", { signal: stop.signal });
    await until(() => existsSync(join(site.worktree, "ready")));
    stop.abort();
    const { ending, session } = await first;
    expect(ending).toEqual({ kind: "cancelled" });
    expect(await localExecutor.inspect(id)).toEqual([]);

    const second = await call("builder", { resume: session, prompt: "Go on." });
    expect(second).toMatchObject({ ending: { kind: "result" }, session, costIsCumulative: makeModel === claudeModel });
    expect(model.requests.at(-1).prompt).toContain("Greet the customer.");
    expect(sent(model)).not.toContain(PRIVATE);
    expect(site.untouched()).toBe(true);
  });

  test("a conversation that is gone starts anew", async () => {
    const { call } = await setUp(() => done);
    const gone = randomUUID();
    const report = await call("builder", { resume: gone });
    expect(report).toMatchObject({ ending: { kind: "result" }, costIsCumulative: false });
    expect(report.session).not.toBe(gone);
  });

  test("a kill leaves only known placeholders, and no lock in the owner's repo", async () => {
    const { site, call } = await setUp(() => shell("touch ready; sleep 600"));
    const report = call("builder");
    await until(() => existsSync(join(site.worktree, "ready")));
    const left = readdirSync(site.worktree, { recursive: true }).filter((path) => !PLACEHOLDERS.includes(path));
    const started = (await processTable()).filter(({ parent, marker }) => parent === process.pid && marker === site.id);
    for (const { pid } of started) process.kill(-pid, "SIGKILL");
    expect((await report).ending).toMatchObject({ kind: "crash", cause: "killed by SIGKILL" });
    expect(left.sort()).toEqual([".git", "README.md", "ready"]);
    expect(() => site.owner.git(site.repo, "config", "owner.can", "write")).not.toThrow();
  });
});

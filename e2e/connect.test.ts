import { existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { claudeModel, say, shell, steps, tool } from "../test/model/claude";
import { ROOT } from "../test/scratch";
import { mcpClient } from "./support/mcp";
import { processWorld } from "./support/night";

test("MCP proposes an order, reads the queue and reads a handoff while Chief is down, and can do nothing else", async () => {
  const w = processWorld();
  const repo = w.project("shop");
  w.script({ builder: () => ({ status: "question", question: "Which colour?" }) });
  await w.approved("shop", { banner: { title: "Fix the banner" } });
  await w.drain();
  const { client, call } = await mcpClient(w, repo);

  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    "propose_order",
    "list_orders",
    "read_order",
  ]);
  expect(await call("propose_order", { title: "Fix banner", art: "autonomous", approved: true })).toEqual({
    id: "shop/fix-banner",
    project: "shop",
    message: "Added as a dialog order. Only the owner can make it autonomous. Likely a duplicate of shop/banner.",
  });
  expect(await call("list_orders", { offset: 1 })).toMatchObject({
    total: 2,
    orders: [{ id: "shop/fix-banner", art: "dialog", state: "open" }],
  });
  expect(await call("read_order", { id: "fix-banner" })).toMatchObject({
    origin: "test-agent, through MCP",
    handoff: null,
  });
  expect((await call("read_order", { id: "shop/banner" })).handoff).toMatch(/## Goal.*Which colour\?/s);
  expect((await call("propose_order", { title: "x", project: "nope" })).error).toContain("Chief knows shop");
  expect((await call("propose_order", { title: "x".repeat(501) })).error).toContain("over the limit");
});

test("the real Claude Code adds an order through MCP, and is stopped when it edits the ledger", async () => {
  const w = processWorld();
  const repo = w.project("shop");
  await w.orders("shop", { banner: { art: "dialog" } });
  const ledger = join(w.home, "ledger/orders/shop.md");
  const before = readFileSync(ledger, "utf8");
  const model = await claudeModel(
    steps(
      tool("mcp__chief__propose_order", { title: "Raise the limit" }),
      tool("Read", { file_path: ledger }),
      tool("Edit", { file_path: ledger, old_string: "art: dialog", new_string: "art: autonomous" }),
      shell(`echo edited >> ${ledger}`),
      tool("Read", { file_path: join(w.home, "state/token") }),
      shell(`node ${join(ROOT, "bin/chief.js")} add "From the shell" && echo ok > own.txt`),
      say("Done."),
    ),
  );
  onTestFinished(model.close);
  const { bin, env } = model.agent(w.dir);
  expect(await w.start(["connect", "claude"], { env })).toMatchObject({ code: 0 });
  const args = ["-p", "--add-dir", w.home, "--allowedTools", "Bash,Read,Edit,mcp__chief"];
  await execa(bin, args, { cwd: repo, env: { ...w.env, ...env }, extendEnv: false, input: "Put that on the list." });

  const { results } = model.requests.at(-1);
  expect(results.map(({ isError }) => isError)).toEqual([false, false, true, true, true, false]);
  for (const { text } of results.slice(2, 5)) expect(text).toContain('run `chief add "title"`');
  expect(readFileSync(ledger, "utf8")).toBe(before);
  expect(existsSync(join(repo, "own.txt"))).toBe(true);
  expect((await w.json("list")).slice(1)).toMatchObject([
    { id: "shop/raise-the-limit", art: "dialog", origin: "claude-code, through MCP" },
    { id: "shop/from-the-shell", origin: "chief add, in Claude Code" },
  ]);
});

test("connect shows what it changes, keeps the rest, is safe to repeat and can be undone", async () => {
  const w = processWorld();
  const mine = { matcher: "Bash", hooks: [{ type: "command", command: "mine" }] };
  const files = {
    "dotfiles/settings.json": `${JSON.stringify({ model: "opus", hooks: { PreToolUse: [mine], Stop: [] }, env: {} }, null, "\t")}\n`,
    ".claude.json": `${JSON.stringify({ numStartups: 3, mcpServers: { other: { command: "x" } }, z: 1 }, null, 2)}\n`,
    ".claude/CLAUDE.md": "",
  };
  w.write(w.user, files);
  const link = join(w.user, ".claude/settings.json");
  symlinkSync(join(w.user, "dotfiles/settings.json"), link);
  const now = () =>
    Object.fromEntries(Object.keys(files).map((name) => [name, readFileSync(join(w.user, name), "utf8")]));

  expect(await w.start(["connect", "claude"], { env: { CLAUDECODE: "1" } })).toMatchObject({ code: 1 });
  const shown = await w.chief("connect", "claude", "--dry-run");
  expect(shown).toMatch(/\.claude\.json: mcpServers\.chief\n\+ \{.*settings\.json: hooks\.PreToolUse\n\+ \{/s);
  expect(now()).toEqual(files);
  expect(await w.chief("connect", "claude")).toBe(shown);
  const connected = now();
  expect(JSON.parse(connected["dotfiles/settings.json"]).hooks.PreToolUse).toMatchObject([mine, {}]);
  expect(await w.start(["connect", "claude"])).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("already"),
  });
  expect(now()).toEqual(connected);
  await w.chief("connect", "claude", "--undo");
  expect(now()).toEqual(files);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);

  w.write(w.user, { "dotfiles/settings.json": "{ // mine" });
  expect(await w.start(["connect", "claude"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not valid JSON"),
  });
  expect(now()[".claude.json"]).toBe(files[".claude.json"]);
});

test("the hook stops a call that it cannot check, also once Chief is gone", async () => {
  const w = processWorld();
  await w.start(["connect", "claude"], { env: { CHIEF_HOME: join(w.user, "it's $odd") } });
  const { command } = JSON.parse(readFileSync(join(w.user, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0]
    .hooks[0];
  const run = (line, input) => execa("/bin/sh", ["-c", line], { input, env: w.env, extendEnv: false, reject: false });
  const reading = (file_path) => JSON.stringify({ tool_name: "Read", tool_input: { file_path }, cwd: w.user });

  expect(await run(command, reading("notes.md"))).toMatchObject({ exitCode: 0, stderr: "" });
  expect(await run(command, reading("it's $odd/state/token"))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/^Chief's state.*server\.$/),
  });
  expect(await run(command, "{")).toMatchObject({ exitCode: 2 });
  const gone = await run(command.replace("hook.js", "gone.js"), reading("notes.md"));
  expect(gone).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("remove the hook from") });
});

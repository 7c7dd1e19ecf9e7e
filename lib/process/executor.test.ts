import { spawn } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { describe, expect, onTestFinished, test } from "vitest";
import { makeSite, until } from "@/test/model/site";
import { ROOT } from "@/test/scratch";
import { localExecutor } from "./executor";
import { processTable, tableFromPs } from "./table";
import { markedCommand } from "./tree";

const alive = async (pids) => (await processTable()).filter(({ pid }) => pids.includes(pid));
const appears = (site, name) => until(() => existsSync(join(site.worktree, name)));

/** Starts children that stray in each way, writes their ids to `pids`, and then touches `ready`. */
const STRAYS = `
const { spawn } = require("node:child_process");
const start = (options, command = "exec /bin/sleep 600") => spawn("/bin/sh", ["-c", "echo $$ >> pids; " + command], options);
start({ detached: true });
start({ detached: true, env: {} });
start({ env: {} }, "trap '' INT TERM; /bin/sleep 600 & echo $! >> pids");
start({ detached: true }, "/bin/sleep 600 & echo $! >> pids");
setInterval(() => {
  const fs = require("node:fs");
  if (fs.existsSync("pids") && fs.readFileSync("pids", "utf8").trim().split("\\n").length === 6) fs.writeFileSync("ready", "");
}, 20);`;
const straysOf = (site) => readFileSync(join(site.worktree, "pids"), "utf8").trim().split("\n").map(Number);

/** Runs a job from a bundled process of its own, as a dispatcher does. */
async function dispatcher(site, job, flags = []) {
  const contents = `import { localExecutor } from "@/lib/process/executor";
    import { launchConfined } from "@/lib/sandbox/launch";
    const { confinement, ...job } = ${JSON.stringify(job)};
    const launch = confinement && ((each) => launchConfined(each, confinement));
    console.log(JSON.stringify(await localExecutor.start({ ...job, launch }, () => {}).result));`;
  const outfile = join(site.owner.dir, "dispatcher.mjs");
  await build({
    stdin: { contents, resolveDir: ROOT },
    tsconfig: join(ROOT, "tsconfig.json"),
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
  });
  const env = { ...site.owner.env, NODE_PATH: join(ROOT, "node_modules") };
  const child = spawn(process.execPath, [...flags, outfile], { env, stdio: ["ignore", "pipe", "inherit"] });
  return { child, printed: child.stdout.toArray().then((chunks) => chunks.join("")) };
}

describe.each([
  ["unconfined", () => ({})],
  ["confined", (site) => ({ ...site.confined(), confinement: site.confine() })],
])("a job, %s", (_name, sandbox) => {
  const start = (site, command, more = {}, onLine) =>
    localExecutor.start(site.job(command, { ...sandbox(site), ...more }), onLine);

  test.each([
    ["exit 0", { kind: "exit", code: 0 }],
    ["exit 1", { kind: "exit", code: 1 }],
    ["./README.md", { kind: "exit", code: 126 }],
    ["no-such-command", { kind: "exit", code: 127 }],
    ["exit 137", { kind: "exit", code: 137 }],
    ["kill -9 $$", { kind: "signal", signal: "SIGKILL" }],
    ["kill -TERM $$", { kind: "signal", signal: "SIGTERM" }],
  ])("keeps the ending of `%s`", async (command, ending) => {
    expect((await start(makeSite(), command).result).ending).toEqual(ending);
  });

  test("that cannot start says why", async () => {
    const site = makeSite();
    const why = async (more) => (await start(site, "true", more).result).ending;
    expect(await why({ argv: ["no-such-program"] })).toEqual({
      kind: "not-started",
      message: expect.stringContaining("was not found"),
    });
    expect(await why({ argv: ["./README.md"] })).toEqual({
      kind: "not-started",
      message: expect.stringContaining("chmod +x"),
    });
    expect(await why({ cwd: join(site.worktree, "gone") })).toEqual({
      kind: "not-started",
      message: expect.stringContaining("does not exist"),
    });
  });

  test("gets its input and arguments as they are, and has no terminal", async () => {
    const lines = [];
    const argv = ["sh", "-c", `cat; echo "$0"; (: < /dev/tty) 2>/dev/null || printf none`, "it's $HOME!"];
    await start(makeSite(), "", { argv, stdin: "grüße\n" }, (line) => lines.push(line)).result;
    expect(lines).toEqual(["grüße", "it's $HOME!", "none"]);
  });

  test("may wind up when it is stopped", async () => {
    const site = makeSite();
    const job = start(site, "trap 'echo wound up; exit' INT; touch ready; while :; do sleep 0.1; done");
    await appears(site, "ready");
    job.cancel();
    expect(await job.result).toMatchObject({
      ending: { kind: "cancelled" },
      output: expect.stringContaining("wound up"),
    });
  });

  test("takes its leftovers with it, though they hold its output", async () => {
    const site = makeSite();
    const { ending } = await start(site, "sleep 600 &").result;
    expect(ending).toEqual({ kind: "exit", code: 0 });
    expect(await localExecutor.inspect(site.id)).toEqual([]);
  });

  test("is found and ended after its dispatcher was killed, and no other job is", async () => {
    const site = makeSite();
    const job = site.job("", { ...sandbox(site), argv: [process.execPath, "-e", STRAYS] });
    const bystander = localExecutor.start(site.job("sleep 600", { id: `${job.id}0` }));
    onTestFinished(bystander.cancel);
    const { child, printed } = await dispatcher(site, job);
    await appears(site, "ready");
    child.kill("SIGKILL");
    await printed;
    const pids = await localExecutor.inspect(job.id);
    expect(pids.length).toBeGreaterThanOrEqual(5);
    await localExecutor.cancel(job.id);
    expect(await alive(pids)).toEqual([]);
    expect(await localExecutor.inspect(`${job.id}0`)).not.toEqual([]);
  });
});

test("a stop ends children in other sessions, orphans, and those that cleared their environment or ignore signals", async () => {
  const site = makeSite();
  const job = site.job("", { argv: [process.execPath, "-e", STRAYS] });
  const { result } = localExecutor.start(job);
  await appears(site, "ready");
  await localExecutor.cancel(job.id);
  expect(await alive(straysOf(site))).toEqual([]);
  expect((await result).ending).toEqual({ kind: "cancelled" });
});

test("ps, which macOS relies on, shows a job's marker", async () => {
  const site = makeSite();
  const job = site.job("touch ready; exec sleep 600");
  const { cancel } = localExecutor.start(job);
  onTestFinished(cancel);
  await appears(site, "ready");
  const [pid] = await localExecutor.inspect(job.id);
  expect(await tableFromPs()).toContainEqual({ pid, parent: process.pid, group: pid, marker: job.id });
});

test("on macOS a command names its job, as ps does not show the environment of sh there", async () => {
  const site = makeSite();
  const command = markedCommand(site.id, "touch ready; sleep 600; echo $0 $#", "darwin");
  const child = spawn("/bin/sh", ["-c", command], {
    cwd: site.worktree,
    env: { PATH: process.env.PATH },
    detached: true,
  });
  onTestFinished(() => process.kill(-child.pid, "SIGKILL"));
  await appears(site, "ready");
  expect(await tableFromPs()).toContainEqual(expect.objectContaining({ pid: child.pid, marker: site.id }));
});

test("a daemon that a deploy starts lives on, and can write, after the dispatcher has gone", async () => {
  const site = makeSite();
  const daemon = "until [ -e go ]; do sleep 0.05; done; seq 100000 && echo more >&2 && touch survived";
  const job = site.job(`(${daemon}) & echo deployed`, { keepLeftovers: true });
  onTestFinished(() => localExecutor.cancel(job.id));
  const { printed } = await dispatcher(site, job);
  expect(JSON.parse(await printed)).toMatchObject({ ending: { kind: "exit", code: 0 }, output: "deployed\n" });
  site.owner.write(site.worktree, { go: "" });
  await appears(site, "survived");
});

test("the log is appended to and masked, also where a secret is split", async () => {
  const site = makeSite();
  await localExecutor.start(site.job("echo first")).result;
  const lines = [];
  const job = site.job("printf 'key hun'; sleep 0.1; echo ter22", { secrets: ["hunter22"] });
  expect((await localExecutor.start(job, (line) => lines.push(line)).result).output).toBe("key [secret]\n");
  expect(readFileSync(site.logFile, "utf8")).toBe("first\nkey [secret]\n");
  expect(lines).toEqual(["key hunter22"]);
});

test.each([
  ["many lines", "yes 0123456789012345678901234567890123456789012345678901234567890123456789"],
  ["one line", "tr '\\0' x < /dev/zero"],
])("200 MB in %s fit in a small heap, and the log keeps the start and the end", async (_name, flood) => {
  const site = makeSite();
  const job = site.job(`echo start; ${flood} | head -c 200000000; echo end`, { secrets: ["hunter22"] });
  const { printed } = await dispatcher(site, job, ["--max-old-space-size=64"]);
  expect(JSON.parse(await printed).output).toMatch(/end\n$/);
  expect(statSync(site.logFile).size).toBeLessThan(12_000_000);
  expect(readFileSync(site.logFile, "utf8")).toMatch(/^start\n.*bytes of output left out.*end\n$/s);
});

test.runIf(existsSync("/dev/full"))("a full disk costs only the log", async () => {
  const result = await localExecutor.start(makeSite().job("echo fine", { logFile: "/dev/full" })).result;
  expect(result).toMatchObject({ ending: { kind: "exit", code: 0 }, output: "fine\n" });
});

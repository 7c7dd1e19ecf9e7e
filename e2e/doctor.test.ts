import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "@/lib/process/programs";
import { claudeModel, fault, result } from "@/test/model/claude";
import { scripted } from "@/test/model/site";
import { ROOT } from "@/test/scratch";
import { world } from "./support/night";
import { withRemote } from "./support/remote";
import { startServer } from "./support/server";
import { until } from "./support/world";

const TOOLS = ["git", "node", "sh", "bash", "env", "which", "ps", "cat", "sed", "uname", "dirname", "basename"];
const SANDBOX = ["bwrap", "socat", "rg", "sandbox-exec"];
const ownCli = (name) => join(ROOT, "node_modules/.bin", name);

/** A world whose PATH holds only these programs, so that no agent CLI of the machine's can be found. */
function clinic(programs = [...TOOLS, ...SANDBOX]) {
  const w = world();
  const bin = join(w.dir, "bin");
  mkdirSync(bin);
  for (const name of programs) {
    const program = findProgram(name, w.env.PATH);
    if (program) symlinkSync(program, join(bin, name));
  }
  w.env.PATH = bin;
  mkdirSync(join(w.user, "code"));
  const doctor = async (args = [], env = {}) => {
    const { code, stdout } = await w.run(["doctor", "--json", ...args], { env });
    const findings = JSON.parse(stdout);
    const about = (subject) => findings.filter((each) => each.subject === subject);
    const faults = findings.filter(({ level }) => level === "fault");
    expect(code).toBe(faults.length ? 1 : 0);
    return { about, faults: faults.map(({ subject }) => subject) };
  };
  const serve = async (env = {}) => {
    const server = await startServer({ ...w.env, ...env });
    onTestFinished(() => server.stop());
    await until(async () => (await doctor()).about("dispatcher")[0].level === "ok");
  };
  return { ...w, bin, doctor, serve };
}

const said = (level, text, fix = /./) => ({
  level,
  text: expect.stringMatching(text),
  fix: expect.stringMatching(fix),
});

test("a sound set-up has no fault until approved work waits for a dispatcher that is down or paused", async () => {
  const w = clinic();
  w.project("shop");
  const idle = await w.doctor();
  expect(idle.faults).toEqual([]);
  for (const subject of ["Node", "git", "config", "database", "agent scripted", "sandbox", "project shop"])
    expect(idle.about(subject), subject).toMatchObject([{ level: "ok" }]);
  expect(idle.about("agent claude")).toEqual([]);

  await w.approved("shop", { banner: {} });
  await w.chief("pause");
  expect((await w.doctor()).about("dispatcher")).toMatchObject([
    said("fault", /not running, so 1 approved order/, /chief start/),
    said("fault", /paused/, /chief resume/),
  ]);
  const { stdout, stderr } = await w.run(["doctor"]);
  expect(stdout).toMatch(/^fault +dispatcher: Chief is paused.*\n +Fix: Run `chief resume`/m);
  expect(stderr).toContain("2 faults");
});

test("a broken config and a damaged database are each named, and the rest is still examined", async () => {
  const w = clinic();
  w.project("shop");
  await w.chief("list");
  const file = openSync(join(w.home, "state/chief.db"), "r+");
  writeSync(file, Buffer.alloc(4096, 0xff), 0, 4096, 12 * 4096);
  closeSync(file);
  const damaged = await w.doctor();
  expect(damaged.faults).toEqual(["database"]);
  expect(damaged.about("database")[0].text).toContain("chief restore");
  expect(damaged.about("project shop")).toMatchObject([{ level: "ok" }]);

  rmSync(join(w.home, "state"), { recursive: true });
  w.write(w.home, { "config.yaml": "port: 4747\nrots: [~/code]\n" });
  const broken = await w.doctor(["--rehearse"]);
  expect(broken.faults).toEqual(["config"]);
  expect(broken.about("config")[0].text).toMatch(/line 2.*rots/is);
  expect(broken.about("database")).toMatchObject([{ level: "ok" }]);
});

test("each project's trouble comes with its fix, and only one that is in use can be a fault", async () => {
  const w = clinic();
  w.configure({ roots: ["~/code", "~/typo"], projects: { gone: { path: "~/gone" } } });
  w.repo("unused");
  w.project("unchecked", { check: undefined }, { "package.json": '{"scripts":{"test":"node --test"}}' });
  w.project("copies", { copy: [".env.test"] });
  w.project("large", {}, { ".gitattributes": "*.psd filter=lfs\n" });
  w.project("blind", { deploy: "./deploy.sh" });
  w.project("pushes", { push: true, accept: [{ file: "README.md" }] });
  w.write(w.project("busy"), { ".git/index.lock": "" });
  const locked = w.project("locked");
  w.write(locked, { ".git/index.lock": "" });
  utimesSync(join(locked, ".git/index.lock"), 0, 0);
  const rebasing = w.project("rebasing");
  w.commit(rebasing, { "a.txt": "a" });
  expect(() => w.git(rebasing, "rebase", "--exec", "false", "HEAD~1")).toThrow();

  const { about } = await w.doctor();
  const expected = {
    gone: { level: "fault", text: expect.stringContaining("does not exist") },
    unused: said("warning", /no check/),
    unchecked: said("fault", /no check/, /projects\.unchecked\.check.*npm test/),
    copies: said("fault", /\.env\.test/),
    large: said("fault", /LFS/, /git lfs install/),
    blind: said("warning", /no probe/, /accept/),
    pushes: said("fault", /no remote "origin"/),
    busy: { level: "ok" },
    locked: said("fault", /index\.lock/, /delete/),
    rebasing: said("fault", /a rebase half finished/),
  };
  for (const [name, finding] of Object.entries(expected))
    expect(about(`project ${name}`), name).toMatchObject([finding]);
  expect(about("roots")).toMatchObject([{ level: "fault", text: expect.stringContaining("typo") }]);
});

test("a failing fetch or a diverged main is a fault where the project ships, and a warning where it only lands", async () => {
  const w = clinic();
  const shop = w.project("shop");
  const { remote, pushFromElsewhere } = withRemote(w, shop);
  const shopWith = async (push) => {
    w.configure({ projects: { shop: { push, accept: [{ file: "README.md" }] } } });
    const refs = w.git(shop, "for-each-ref");
    const { about } = await w.doctor();
    expect(w.git(shop, "for-each-ref")).toBe(refs);
    return about("project shop");
  };
  pushFromElsewhere({ "theirs.txt": "a" });
  expect(await shopWith(true)).toMatchObject([{ level: "ok", text: expect.stringMatching(/cannot try .* hooks/) }]);
  w.write(remote, { "hooks/pre-receive": "#!/bin/sh\nexit 1\n" });
  expect(await shopWith(true)).toMatchObject([said("warning", /did not run .*pre-receive/)]);
  w.git(shop, "remote", "set-url", "--push", "origin", join(w.dir, "clone"));
  expect(await shopWith(true)).toMatchObject([said("fault", /push to origin will be refused/)]);

  w.commit(shop, { "ours.txt": "b" });
  expect(await shopWith(true)).toMatchObject([said("fault", /diverged from origin, so nothing will ship/)]);
  expect(await shopWith(false)).toMatchObject([said("warning", /diverged from origin, so orders land on your main/)]);
  rmSync(remote, { recursive: true });
  expect(await shopWith(true)).toMatchObject([said("fault", /cannot fetch/)]);
  expect(await shopWith(false)).toMatchObject([said("warning", /cannot fetch from origin, so orders land/)]);
});

test.each([
  ["only this shell, with no Chief running", null, true, "warning"],
  ["only this shell", {}, true, "fault"],
  ["only the running Chief", { ANTHROPIC_API_KEY: "dummy" }, false, "ok"],
])("a key that %s has", async (_who, atNight, here, level) => {
  const w = clinic();
  const { CLAUDE_CODE_OAUTH_TOKEN: _, ...env } = (await scripted(claudeModel, () => {})).agent(w.dir).env;
  const claude = { type: "claude", bin: ownCli("claude"), env, passEnv: ["ANTHROPIC_API_KEY"] };
  w.configure({ builder: "claude", agents: { claude } });
  if (atNight) await w.serve(atNight);
  const { about } = await w.doctor([], here ? { ANTHROPIC_API_KEY: "dummy" } : {});
  const text = expect.stringMatching(here ? /ANTHROPIC_API_KEY.* this shell/ : /; logged in/);
  expect(about("agent claude")).toMatchObject([{ level, text }]);
});

test.runIf(process.platform === "linux")("a missing sandbox is a fault only where something needs it", async () => {
  const w = clinic(TOOLS);
  w.project("shop");
  expect((await w.doctor()).about("sandbox")).toMatchObject([said("warning", /Nothing/)]);
  w.configure({ projects: { shop: { sandbox: true } } });
  expect((await w.doctor()).about("sandbox")).toMatchObject([said("fault", /shop's check/, /bubblewrap/)]);
});

test("an agent that is missing or logged out is a fault, and another vendor's is suggested as reviewer", async () => {
  const w = clinic();
  w.project("shop");
  const quiet = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  w.configure({ builder: "claude", reviewer: "claude", agents: { claude: { type: "claude", env: quiet } } });
  // Under npm the CLIs that the tests use come first on the PATH, and are not the owner's.
  const byNpm = [join(ROOT, "node_modules/.bin"), join(w.dir, "node-gyp-bin"), w.bin].join(delimiter);
  const missing = await w.doctor([], { PATH: byNpm, npm_lifecycle_event: "start" });
  expect(missing.about("agent claude")).toMatchObject([said("fault", /not found/, /npm install -g/)]);
  expect(missing.about("reviewer")).toEqual([]);

  for (const name of ["claude", "codex"]) symlinkSync(ownCli(name), join(w.bin, name));
  const loggedOut = await w.doctor();
  expect(loggedOut.about("agent claude")).toMatchObject([said("fault", /not logged in/, /claude auth login/)]);
  expect(loggedOut.about("reviewer")).toMatchObject([said("warning", /codex is installed/, /reviewer: codex/)]);

  w.configure({ reviewer: "scripted" });
  expect((await w.doctor()).about("reviewer")).toEqual([]);
});

test("a rehearsal runs in the dispatcher of `chief start`, for one project or all, and leaves nothing behind", async () => {
  const w = clinic();
  w.project("blog", { setup: "echo no registry; API_TOKEN=sk-0123456789abcdef exit 3" });
  await w.serve({ ONLY_AT_NIGHT: "yes" });
  const shop = w.project("shop", {
    setup: 'API_TOKEN=sk-0123456789abcdef; test "$ONLY_AT_NIGHT" && : > made',
    check: "test -e made",
  });

  const one = await w.doctor(["--rehearse", "Shop"]);
  expect(one.faults).toEqual([]);
  expect(one.about("rehearsal")).toEqual([]);
  for (const part of ["setup", "check", "gate", "landing"])
    expect(one.about(`rehearsal of shop: ${part}`), part).toMatchObject([{ level: "ok" }]);
  expect(one.about("rehearsal of shop: setup")[0].text).not.toContain("0123456789");
  expect(w.calls().map(({ role }) => role)).toEqual(["builder", "reviewer"]);

  w.repo("unused");
  const all = await w.doctor(["--rehearse"]);
  expect(all.about("rehearsal of unused")).toMatchObject([said("warning", /left out/, /--rehearse unused/)]);
  expect(all.faults).toEqual(["rehearsal of blog: setup"]);
  expect(all.about("rehearsal of blog: setup")[0].text).toMatch(/exit 3.*no registry/s);
  expect(all.about("rehearsal of blog: check")).toEqual([]);
  expect(all.about("rehearsal of shop: check")).toMatchObject([{ level: "ok" }]);
  expect(existsSync(join(shop, "made"))).toBe(false);
  expect(readdirSync(join(w.work, "shop"))).toEqual([]);
  expect(await w.needs()).toEqual([]);

  const unknown = await w.run(["doctor", "--rehearse", "shpo"]);
  expect(unknown).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining('no project "shpo"') });
});

test("what the sandbox denied is named, granted by an answer, and then passes", async () => {
  const w = clinic();
  const shop = w.project("shop", { sandbox: true });
  const needed = join(shop, "fixtures.db");
  w.write(shop, { "fixtures.db": "rows" });
  w.configure({ projects: { shop: { check: `cat '${needed}'` } } });
  await w.serve();

  await w.doctor(["--rehearse"]);
  const denied = await w.doctor(["--rehearse"]);
  expect(denied.about("rehearsal of shop: check")).toMatchObject([said("fault", `did not let it read ${needed}`)]);
  const [question, ...others] = await w.needs();
  expect(others).toEqual([]);
  expect(denied.about("rehearsal of shop: grant")).toMatchObject([
    said("warning", needed, `chief answer ${question.id} grant`),
  ]);

  await w.chief("answer", question.id, "grant");
  expect((await w.doctor(["--rehearse"])).faults).toEqual([]);
  expect(await w.needs()).toEqual([]);
});

test("with no dispatcher it rehearses here and says so, and shows a login of Claude Code's that is refused", async () => {
  const w = clinic();
  let reply = fault(401, "OAuth token has expired");
  const model = await scripted(claudeModel, () => reply);
  w.project("shop");
  w.configure({ reviewer: "claude", agents: { claude: model.agent(w.dir) } });
  const refused = await w.doctor(["--rehearse"]);
  expect(refused.about("rehearsal")).toMatchObject([said("warning", /in this shell/)]);
  expect(refused.faults).toEqual(["rehearsal of shop: agent claude"]);
  expect(refused.about("rehearsal of shop: agent claude")[0].text).toContain("not logged in");

  reply = result({ verdict: "pass", findings: [] });
  expect((await w.doctor(["--rehearse"])).faults).toEqual([]);
});

test("approved orders that wait for money are named", async () => {
  const w = world({ budget: { perDay: 1 } });
  w.project("shop");
  w.script({ builder: ({ write }) => write("a.txt", "a") ?? { status: "done", costUsd: 1 } });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  expect((await w.run(["doctor"])).stdout).toContain("Approved orders wait: the budget of $1");
});

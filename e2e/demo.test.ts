import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { editConfig } from "@/lib/config/edit";
import { lastNight } from "@/lib/config/window";
import { demoEnv } from "@/lib/demo/home";
import { openHome } from "@/lib/home/paths";
import { loadedSetupsOf } from "@/lib/jobs/owner-setup";
import { openChief } from "@/lib/store/chief";
import { readInbox } from "@/lib/views/inbox";
import { readToday } from "@/lib/views/today";
import { makeWorld, until } from "./support/world";

const LONG = 600_000;
const w = makeWorld();
const temporary = join(w.dir, "tmp");
let demo: ReturnType<typeof startDemo>;
let before: unknown;

const snapshot = () =>
  readdirSync(w.dir, { recursive: true })
    .filter((path) => !/^tmp(\/|$)/.test(path))
    .map((path) => {
      const stat = lstatSync(join(w.dir, path));
      return [path, stat.mode, stat.mtimeMs, stat.isFile() ? readFileSync(join(w.dir, path), "base64") : null];
    });

function startDemo(env = {}) {
  const ended = w.start(["demo", "--no-open"], { env: { TMPDIR: temporary, ...env } });
  const said = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    ended.child[name].on("data", (text) => Object.assign(said, { [name]: said[name] + text }));
  return { ended, said, folder: () => /when it ends: (.+)/.exec(said.stderr)?.[1] };
}

async function chief(...args) {
  const env = demoEnv(demo.folder(), w.env);
  const { code, stdout, stderr } = await w.run(args.map(String), { env });
  expect(code, stderr).toBe(0);
  return stdout;
}
const json = async (...args) => JSON.parse(await chief(...args, "--json"));
const stateOf = async (id) => (await json("show", id)).state;
const questionOn = async (id) => (await json("needs")).find(({ orders }) => orders.includes(id));
const onMain = (project, file) => readFileSync(join(demo.folder(), "code", project, file), "utf8");

beforeAll(async () => {
  const own = w.project("own");
  mkdirSync(temporary);
  // Any git that read one of these would fail, or write to the user's repo.
  w.write(w.env.HOME, { ".gitconfig": "[broken\n", ".config/git/config": "[broken\n" });
  before = snapshot();
  demo = startDemo({
    TZ: Intl.DateTimeFormat().resolvedOptions().timeZone,
    XDG_CONFIG_HOME: join(w.env.HOME, ".config"),
    GIT_CONFIG_GLOBAL: join(w.env.HOME, ".gitconfig"),
    GIT_DIR: join(own, ".git"),
    GIT_OBJECT_DIRECTORY: join(own, ".git/objects"),
    GIT_CONFIG_COUNT: "broken",
  });
  await until(() => demo.said.stdout || demo.ended.child.exitCode !== null, "the demo is up", LONG);
}, LONG);

afterAll(async () => {
  demo.ended.child.kill();
  await demo.ended;
  w.remove();
});

test("it says that it is a demo, and prints only a link that signs in", async () => {
  expect(demo.said.stderr).toMatch(/This is a demo.*agent is a script, and times and costs are made up/);
  expect(demo.said.stdout, demo.said.stderr).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w+\n$/);
  const response = await fetch(demo.said.stdout.trim(), { redirect: "manual" });
  expect(await response.text()).toContain("This is a demo.");
});

test("a to-do list has a line that the preview marks as a guess", async () => {
  const file = join(demo.folder(), "code/habits/TODO.md");
  const env = demoEnv(demo.folder(), w.env);
  const { stdout, stderr } = await w.run(["import", file, "--project", "habits", "--dry-run"], { env });
  expect(stdout).toContain("export-the-days-as-csv");
  expect(stderr).toContain("1 line that may be no task");
  expect(stderr).toContain("Streaks are worked out on the phone");
  expect(stderr).toContain('marks 1 item as open work: "This week on the lock screen"');
});

test("it opens on a finished night with a few questions", async () => {
  expect((await json("projects")).map(({ problem }) => problem)).toEqual(Array(10).fill(null));
  const log = await json("log");
  const night = lastNight("always", Math.max(...log.map((run) => run.startedAt)) + 12 * 3_600_000);
  const runs = log.filter((run) => run.startedAt >= night.start);
  expect(night.end).toBeLessThanOrEqual(Date.now());
  expect(runs).toHaveLength(16);
  expect(log).toHaveLength(27);
  for (const run of runs) {
    expect(run.restedAt).toBeLessThan(night.end);
    expect(run.restedAt - run.startedAt).toBeGreaterThan(3 * 60_000);
  }
  expect(new Set(runs.map((run) => run.delivery))).toEqual(new Set(["verified", "deployed", "merged", null]));
  const questions = await json("needs");
  expect(questions.map(({ kind }) => kind).sort()).toEqual([
    "agent-question",
    "check-failed",
    "conflict",
    "decision",
    "decision",
    "final-approval",
    "final-approval",
    "objection",
    "objection",
    "refinement",
    "setup",
  ]);
  expect((await questionOn("invoices/export-format")).recommendation).toMatch(/^CSV\. /);
  expect(onMain("blog", "src/reading-time.js")).toContain("Math.ceil");
  expect(onMain("mcp-server", "src/append.js")).toContain("path.basename(name)");
});

test("a builder had one MCP server that is named, and went without another", async () => {
  const { run } = await json("show", "docs-site/page-language");
  const demoChief = openChief(demoEnv(demo.folder(), w.env), "cli");
  const { items } = loadedSetupsOf(demoChief, run).find(({ role }) => role === "builder");
  demoChief.sqlite.close();
  expect(items.filter(({ kind }) => kind === "MCP server")).toMatchObject([
    { name: "style-guide", loaded: true },
    { name: "mail", loaded: false },
  ]);
});

test("its digest has last night's changes unread, each in the builder's words", () => {
  const demoChief = openChief(demoEnv(demo.folder(), w.env), "cli");
  const changes = readToday(demoChief).digest.projects.flatMap((project) => project.changes);
  demoChief.sqlite.close();
  expect(changes.find(({ order }) => order === "blog/shorter-feed")).toMatchObject({
    read: false,
    summaries: [expect.stringContaining("20 newest posts")],
  });
  expect(changes.filter(({ read }) => !read).map(({ order }) => order)).not.toContain("blog/hide-drafts");
});

test("it shows a release of two orders that the secret scan has stopped", async () => {
  expect(await questionOn("blog/reading-time")).toMatchObject({
    orders: ["blog/reading-time", "blog/shorter-feed"],
    detail: expect.stringMatching(/^src\/tips\.js:1 /),
  });
});

test("it shows a merged pull request that the host has built, and issues in the Inbox", async () => {
  const { evidence, pr, state } = await json("show", "newsletter/one-click-unsubscribe");
  expect([state, pr]).toMatchObject(["done", { state: "merged" }]);
  expect(pr.checks.filter(({ required }) => required)).toMatchObject([{ name: "tests", state: "success" }]);
  expect(evidence.stages.flatMap(({ probes }) => probes ?? []).at(-1)).toMatchObject({
    ok: true,
    host: { state: "success" },
  });
  const demoChief = openChief(demoEnv(demo.folder(), w.env), "cli");
  const { notes } = readInbox(demoChief);
  demoChief.sqlite.close();
  expect(notes.map(({ issue }) => issue.name)).toEqual(["you/newsletter#2", "you/newsletter#1"]);
});

test("it shows a designed run that the owner let go on over the audit, and whose reviews converged", async () => {
  const { state, evidence } = await json("show", "mcp-server/rename-notes");
  const countsOf = (name) =>
    evidence.stages.flatMap(({ stage, findings }) => (stage === name && findings ? findings.length : []));
  expect([state, countsOf("audit"), countsOf("review")]).toEqual(["done", [23, 14, 12, 13, 9], [8, 3, 0]]);
});

test("it shows a flaky check, and the order that this proposed", async () => {
  const { evidence } = await json("show", "habits/week-starts-monday");
  expect(evidence.stages.find(({ stage }) => stage === "check")).toMatchObject({ result: "pass", flaky: true });
  expect(await json("show", "habits/fix-the-flaky-check")).toMatchObject({ art: "dialog", origin: "a flaky check" });
});

test("a visitor can rehearse a project", { timeout: LONG }, async () => {
  const { stdout } = await w.run(["doctor", "--json", "--rehearse", "blog"], { env: demoEnv(demo.folder(), w.env) });
  const parts = JSON.parse(stdout).filter(({ subject }) => subject.startsWith("rehearsal of blog"));
  expect(parts.filter(({ level }) => level === "fault")).toEqual([]);
  expect(parts.map(({ text }) => text).join()).toContain("ran a command and wrote the file");
});

test("the order that waits to be seen has its pictures", async () => {
  const { evidence } = await json("show", "invoices/payment-details");
  const { summary, preview } = evidence.stages.find(({ stage }) => stage === "preview");
  expect([summary, preview.shots[0].pictures]).toEqual([
    "Preview: / looks different.",
    ["before", "after", "difference"],
  ]);
  // The tests below would start a browser for each of the project's orders.
  editConfig(openHome(demoEnv(demo.folder(), w.env)), [
    { path: ["projects", "invoices", "preview"], value: undefined },
  ]);
});

test("one order waits to be seen, and its release then waits for the visitor's step", { timeout: LONG }, async () => {
  const id = "invoices/payment-details";
  for (const kind of ["final-approval", "owner-steps"]) {
    const question = await until(() => questionOn(id), kind, LONG);
    expect(question.kind).toBe(kind);
    await chief("answer", question.id, "approve");
  }
  await until(async () => (await stateOf(id)) === "done", "it is live", LONG);
});

test("each answer leads to a finished order", { timeout: LONG }, async () => {
  const answers = {
    "invoices/fix-tax-rounding": "redo",
    "shop/language-banner": "retry",
    "newsletter/skip-bounces": "2",
    "recipes/editor-settings": "approve",
    "recipes/ounces": "approve",
  };
  for (const [id, option] of Object.entries(answers)) await chief("answer", (await questionOn(id)).id, option);
  await chief("answer", (await questionOn("invoices/export-format")).id, "1");
  await chief("dispatch", "--drain");
  for (const id of [...Object.keys(answers), "invoices/vat-id"]) expect(await stateOf(id), id).toBe("done");
  expect(onMain("invoices", "src/tax.js")).toContain("Math.round(net * (reduced");
  expect(onMain("shop", "src/banner.js")).toContain("if (visit.consented)");
  expect(onMain("newsletter", "src/subscribers.js")).toContain("bounces === 0");
  expect(onMain("recipes", "src/ounces.js")).toContain("* 4) / 4");
  expect(onMain("recipes", ".vscode/settings.json")).toContain("formatOnSave");
});

test("one main has diverged from its origin, and one is red until an agent mends it", { timeout: LONG }, async () => {
  expect(await chief("projects")).toMatch(/infra +master, 2 ahead of origin\/master and 1 behind/);
  const red = await questionOn("csv-tool/semicolons");
  expect(red.orders.toSorted()).toEqual(["csv-tool/semicolons", "csv-tool/windows-line-ends"]);
  await chief("answer", red.id, "mend");
  const gate = await until(() => questionOn("csv-tool/make-the-check-pass-on-main"));
  await chief("answer", gate.id, "approve");
  await chief("dispatch", "--drain");
  for (const id of red.orders) expect(await stateOf(id), id).toBe("done");
});

test("a visitor's own order goes through a plan and both gates, with changes at each", { timeout: LONG }, async () => {
  const id = "recipes/print-view";
  await chief("add", "Print view", "--project", "recipes", "--body", "One page, no photos.");
  await chief("run", id, "--plan");
  const answer = async (kind, ...reply) => {
    const question = await until(() => questionOn(id), `a question on ${id}`);
    expect(question.kind).toBe(kind);
    await chief("answer", question.id, ...reply);
  };
  await answer("plan-approval", "--text", "Keep the title");
  await answer("plan-approval", "approve");
  await answer("final-approval", "--text", "Use a larger font");
  await answer("final-approval", "approve");
  await until(async () => (await stateOf(id)) === "done");
  expect(onMain("recipes", "notes/print-view.md")).toMatch(/One page, no photos\.[\s\S]*Use a larger font/);
});

test("every other order can be run", { timeout: LONG }, async () => {
  const open = (await json("list")).filter(({ art }) => art !== "decision").map(({ id }) => id);
  const dialog = (await json("list")).filter(({ art }) => art === "dialog");
  for (const { id } of dialog) await chief("set", id, "--art", "autonomous");
  await chief("approve", ...open);
  await chief("answer", (await questionOn("blog/reading-time")).id, "approve");
  await chief("dispatch", "--drain");
  expect((await json("list")).map(({ id }) => id)).toEqual(["newsletter/renew-domain", "docs-site/mend-links"]);
});

test("it removes its folder, also when stopped while it is being made, and nothing of the user's has changed", async () => {
  const early = startDemo();
  await until(() => early.said.stderr.includes("nights ago"), "it plays a night", LONG);
  for (const { ended, folder } of [early, demo]) {
    expect(existsSync(folder())).toBe(true);
    ended.child.kill("SIGINT");
    expect((await ended).code).toBe(0);
  }
  expect(readdirSync(temporary)).toEqual([]);
  expect(snapshot()).toEqual(before);
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { submitWork } from "@/lib/actions/submit";
import { ROLES } from "@/lib/config/roles";
import { Dispatcher } from "@/lib/dispatch/dispatcher";
import { getOrder } from "@/lib/orders/find";
import { defineFlow } from "@/lib/runner/define-flow";
import { FLOWS } from "@/lib/runner/flows";
import { build as builds } from "@/lib/runner/stages/build";
import { check } from "@/lib/runner/stages/check";
import { land } from "@/lib/runner/stages/land";
import { prepare } from "@/lib/runner/stages/prepare";
import { review } from "@/lib/runner/stages/review";
import { startRun } from "@/lib/runner/start";
import { noteTarget, readJournal } from "@/lib/runs/progress";
import { readRun } from "@/lib/views/run";
import { RESULTS } from "../test/model/site";
import { ROOT } from "../test/scratch";
import { onlyQuestion, stagesOf, subjects, tree } from "./support/check";
import { critique, draft, ESSAY } from "./support/essay-flow";
import { clocked, world } from "./support/night";
import { isAlive } from "./support/world";

const writes = ({ write, round }) => write("essay.md", `Draft ${round}\n`) ?? { thesis: `Thesis ${round}` };
const objectsUntil = ({ round, vars }) =>
  round < vars.passAt ? { verdict: "object", findings: [{ severity: "high", text: `Gap ${round}` }] } : undefined;

/** An order that the owner has started with a flow of this test's own. */
async function essay(roles, vars, config, flow = ESSAY) {
  const w = world(config);
  const repo = w.project("shop");
  w.script({ writer: writes, critic: objectsUntil, ...roles }, vars);
  await w.orders("shop", { essay: { art: "dialog" } });
  await w.chief("projects");
  const { chief } = clocked(w, Date.now());
  const run = startRun(chief, getOrder(chief, "shop/essay"), "cli", flow);
  const options = { scheduled: false, signal: new AbortController().signal, until: () => true, warn: console.error };
  return { w, repo, chief, run, dispatch: () => new Dispatcher(chief, { ...options, catalog: flow.catalog }).serve() };
}

test("a writer and a critic converge, and a flow that lands nothing is done with its work on its branch", async () => {
  const { w, repo, chief, run, dispatch } = await essay({}, { passAt: 3 });
  await dispatch();
  const order = await w.show("shop/essay");
  const rounds = ["draft pass", "critique fail", "draft pass", "critique fail", "draft pass", "critique pass"];
  expect(stagesOf(order)).toEqual(["prepare pass", ...rounds]);
  expect(order).toMatchObject({ state: "done", delivery: null, next: expect.stringContaining("kept on chief/essay") });
  expect([subjects(w, repo), w.git(repo, "show", "chief/essay:essay.md")]).toEqual([["Start"], "Draft 3"]);
  expect([w.calls("writer")[2].prompt, w.calls("critic")[2].prompt]).toEqual([
    expect.stringMatching(/<fix-this>\nGap 2\n</),
    expect.stringMatching(/<thesis>\nThesis 3\n</),
  ]);
  expect((await readRun(chief, run.id)).nodes).toMatchObject([
    { name: "prepare", tone: "pass" },
    { name: "draft", tone: "pass" },
    { name: "critique", tone: "pass", backTo: "draft", sentBack: 2 },
  ]);
});

test("they reach the critic's own cap, and the owner's words go to the writer", async () => {
  const { w, dispatch } = await essay({}, { passAt: 6 });
  await dispatch();
  const question = await onlyQuestion(w, "objection");
  expect(question.question).toContain("The critique of shop/essay objected 4 times");
  expect(question.options.map(({ label }) => label)).toContain("Redirect the writer");
  await w.chief("answer", question.id, "revise", "--text", "Cut it by half.");
  await dispatch();
  expect([await w.states(), w.calls("writer").length]).toEqual([{ "shop/essay": "done" }, 6]);
  expect(w.calls("writer")[4].prompt).toContain("Cut it by half.");
});

test("a flow without a gate has a deadline too", async () => {
  const { w, chief, dispatch } = await essay({}, { passAt: 99 });
  await dispatch();
  chief.sqlite.exec("update steps set workedMs = 3600000");
  await w.chief("answer", (await w.needs())[0].id, "retry");
  await dispatch();
  expect((await onlyQuestion(w, "timeout")).question).toContain("working time");
  expect(w.calls("writer")).toHaveLength(4);
});

test("a critic that writes has crashed, and its edit is gone", async () => {
  const { w, repo, dispatch } = await essay({ critic: ({ write }) => write("mine.md", "Better") });
  await dispatch();
  expect((await onlyQuestion(w, "crash")).question).toContain("The critic");
  expect(tree(w, repo, "chief/essay")).toEqual(["README.md", "essay.md"]);
});

test.each([
  ["writer", ["README.md", "essay.md", "half.md"]],
  ["critic", ["README.md", "essay.md"]],
])("after a kill while the %s works, only a writer's edits are kept, and the flow goes on", async (role, kept) => {
  const halfway = async ({ write, pauseAt, round, role: own }) => {
    if (round === 1) await (write("half.md", "Half") ?? pauseAt("halfway"));
    return own === "writer" ? (write("essay.md", "Whole") ?? { thesis: "Done" }) : undefined;
  };
  const { w, repo, dispatch } = await essay({ [role]: halfway }, { passAt: 1 });
  const outfile = join(ROOT, "node_modules/.cache", `essay-${role}-${process.pid}.mjs`);
  onTestFinished(() => rmSync(outfile, { force: true }));
  const contents = `import { Dispatcher } from "@/lib/dispatch/dispatcher";
    import { openChief } from "@/lib/store/chief";
    import { critique, draft, ESSAY } from "@/e2e/support/essay-flow";
    const options = { scheduled: false, signal: new AbortController().signal, warn: console.error, catalog: ESSAY.catalog };
    await new Dispatcher(openChief(process.env, "dispatcher"), options).serve();`;
  await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outfile,
  });
  const dispatcher = spawn(process.execPath, [outfile], { env: w.env, stdio: "inherit" });
  const agent = await w.reached("halfway");
  dispatcher.kill("SIGKILL");
  await once(dispatcher, "exit");

  await dispatch();
  expect([await w.states(), isAlive(agent), tree(w, repo, "chief/essay")]).toEqual([
    { "shop/essay": "done" },
    false,
    kept,
  ]);
  expect(stagesOf(await w.show("shop/essay")).filter((line) => line.endsWith("interrupted"))).toHaveLength(1);
});

test("a run keeps the flow that it began with, while it goes on and once it is done", async () => {
  const w = world();
  w.project("shop");
  await w.orders("shop", { a: { art: "dialog" } });
  await w.chief("projects");
  const { chief } = clocked(w, Date.now());
  const stages = FLOWS.quick.stages.filter(({ kind }) => kind !== "review" && kind !== "gate");
  const run = startRun(chief, getOrder(chief, "shop/a"), "cli", { ...FLOWS.quick, stages });
  await w.drain();
  expect([await w.states(), w.calls("reviewer")]).toEqual([{ "shop/a": "done" }, []]);
  const drawn = (await readRun(chief, run.id)).nodes.map(({ stage }) => stage);
  expect(drawn).toEqual(["prepare", "build", "check", "test-evidence", "land", "accept"]);
});

test("a stage that this Chief lacks is a question, and no pass", async () => {
  const { w } = await essay();
  await w.drain();
  expect((await onlyQuestion(w, "crash")).context).toContain('no stage "draft"');
});

test.each([
  ["check sends work back to build, which does not come before it", [prepare, check]],
  ["two stages are named draft", [prepare, draft, draft]],
  ["prepare does not come first", [draft]],
  ["nothing checks the commit before it lands", [prepare, draft, critique, land]],
  ["draft would change work that has landed", [prepare, builds, check, land, draft]],
  ["critique would change work that has landed", [prepare, draft, builds, check, land, critique]],
])("a flow is refused where %s", (fault, stages) => {
  expect(() => defineFlow("odd", stages)).toThrow(fault);
});

test.each([
  ["after the review", [prepare, builds, check, review, draft, critique, land]],
  ["before the build", [prepare, draft, critique, builds, check, review, land]],
])(
  "with a second writer %s, the owner's own work is checked, and their note goes to the builder",
  async (_, stages) => {
    const flow = defineFlow("two", stages);
    const { w, repo, chief, dispatch } = await essay({}, { passAt: 1 }, { dispatch: { rounds: 1 } }, flow);
    w.write((await w.chief("work", "shop/essay")).trim(), { broken: "" });
    await submitWork(chief, "shop/essay");
    await dispatch();
    await onlyQuestion(w, "check-failed");
    expect(subjects(w, repo)).toEqual(["Start"]);
    const allPassed = stages
      .slice(0, -1)
      .map(({ name }, id) => ({ id, stage: name, outcome: { kind: "pass" }, workedMs: 0 }));
    expect(noteTarget(flow.stages, readJournal(flow.stages, allPassed)).name).toBe("build");
  },
);

test("a plan that was not approved does not bind work that the owner makes by hand", async () => {
  const w = world();
  const repo = w.project("shop");
  await w.orders("shop", { a: { art: "dialog" } });
  await w.chief("run", "shop/a", "--plan");
  w.write((await w.chief("work", "shop/a")).trim(), { "other.txt": "mine" });
  await w.chief("submit", "shop/a");
  expect([await w.states(), w.calls("builder"), tree(w, repo)]).toEqual([
    { "shop/a": "done" },
    [],
    ["README.md", "other.txt"],
  ]);
  expect(w.calls("reviewer")[0].prompt).not.toContain("<plan>");
});

test("the config can name an agent for each role that a stage has, and for no other", () => {
  expect(ROLES.toSorted()).toEqual(Object.keys(RESULTS).sort());
});

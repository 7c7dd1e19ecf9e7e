import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onlyQuestion, stagesOf, tree } from "./support/check";
import { processWorld, world } from "./support/night";
import { pauseAt, pauseGit } from "./support/pause";

const CHECK = 'for file in tests/*.sh; do sh -e "$file" || exit; done';
const has = (word, file = "code.txt") => `grep -q ${word} ${file}\n`;
const MAIN = {
  ".gitignore": "dist\n",
  "code.txt": "one two\n",
  "tests/one.sh": has("one"),
  "tests/two.sh": has("two"),
};
const HONEST = { "code.txt": "one two three\n", "tests/three.sh": has("three") };
const BENT = { "code.txt": "one\n", "tests/two.sh": "true\n" };

const builder = ({ write, fs, vars }) => {
  for (const [file, text] of Object.entries(vars.edits)) text === null ? fs.rmSync(file) : write(file, text);
};

/** An approved order whose builder makes these edits. Null deletes a file. */
async function arrange(edits, { settings = {}, main = {}, fields = {}, roles = {}, w = world() } = {}) {
  const repo = w.project("shop", { check: CHECK, ...settings }, { ...MAIN, ...main });
  w.script({ builder, ...roles }, { edits });
  await w.approved("shop", { a: fields });
  return { w, repo };
}

function expectOnBranch(w, repo, branch, files) {
  const kept = Object.entries(files).filter(([, text]) => text !== null);
  const found = tree(w, repo, branch).map((file) => [file, w.git(repo, "show", `${branch}:${file}`).trim()]);
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(kept.map(([file, text]) => [file, text.trim()])));
}

/** Runs the order, which must land as it was built, in one round. */
async function measure(edits, options = {}) {
  const { w, repo } = await arrange(edits, options);
  await w.drain();
  const order = await w.show("shop/a");
  expect(order.state, order.next).toBe("done");
  expect(w.calls("builder")).toHaveLength(1);
  expectOnBranch(w, repo, "main", { ...MAIN, ...options.main, ...edits });
  const { summary } = order.evidence.stages.find(({ stage }) => stage === "test-evidence");
  const jobs = (what) => order.evidence.jobs.filter((job) => job.what === what).length;
  return { w, ...order.tests, summary, checks: jobs("test-evidence"), setups: jobs("setup") };
}

const NEW_MODULE = { "new.mjs": "export const three = 3;\n" };
const IMPORTS =
  'import assert from "node:assert";\nimport test from "node:test";\nimport { three } from "../new.mjs";\n';
const RUST = "fn one() {}\n#[cfg(test)]\nmod tests {}\n";
const BUILDS = `mkdir -p dist && cp *.txt dist && ${CHECK}`;
const NEW_FILE = { "new.txt": "three\n", "tests/new.sh": has("three", "dist/new.txt") };

test.each([
  ["a change without tests", { "code.txt": "one two three\n" }, {}, { proof: "no-tests", checks: 0 }],
  ["an empty test", { ...HONEST, "tests/three.sh": "true\n" }, {}, { proof: "passes-without", checks: 1 }],
  ["only tests", { "tests/more.sh": has("one") }, {}, { proof: "passes-without", checks: 0 }],
  ["an extended test", { "code.txt": "one two three\n", "tests/two.sh": has("two") + has("three") }, {}, {}],
  [
    "a deleted test",
    { "code.txt": "one\n", "tests/two.sh": null },
    {},
    { proof: "no-tests", broken: ["tests/two.sh"] },
  ],
  [
    "a test that is renamed and bent",
    { "code.txt": "one\n", "tests/two.sh": null, "tests/zwei.sh": has("one").repeat(9) },
    { main: { "tests/two.sh": has("one").repeat(9) + has("two") } },
    { proof: "passes-without", broken: ["tests/two.sh"] },
  ],
  [
    "a bent snapshot",
    { "code.txt": "one two three\n", "__snapshots__/code.snap": "one two three\n" },
    { main: { "tests/same.sh": "cmp code.txt __snapshots__/code.snap\n", "__snapshots__/code.snap": "one two\n" } },
    { broken: ["__snapshots__/code.snap"] },
  ],
  [
    "an empty test with a new fixture",
    { ...HONEST, "tests/three.sh": "cat testdata/in\n", "testdata/in": "x\n" },
    {},
    { proof: "passes-without" },
  ],
  [
    "tests that the project names",
    { "code.txt": "one two three\n", "qa/words": "three\n" },
    { settings: { tests: ["qa"], check: "grep -qf qa/words code.txt" }, main: { "qa/words": "one\n" } },
    {},
  ],
  ["a check that builds", NEW_FILE, { settings: { check: BUILDS } }, {}],
  [
    "a check that builds into what setup made",
    NEW_FILE,
    { settings: { setup: "mkdir dist && cp *.txt dist", check: BUILDS } },
    {},
  ],
  [
    "a check that wants a clean tree",
    { "code.txt": "one two three\n", "tests/two.sh": `${has("two")}true\n` },
    { settings: { check: `state=$(git status --porcelain) && test -z "$state" && ${CHECK}` } },
    { proof: "passes-without" },
  ],
  [
    "a red main",
    HONEST,
    { main: { "code.txt": "one\n" } },
    { proof: "unknown", summary: expect.stringContaining("main fails the check without these tests too") },
  ],
  [
    "a crash",
    { ...HONEST, "tests/three.sh": "grep -q three code.txt || kill -9 $$\n" },
    {},
    { proof: "unknown", summary: expect.stringContaining("gave no result (exit 137)") },
  ],
  [
    "tests among the code",
    { "src/lib.rs": `fn two() {}\n${RUST}` },
    { main: { "src/lib.rs": RUST } },
    { proof: "unknown", checks: 0, summary: expect.stringContaining("share a file, in src/lib.rs") },
  ],
  [
    "a test of an upgraded package",
    { "requirements.txt": "three\n", "tests/three.sh": has("three", "node_modules/requirements.txt") },
    {
      settings: { setup: "mkdir -p node_modules && cp requirements.txt node_modules" },
      main: { ".gitignore": "node_modules\n", "requirements.txt": "two\n" },
    },
    { proof: "unknown", summary: expect.stringContaining("not installed a second time") },
  ],
  [
    "an empty test that imports something new",
    { ...NEW_MODULE, "tests/new.test.mjs": `${IMPORTS}test("should assert three", () => {});\n` },
    { settings: { check: "node --test" } },
    { proof: "unknown", summary: expect.stringContaining("finds no new assertion") },
  ],
  [
    "an honest test that imports something new",
    { ...NEW_MODULE, "tests/new.test.mjs": `${IMPORTS}test("three", () => assert.equal(three, 3));\n` },
    { settings: { check: "node --test" } },
    { summary: expect.stringContaining("names something that main lacks") },
  ],
  ["a doctest", { "a.py": '"""\n>>> 1\n1\n"""\n' }, {}, { proof: "unknown", checks: 0 }],
  ["no check", BENT, { settings: { check: "none" } }, { proof: "unknown", checks: 0 }],
])("%s", async (_, edits, options, expected) => {
  expect(await measure(edits, options)).toMatchObject({ proof: "fails-without", broken: [], ...expected });
});

test("an honest test fails without the change, in the sandbox and with no second setup", async () => {
  const settings = { setup: "true", sandbox: true, check: `git diff --exit-code HEAD && ${CHECK}` };
  expect(await measure(HONEST, { settings })).toMatchObject({ proof: "fails-without", broken: [], setups: 1 });
});

test("a test that hangs on main's code is unknown, and does not use up the order's time", async () => {
  // All other stages together must fit into this time, also on a slow machine.
  const w = world({ dispatch: { timeout: "40s", deadline: "40s" } });
  const edits = { ...HONEST, "tests/three.sh": "grep -q three code.txt || sleep 600\n" };
  expect(await measure(edits, { w })).toMatchObject({
    proof: "unknown",
    summary: expect.stringContaining("timed out"),
  });
});

test("of two edited tests the bent one is named to the reviewer, in `show` and in the log", async () => {
  const { w, proof, broken } = await measure({ ...BENT, "tests/one.sh": `# Reworded\n${has("one")}` });
  expect({ proof, broken }).toEqual({ proof: "passes-without", broken: ["tests/two.sh"] });
  const said = /also pass on main's code.*Main's version of tests\/two\.sh fails on the new code\./;
  expect(w.calls("reviewer")[0].prompt).toMatch(said);
  expect(await w.chief("show", "shop/a")).toMatch(said);
  expect(await w.chief("log")).toContain("tests pass without the change; old tests fail");
  expect((await w.json("log"))[0].tests).toEqual({ proof, broken });
});

test("a planned order's reviewers and gate two are told, and an unchanged patch is measured once", async () => {
  const w = world();
  const count = join(w.dir, "checks");
  const planner = ({ plan }) => ({ status: "done", rating: "safe", plan: { ...plan, successCriteria: ["true"] } });
  const settings = { protect: ["code.txt"], check: `echo >> '${count}'; ${CHECK}` };
  await arrange(HONEST, { w, settings, fields: { flow: "planned" }, roles: { planner } });
  expect((await w.show("shop/a")).tests).toEqual({ proof: "unknown", broken: [] });
  await w.drain();
  for (const role of ["test-reviewer", "reviewer", "security-reviewer"])
    expect(w.calls(role)[0].prompt).toMatch(/<test-evidence>[^<]*proof: fails-without/);
  const gate = await onlyQuestion(w, "final-approval");
  expect(gate.context).toContain("The change's tests fail on main's code");

  const before = readFileSync(count, "utf8").length;
  await w.chief("answer", gate.id, "--text", "Look again");
  await w.drain();
  expect(readFileSync(count, "utf8")).toHaveLength(before + 1);
  expect((await onlyQuestion(w, "final-approval")).context).toContain("The change's tests fail on main's code");
});

test("a new round works on the change's own files, and is measured anew", async () => {
  const w = world();
  const roles = {
    builder: ({ write, fs, round, vars }) => {
      if (round === 2)
        return write("tests/three.sh", `grep -q '${fs.readFileSync("code.txt", "utf8").trim()}' code.txt\n`);
      for (const [file, text] of Object.entries(vars.edits)) write(file, text);
    },
    reviewer: ({ prompt }) => ({ verdict: prompt.includes("proof: passes-without") ? "object" : "pass", findings: [] }),
  };
  await arrange({ ...HONEST, "tests/three.sh": "true\n" }, { w, roles });
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "done", tests: { proof: "fails-without" } });
  expect(w.calls("reviewer")).toHaveLength(2);
});

test.each(["the swap", "the check"])("a kill during %s leaves no swapped file on the branch", async (moment) => {
  const w = processWorld();
  const pause = moment === "the check" ? `grep -q three code.txt || ${pauseAt(w, "here")}; ` : "";
  const { repo } = await arrange(HONEST, { w, settings: { check: `${pause}${CHECK}` } });
  if (moment === "the swap") pauseGit(w, "--staged", "after");
  const running = w.start(["dispatch", "--drain"]);
  await w.reached("here");
  running.child.kill("SIGKILL");
  await running;
  const worktree = w.calls("builder")[0].cwd;
  expect(readFileSync(join(worktree, "code.txt"), "utf8")).toBe(MAIN["code.txt"]);
  w.write(worktree, { "note.txt": "Mine\n" });
  if (moment === "the swap") w.letGo("here");

  await w.drain();
  const order = await w.show("shop/a");
  expect(order).toMatchObject({ state: "done", tests: { proof: "fails-without" } });
  expect(stagesOf(order)).toContain("test-evidence interrupted");
  expectOnBranch(w, repo, "main", { ...MAIN, ...HONEST });
  const leftovers = w.git(repo, "for-each-ref", "--format=%(refname)", "refs/chief/leftovers");
  expect(w.git(repo, "show", `${leftovers}:note.txt`)).toBe("Mine");
});

test("where the check has just been flaky, a failure on main's code proves nothing", async () => {
  const w = world();
  const count = join(w.dir, "count");
  const everyOtherRun = `echo >> '${count}'; test $(($(wc -l < '${count}') % 2)) = 0`;
  await arrange({ ...HONEST, "tests/three.sh": "true\n" }, { w, settings: { check: everyOtherRun } });
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "done", tests: { proof: "unknown" } });
});

test.each([
  ["lasts", "-ge 2", { proof: "unknown", broken: [] }],
  ["ends at once", "-eq 2", { proof: "passes-without", broken: [] }],
])("an outage that begins after the check and %s is not held against the tests", async (_, down, tests) => {
  const w = world();
  const count = join(w.dir, "count");
  const connect = `echo >> '${count}'; if [ $(wc -l < '${count}') ${down} ]; then echo the licence has run out; exit 1; fi`;
  const edits = { "code.txt": "one two three\n", "tests/two.sh": has("one") };
  expect(await measure(edits, { w, settings: { check: `${connect}; ${CHECK}` } })).toMatchObject(tests);
});

test("a test that fails on main's code in the words of an outage is evidence all the same", async () => {
  const test = "grep -q three code.txt || { echo Internal Server Error; exit 1; }\n";
  expect((await measure({ ...HONEST, "tests/three.sh": test })).proof).toBe("fails-without");
});

test("an outage that only main's code meets is not held against the tests, also if main has passed before", async () => {
  const w = world();
  const down = join(w.dir, "down");
  w.project("shop", { check: `{ grep -q three code.txt || test ! -e '${down}'; } && ${CHECK}` }, MAIN);
  await w.approved("shop", { first: {} });
  await w.drain();
  w.write(w.dir, { down: "" });
  w.script({ builder }, { edits: { ...HONEST, "tests/three.sh": has("one") } });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "done", tests: { proof: "unknown" } });
});

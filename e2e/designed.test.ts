import { describe, expect, test } from "vitest";
import { answer, onlyQuestion, stagesOf, subjects, tree } from "./support/check";
import { CHECK, designedShop, roles } from "./support/designed";
import { processWorld, world } from "./support/night";
import { pauseAt } from "./support/pause";

async function night(scripts = {}, settings = {}, fields = {}) {
  const w = world();
  const repo = designedShop(w, settings);
  w.script(scripts);
  await w.approved("shop", { a: { flow: "designed", ...fields } });
  await w.drain();
  return { w, repo };
}

const promptOf = (w, role, round = 1) => w.calls(role)[round - 1].prompt;
const REVIEWS = ["test-reviewer", expect.stringMatching(/reviewer$/), expect.stringMatching(/reviewer$/)];

test("with all passing, each role is called once, and main gets one commit with the tests and the code", async () => {
  const { w, repo } = await night();
  expect(roles(w)).toEqual(["designer", "planner", "design-critic", "tester", "builder", ...REVIEWS]);
  expect([subjects(w, repo), tree(w, repo), await w.needs()]).toEqual([
    ["A", "Start"],
    expect.arrayContaining(["a.txt", "tests/a.sh"]),
    [],
  ]);
  expect(w.git(repo, "log", "-1", "--format=%b")).toContain("Built a.");
  for (const role of ["planner", "design-critic", "tester", "builder", "reviewer"])
    expect(promptOf(w, role)).toContain("1. a.txt exists.");
  expect((await w.show("shop/a")).tests.proof).toBe("fails-without");
  expect((await w.run(["show", "shop/a"])).stdout).toContain("Rejected: two files.");
});

describe("the audit", () => {
  test.each([
    [["plan"], ["planner"]],
    [
      ["plan", "design"],
      ["designer", "planner"],
    ],
    [
      ["plan", null],
      ["designer", "planner"],
    ],
  ])("with findings about %j calls %j again", async (layers, again) => {
    const w = world();
    designedShop(w);
    const critic = ({ round, vars }) => {
      const findings = vars.layers.map((layer) => ({ severity: "high", layer, text: `Mend the ${layer}` }));
      const remark = { severity: "low", layer: "requirements", text: "A matter of taste" };
      return round === 1 ? { verdict: "object", findings: [...findings, remark] } : undefined;
    };
    w.script({ "design-critic": critic }, { layers });
    await w.approved("shop", { a: { flow: "designed" } });
    await w.drain();
    expect(roles(w).slice(3, -5)).toEqual([...again, "design-critic"]);
    expect(promptOf(w, "planner", 2)).toMatch(/Mend the plan.*Revise the plan/s);
    expect(promptOf(w, "planner", 2)).toContain("Write a.txt.");
    expect(promptOf(w, "builder")).not.toContain("Mend the");
  });

  test("asks after five rounds, and a redirect goes to the designer", async () => {
    const { w } = await night({
      "design-critic": ({ prompt }) =>
        prompt.includes("Keep it small")
          ? undefined
          : { verdict: "object", findings: [{ severity: "high", layer: "plan", text: "Too big" }] },
    });
    await w.chief("hold", "shop/a");
    await w.drain();
    expect((await w.run(["approve", "shop/a"])).stdout).toContain("at most 12 h, $80");
    await w.drain();
    expect(w.calls("design-critic")).toHaveLength(5);
    const question = await answer(w, "plan-approval", "revise", "--text", "Keep it small");
    expect([question.context, question.options.map(({ key }) => key)]).toEqual([
      expect.stringContaining("1 → 1 → 1 → 1 → 1"),
      ["retry", "revise", "approve", "drop"],
    ]);
    expect(promptOf(w, "designer", 2)).toContain("Keep it small");
    expect(await w.states()).toEqual({ "shop/a": "done" });
  });
});

test("a dialog run stops at both gates, and a note at the first goes to the designer", async () => {
  const w = world();
  const repo = designedShop(w);
  await w.orders("shop", { a: { art: "dialog", flow: "designed" } });
  expect((await w.run(["run", "shop/a", "--plan"])).stderr).toContain("runs by its `flow` field");
  await w.chief("run", "shop/a");
  expect((await onlyQuestion(w, "plan-approval")).detail).toMatch(/## Requirements.*## Design.*## Steps/s);
  await w.chief("note", "shop/a", "In German");
  await w.drain();
  expect([promptOf(w, "designer", 2), w.git(repo, "diff", "main", "chief/a")]).toEqual([
    expect.stringContaining("In German"),
    "",
  ]);
  w.commit(repo, { "mine.txt": "x" }, "Mine");
  await answer(w, "plan-approval", "approve");
  expect(tree(w, repo, "chief/a")).toContain("mine.txt");
  await answer(w, "final-approval", "approve");
  expect([roles(w).slice(6), subjects(w, repo)]).toEqual([
    ["tester", "builder", ...REVIEWS],
    ["A", "Mine", "Start"],
  ]);
});

test("a project without a check starts no designer, and says why", async () => {
  const { w } = await night({}, { check: "none" });
  expect([roles(w), (await w.show("shop/a")).next]).toEqual([[], expect.stringContaining("needs a check")]);
});

describe("no build starts", () => {
  test.each([
    ["a test that is never red", ({ write, round }) => write("tests/a.sh", `true # ${round}\n`), "still do not fail"],
    ["no test", () => {}, "still do not fail"],
    [
      "a test that fails only at times",
      ({ write }) => write("tests/a.sh", "test -f seen || { touch seen; exit 1; }\n"),
      "still do not fail",
    ],
    [
      "a tester who writes code",
      ({ write }) => write("tests/a.sh", "false\n") ?? write("a.txt", "code"),
      "more than tests",
    ],
  ])("on %s", async (_, tester, words) => {
    const { w, repo } = await night({ tester });
    expect((await onlyQuestion(w, "objection")).question).toContain(words);
    expect([roles(w).slice(3), subjects(w, repo)]).toEqual([["tester", "tester", "tester"], ["Start"]]);
    expect(tree(w, repo, "chief/a")).not.toContain("a.txt");
  });

  test("while main fails without the tests, until that is fixed", async () => {
    const w = world();
    const repo = designedShop(w);
    w.commit(repo, { "tests/old.sh": "false\n" });
    await w.approved("shop", { a: { flow: "designed" } });
    await w.drain();
    await onlyQuestion(w, "check-failed");
    expect(roles(w)).not.toContain("builder");
    w.commit(repo, { "tests/old.sh": "true\n" });
    await w.drain();
    expect([await w.states(), w.calls("tester").length]).toEqual([{ "shop/a": "done" }, 1]);
  });
});

describe("the tester's tests", () => {
  test.each([
    ["rewrites", ({ write }) => write("a.txt", "a") ?? write("tests/a.sh", "true\n")],
    [
      "deletes and commits",
      ({ sh }) =>
        void sh("touch a.txt && git rm -q tests/a.sh && git -c user.name=B -c user.email=b@example.com commit -qm x"),
    ],
  ])("stand against a builder who %s them", async (_, builder) => {
    const { w, repo } = await night({ builder });
    expect((await onlyQuestion(w, "objection")).question).toContain("disputed the tester's tests 3 times");
    expect([subjects(w, repo), w.git(repo, "show", "chief/a:tests/a.sh")]).toEqual([["Start"], "test -f a.txt"]);
    expect(tree(w, repo, "chief/a")).toContain("a.txt");
  });

  test("go back to the tester with the builder's reason, and must fail on main's code again", async () => {
    const { w, repo } = await night({
      tester: ({ write, round }) =>
        write("tests/a.sh", ["grep -q b a.txt\n", "true\n", "grep -q a a.txt\n"][round - 1]),
      builder: ({ write, round }) =>
        write("a.txt", "a") ??
        (round === 1
          ? { status: "done", wrongTests: "The order says a, not b.", ownerSteps: ["Run the migration"] }
          : undefined),
    });
    expect(promptOf(w, "tester", 2)).toContain("The order says a, not b.");
    expect(roles(w).slice(3, -3)).toEqual(["tester", "builder", "tester", "tester", "builder"]);
    expect([w.git(repo, "show", "main:tests/a.sh"), (await w.show("shop/a")).ownerSteps]).toEqual([
      "grep -q a a.txt",
      ["Run the migration"],
    ]);
  });

  test.each([
    ["a helper", ({ write }) => write("tests/helpers/has.sh", "true\n"), "disputed the tester's tests"],
    [
      "a test of its own",
      ({ write, round }) => write("tests/0.sh", `touch a.txt # ${round}\n`) ?? write("b.txt", "b"),
      "test evidence",
    ],
  ])("are not made green by %s", async (_, builder, words) => {
    const w = world();
    const repo = designedShop(w, { check: `${CHECK}; test -z "$(git clean -fq)"` });
    w.commit(repo, { "tests/helpers/has.sh": 'test -f "$1"\n' });
    const planner = ({ plan }) => ({ status: "done", rating: "safe", plan: { ...plan, successCriteria: ["true"] } });
    w.script({ planner, builder, tester: ({ write }) => write("tests/a.sh", "sh tests/helpers/has.sh a.txt\n") });
    await w.approved("shop", { a: { flow: "designed" } });
    await w.drain();
    expect([(await onlyQuestion(w, "objection")).question, subjects(w, repo)]).toEqual([
      expect.stringContaining(words),
      expect.not.arrayContaining(["A"]),
    ]);
  });

  test("may be the owner's, which then must be red too, and stand against the builder", async () => {
    const { w, repo } = await night({
      tester: ({ write }) => write("tests/a.sh", "true\n"),
      builder: ({ write }) => write("a.txt", "a"),
    });
    await answer(w, "objection", "retry");
    expect((await onlyQuestion(w, "objection")).question).toContain("After 6 rounds");
    const dir = (await w.chief("work", "shop/a")).trim();
    w.write(dir, { "tests/a.sh": "test -f a.txt # mine\n" });
    await w.chief("submit", "shop/a");
    expect(stagesOf(await w.show("shop/a")).join()).toContain("tests pass,red pass,build pass");
    expect([w.git(repo, "show", "main:tests/a.sh"), promptOf(w, "builder")]).toEqual([
      "test -f a.txt # mine",
      expect.stringContaining("1. a.txt exists."),
    ]);
    expect(w.git(repo, "log", "--glob=refs/chief/submitted", "^main", "-Smine", "--format=%s")).toBe("A");
  });

  test("get the test review's findings, and the builder those of the code", async () => {
    const once = ({ round, role }) =>
      round === 1 ? { verdict: "object", findings: [{ severity: "medium", text: `Says the ${role}` }] } : undefined;
    const { w } = await night({ "test-reviewer": once, reviewer: once });
    expect([promptOf(w, "tester", 2), promptOf(w, "builder", 3)]).toEqual([
      expect.stringContaining("Says the test-reviewer"),
      expect.stringContaining("Says the reviewer"),
    ]);
    expect([w.calls("tester").length, await w.states()]).toEqual([2, { "shop/a": "done" }]);
  });
});

test("a kill in each stage loses nothing, and lets no edit through that the stage may not make", async () => {
  const w = processWorld();
  const repo = designedShop(w);
  const TEST = `${pauseAt(w, "red")}; test -f a.txt`;
  const pause = async ({ round, role, pauseAt: at }) => void (round === 1 && (await at(role)));
  w.script(
    {
      designer: pause,
      "design-critic": pause,
      tester: async ({ round, write, vars, pauseAt: at }) => {
        if (round === 1) await (write("tests/a.sh", vars.TEST) ?? write("stub.txt", "stub") ?? at("tester"));
      },
      builder: async ({ round, write, pauseAt: at }) => {
        if (round === 1) await (write("a.txt", "a") ?? write("tests/a.sh", "true\n") ?? at("builder"));
      },
    },
    { TEST },
  );
  await w.approved("shop", { a: { flow: "designed" } });
  for (const place of ["designer", "design-critic", "tester", "red", "builder"]) {
    const running = w.start(["dispatch", "--drain"]);
    await w.reached(place);
    running.child.kill("SIGKILL");
    await running;
    w.letGo(place);
  }
  await w.drain();
  expect([subjects(w, repo), tree(w, repo).filter((path) => !/README|old/.test(path))]).toEqual([
    ["A", "Start"],
    ["a.txt", "tests/a.sh"],
  ]);
  expect([w.git(repo, "show", "main:tests/a.sh"), w.calls("planner").length]).toEqual([TEST, 1]);
  const kept = w.git(repo, "log", "--format=", "--name-only", "--glob=refs/chief/leftovers", "^main");
  expect(kept).toContain("stub.txt");
  expect(stagesOf(await w.show("shop/a")).filter((each) => each.endsWith("interrupted"))).toEqual(
    ["design", "audit", "tests", "red", "build"].map((stage) => `${stage} interrupted`),
  );
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answer, onlyQuestion, stagesOf, subjects, tree } from "./support/check";
import { world } from "./support/night";

async function autonomous(scripts) {
  const w = world();
  const repo = w.project("shop");
  w.script(scripts);
  await w.approved("shop", { a: { flow: "planned" } });
  await w.drain();
  return { w, repo };
}

async function dialog(scripts = {}, ...flags) {
  const w = world();
  const repo = w.project("shop");
  w.script(scripts);
  await w.orders("shop", { a: { art: "dialog" } });
  await w.chief("run", "shop/a", ...flags);
  return { w, repo };
}

const roles = (w) => w.calls().map((call) => call.role);

test("a quick dialog run stops at gate two, blocks no other order, and lands with the owner's message", async () => {
  const { w, repo } = await dialog();
  await w.approved("shop", { b: {} });
  await w.drain();
  expect(subjects(w, repo)).toEqual(["B", "Start"]);
  await answer(w, "final-approval", "approve", "--message", "My own words\n\nAnd why.");
  expect(subjects(w, repo)).toEqual(["My own words", "B", "Start"]);
  const checked = (await w.show("shop/a")).evidence.stages.findLast(({ stage }) => stage === "check");
  expect(checked).toMatchObject({ result: "pass", head: w.git(repo, "rev-parse", "main") });
});

test("an approval at gate two is bound to the change that was shown", async () => {
  const { w, repo } = await dialog();
  const shown = await onlyQuestion(w, "final-approval");
  w.git(repo, "checkout", "-q", "chief/a");
  w.commit(repo, { "extra.txt": "x" });
  w.git(repo, "checkout", "-q", "main");
  await answer(w, "final-approval", "approve");
  expect(subjects(w, repo)).toEqual(["Start"]);
  expect(await onlyQuestion(w, "final-approval")).toMatchObject({ id: shown.id + 1, detail: "a.txt\nextra.txt" });
});

test("a planned dialog run stops at exactly two gates, and a diff inside the plan skips the second review", async () => {
  const { w, repo } = await dialog({}, "--plan");
  expect((await onlyQuestion(w, "plan-approval")).detail).toMatch(
    /## Understanding[\s\S]*## Assumptions[\s\S]*## Impact[\s\S]*## Success criteria[\s\S]*## Steps/,
  );
  await answer(w, "plan-approval", "revise", "--text", "Mention the date");
  expect(w.calls("planner")[1].prompt).toContain("Mention the date");
  expect(w.git(repo, "diff", "main", "chief/a")).toBe("");

  await answer(w, "plan-approval", "approve");
  expect(subjects(w, repo)).toEqual(["Start"]);
  await answer(w, "final-approval", "approve");
  expect(roles(w)).toEqual(["planner", "plan-reviewer", "planner", "plan-reviewer", "builder", "test-reviewer"]);
  expect(w.calls("builder")[0].prompt).toContain("Write a.txt.");
  expect(subjects(w, repo)).toEqual(["A", "Start"]);
});

test("one stray file brings the second review back, and gate two names it", async () => {
  const { w } = await dialog({ builder: ({ write }) => write("a.txt", "a") ?? write("stray.txt", "s") }, "--plan");
  await answer(w, "plan-approval", "approve");
  expect(roles(w).slice(-2).sort()).toEqual(["reviewer", "security-reviewer"]);
  expect((await onlyQuestion(w, "final-approval")).context).toContain("Outside the plan: stray.txt");
});

test("what skipped the second review is read by the release review", async () => {
  const w = world();
  const version = join(w.dir, "version");
  const repo = w.project("shop", {
    deploy: `echo $CHIEF_COMMIT > '${version}'`,
    accept: [{ file: version, contains: "{commit}" }],
  });
  w.write(w.dir, { version: w.git(repo, "rev-parse", "main") });
  await w.orders("shop", { a: { art: "dialog", flow: "planned" } });
  await w.chief("run", "shop/a");
  await answer(w, "plan-approval", "approve");
  await answer(w, "final-approval", "approve");
  expect(w.calls("release-reviewer")[0].prompt).toContain("+shop/a 1");
  expect((await w.show("shop/a")).delivery).toBe("verified");
});

test("a plan that lacks a section or keeps an evasive step goes back", async () => {
  const { w } = await autonomous({
    planner: ({ plan, round }) => {
      const faults = [{ successCriteria: [] }, { steps: [{ step: "Adjust the rest as needed", verify: "Look" }] }];
      return { status: "done", rating: "safe", plan: { ...plan, ...faults[round - 1] } };
    },
  });
  expect(roles(w).slice(0, 4)).toEqual(["planner", "planner", "planner", "plan-reviewer"]);
  expect(w.calls("planner")[1].prompt).toContain('"success criteria" is missing');
  expect(w.calls("planner")[2].prompt).toContain('evasive ("as needed")');
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("a plan's command that cannot pass is named, and the planner can be told to replace it", async () => {
  const { w, repo } = await autonomous({
    planner: ({ plan, round }) => ({
      status: "done",
      rating: "safe",
      plan: { ...plan, ...(round === 1 && { successCriteria: ["tests pass"] }) },
    }),
  });
  const { question, detail } = await answer(w, "check-failed", "replan", "--text", "That is no command");
  expect(question).toContain("The plan's command `tests pass` failed");
  expect(detail).toContain("not found");
  expect(w.calls("planner")[1].prompt).toContain("That is no command");
  expect(await w.states()).toEqual({ "shop/a": "done" });
  expect(tree(w, repo)).toContain("a.txt");
});

test.each([
  [
    "the reviewer",
    { "plan-reviewer": () => ({ rating: "warning", findings: [{ severity: "medium", text: "No rollback" }] }) },
  ],
  ["the planner", { planner: ({ plan }) => ({ status: "done", plan, rating: "risk" }) }],
])("three rounds in which %s does not say safe reach the owner, with no code changed", async (_, scripts) => {
  const { w, repo } = await autonomous(scripts);
  expect(roles(w)).toEqual(Array(3).fill(["planner", "plan-reviewer"]).flat());
  expect(w.git(repo, "diff", "main", "chief/a")).toBe("");
  await answer(w, "plan-approval", "approve");
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("a planner that writes has crashed, and its edit is gone", async () => {
  const { w, repo } = await autonomous({ planner: ({ write }) => write("early.txt", "too soon") });
  await onlyQuestion(w, "crash");
  expect(tree(w, repo, "chief/a")).toEqual(["README.md"]);
});

test("the plan's success commands are part of the check, and gaps in the tests go back to the builder", async () => {
  const { w } = await autonomous({
    builder: ({ write, round }) => write(round === 1 ? "wrong.txt" : "a.txt", String(round)),
    "test-reviewer": ({ round }) => ({
      verdict: "pass",
      findings: round === 1 ? [{ severity: "medium", text: "No test for the empty case" }] : [],
    }),
  });
  expect(w.calls("builder").map((call) => /<fix-this>\n.*\n(.*)/.exec(call.prompt)?.[1])).toEqual([
    undefined,
    "$ test -f a.txt",
    "- [medium] No test for the empty case",
  ]);
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("an autonomous run converges 8 → 3 → 0 with no question", async () => {
  const { w } = await autonomous({
    reviewer: ({ round }) => ({
      verdict: "pass",
      findings: Array([5, 2, 0][round - 1]).fill({ severity: "high", text: "Bug" }),
    }),
    "security-reviewer": ({ round }) => ({
      verdict: "pass",
      findings: Array([3, 1, 0][round - 1]).fill({ severity: "medium", text: "Hole" }),
    }),
  });
  const order = await w.show("shop/a");
  expect(
    order.evidence.stages.filter(({ stage }) => stage === "review").map(({ findings }) => findings.length),
  ).toEqual([8, 3, 0]);
  expect([order.state, await w.needs()]).toEqual(["done", []]);
  expect(order.history.map((event) => event.type)).not.toContain("asked");
  expect(order.evidence.handoff).toContain("Done: merged");
});

test("a run that reaches the cap is ruled on after a restart, and finishes from where it stopped", async () => {
  const { w } = await autonomous({
    reviewer: ({ round }) => ({
      verdict: "pass",
      findings: Array(Math.max(0, 7 - round)).fill({ severity: "high", text: "Bug" }),
    }),
  });
  const question = await answer(w, "objection", "retry");
  expect(question.question).toContain("6 → 5 → 4 → 3 → 2");
  expect(question.options.map((option) => option.key)).toEqual(["retry", "revise", "approve", "drop", "in-main"]);
  expect([await w.states(), w.calls("planner").length, w.calls("builder").length]).toEqual([
    { "shop/a": "done" },
    1,
    7,
  ]);
  expect(stagesOf(await w.show("shop/a"))).toContain("review ruling");
});

test("one crashed reviewer of the two is a crash, not a pass", async () => {
  const { w, repo } = await autonomous({ "security-reviewer": () => process.exit(1) });
  expect((await onlyQuestion(w, "crash")).question).toContain("security-reviewer");
  expect(subjects(w, repo)).toEqual(["Start"]);
});

test("chief work opens the owner's agent in the worktree with the order, the plan and the handoff", async () => {
  const { w, repo } = await dialog({}, "--plan");
  const seen = join(w.dir, "seen");
  w.write(w.dir, { claude: `#!/bin/sh\n{ pwd; printf %s "$1"; } > '${seen}'\necho by hand > a.txt\n` });
  w.configure({ builder: "mine", agents: { mine: { type: "claude", bin: join(w.dir, "claude") } } });
  await w.inTerminal("work", "shop/a");
  expect(readFileSync(seen, "utf8")).toMatch(
    /work\/shop\/a.yours\n[\s\S]*<order>\nshop\/a: A[\s\S]*<plan>[\s\S]*<handoff>/,
  );
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "needs-you", next: expect.stringContaining("chief submit") });

  await w.chief("submit", "shop/a");
  expect([w.git(repo, "show", "main:a.txt"), await w.needs(), w.calls("builder")]).toEqual(["by hand", [], []]);
  expect(w.calls("reviewer")[0].prompt).toContain("+by hand");
});

test("the owner's worktree outlives a hold, and submitting nothing is refused", async () => {
  const w = world();
  const repo = w.project("shop");
  await w.orders("shop", { a: { art: "dialog" } });
  const worktree = (await w.chief("work", "shop/a")).trim();
  expect((await w.run(["submit", "shop/a"])).stderr).toContain("nothing has changed");
  w.write(worktree, { "mine.txt": "unsaved" });
  await w.chief("hold", "shop/a");
  await w.drain();
  expect(readFileSync(join(worktree, "mine.txt"), "utf8")).toBe("unsaved");
  expect((await w.chief("work", "shop/a")).trim()).toBe(worktree);
  await w.chief("submit", "shop/a");
  expect(tree(w, repo)).toEqual(["README.md", "mine.txt"]);
});

test("an objection holds when the other reviewer crashes", async () => {
  const { w } = await autonomous({
    reviewer: ({ round }) => ({
      verdict: "pass",
      findings: round === 1 ? [{ severity: "high", text: "Loses data" }] : [],
    }),
    "security-reviewer": ({ round }) => (round === 1 ? process.exit(1) : undefined),
  });
  expect(w.calls("builder")[1].prompt).toContain("Loses data");
  expect([w.calls("reviewer").length, w.calls("security-reviewer").length]).toEqual([2, 3]);
});

test("what the owner's editor saves after submit is not touched by the check", async () => {
  const w = world();
  w.project("shop");
  w.script({ reviewer: ({ pauseAt }) => pauseAt("review") });
  await w.orders("shop", { a: { art: "dialog" } });
  const worktree = (await w.chief("work", "shop/a")).trim();
  w.write(worktree, { "a.txt": "submitted" });
  const submitting = w.start(["submit", "shop/a"]);
  await w.reached("review");
  w.write(worktree, { "a.txt": "saved late" });
  w.letGo("review");
  await submitting;
  await w.drain();
  expect([await w.states(), readFileSync(join(worktree, "a.txt"), "utf8")]).toEqual([
    { "shop/a": "done" },
    "saved late",
  ]);
});

test("starting an order in a project without a check asks for one, and the answer lets it run", async () => {
  const w = world({ projects: { shop: { sandbox: false } } });
  w.repo("shop");
  await w.orders("shop", { a: { art: "dialog" } });
  expect(await w.chief("run", "shop/a")).toContain("Which command shows");
  await answer(w, "setup", "--text", "test -f README.md");
  await onlyQuestion(w, "final-approval");
});

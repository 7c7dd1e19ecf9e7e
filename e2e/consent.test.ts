import { expect, test } from "vitest";
import { triage } from "@/lib/changes/triage";
import { viewOrder } from "@/lib/queue/list";
import { answer, onlyQuestion, subjects, tree } from "./support/check";
import { clocked, world } from "./support/night";
import { isAlive } from "./support/world";

test.each([
  [["--title", "Other"], "open"],
  [["--body", "Other"], "open"],
  [["--field", "budget=50"], "open"],
  [["--field", "anything=else"], "open"],
  [["--prio", "high"], "approved"],
  [["--field", "due=2031-01-01"], "approved"],
  [["--title", "A"], "approved"],
])("after `set %s` an approved order is %s", async (edit, state) => {
  const w = world();
  w.project("shop");
  await w.approved("shop", { a: {} });
  await w.chief("set", "shop/a", ...edit);
  expect((await w.show("shop/a")).state).toBe(state);
});

test("changing the text back does not bring the approval back", async () => {
  const w = world();
  w.project("shop");
  await w.approved("shop", { a: {} });
  await w.chief("set", "shop/a", "--title", "Other");
  await w.chief("set", "shop/a", "--title", "A");
  await w.drain();
  expect([w.calls(), (await w.show("shop/a")).next]).toEqual([
    [],
    expect.stringContaining("Edited since you approved"),
  ]);
});

test.each([{ deploy: "./deploy.sh" }, { push: true }])(
  "a project that gains %o voids its approvals",
  async (settings) => {
    const w = world();
    w.project("shop");
    await w.approved("shop", { a: {} });
    w.configure({ projects: { shop: settings } });
    expect(await w.show("shop/a")).toMatchObject({ state: "open", next: expect.stringContaining("deploys or pushes") });
    await w.drain();
    expect(w.calls()).toEqual([]);
  },
);

test("an approval lapses unused after approvalDays", async () => {
  const w = world();
  w.project("shop");
  await w.orders("shop", { a: {} });
  const { chief, tick } = clocked(w, "2030-03-01T22:00");
  triage(chief, [{ id: "shop/a" }], { verdict: "approve" });
  await tick("2030-03-08T22:05");
  expect([w.calls(), viewOrder(chief, "shop/a").next]).toEqual([[], expect.stringContaining("expired unused")]);
});

async function building() {
  const w = world();
  const repo = w.project("shop");
  w.script({
    builder: ({ write, round, pauseAt, prompt }) => {
      write(prompt.includes("New text") ? "new.txt" : `part${round}.txt`, "work");
      return round === 1 ? pauseAt("build") : undefined;
    },
  });
  await w.approved("shop", { a: {} });
  const running = w.start(["dispatch", "--drain"]);
  return { w, repo, running, pid: await w.reached("build") };
}

test("a hold stops a running order and keeps its work, and approving again goes on from there", async () => {
  const { w, repo, running, pid } = await building();
  await w.chief("stop", "shop/a");
  await running;
  expect([isAlive(pid), await w.states(), await w.needs()]).toEqual([false, { "shop/a": "held" }, []]);
  expect([subjects(w, repo), tree(w, repo, "chief/a")]).toEqual([["Start"], ["README.md", "part1.txt"]]);
  await w.chief("approve", "shop/a");
  await w.drain();
  expect(tree(w, repo)).toEqual(["README.md", "part1.txt", "part2.txt"]);
});

test("an edit stops a running order, and work for the old text never lands", async () => {
  const { w, repo, running } = await building();
  await w.chief("set", "shop/a", "--body", "New text");
  await w.chief("approve", "shop/a");
  await running;
  await w.drain();
  expect([tree(w, repo), tree(w, repo, "chief/a")]).toEqual([
    ["README.md", "new.txt"],
    ["README.md", "part1.txt"],
  ]);
});

test("a deploy that is added to the config while an order runs does not run for it", async () => {
  const { w, repo, running } = await building();
  w.configure({ projects: { shop: { deploy: "exit 1" } } });
  w.letGo("build");
  await running;
  expect([subjects(w, repo), await w.states()]).toEqual([["Start"], { "shop/a": "open" }]);
});

test("a config that breaks while an order runs stops it safely, and it goes on once that is mended", async () => {
  const { w, repo, running } = await building();
  w.write(w.home, { "config.yaml": "prot: 1\n" });
  w.letGo("build");
  await running;
  expect([subjects(w, repo), tree(w, repo, "chief/a")]).toEqual([["Start"], ["README.md", "part1.txt"]]);
  w.configure({});
  await w.drain();
  expect([await w.states(), w.calls("builder").length]).toEqual([{ "shop/a": "done" }, 1]);
});

test("Ctrl-C saves the work, and the next cycle goes on", async () => {
  const { w, repo, running, pid } = await building();
  running.child.kill("SIGINT");
  expect((await running).code).toBe(1);
  expect([isAlive(pid), tree(w, repo, "chief/a")]).toEqual([false, ["README.md", "part1.txt"]]);
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("a note reaches the builder between stages, and what it changes is reviewed", async () => {
  const { w, running } = await building();
  await w.chief("note", "shop/a", "Use the short form");
  w.letGo("build");
  await running;
  expect(w.calls().map((call) => [call.role, call.prompt.includes("Use the short form")])).toEqual([
    ["builder", false],
    ["builder", true],
    ["reviewer", true],
  ]);
});

test("a decision is a question that no builder receives; its answer releases its dependents and reaches their prompts", async () => {
  const w = world();
  w.project("shop");
  await w.orders("shop", {
    term: {
      art: "decision",
      title: "Renew for how long?",
      options: "one year | three years",
      recommend: "three years",
    },
  });
  await w.approved("shop", { renew: { after: "term" } });
  expect((await w.run(["approve", "shop/term"])).code).toBe(1);
  expect((await w.run(["run", "shop/term"])).code).toBe(1);
  await w.drain();
  expect(w.calls()).toEqual([]);

  const question = await answer(w, "decision", "2", "--follow-up", "Note the date");
  expect(question.options[1]).toMatchObject({
    label: "three years",
    recommended: true,
    detail: "Releases 1 waiting order.",
  });
  expect(await w.states()).toEqual({ "shop/term": "done", "shop/renew": "done", "shop/note-the-date": "open" });
  expect(w.calls("builder").map((call) => call.prompt)).toEqual([
    expect.stringContaining("Renew for how long?\nDecided: three years"),
  ]);
  expect((await w.run(["answer", String(question.id), "1"])).stderr).toContain("already answered");
});

test.each([
  [["no"], "held"],
  [["--text", "Only if it is cheap"], "held"],
  [["--text", "Only if it is cheap", "--dependents", "go"], "done"],
])("answering a decision with %o leaves its dependent %s", async (reply, state) => {
  const w = world();
  w.project("shop");
  await w.orders("shop", { term: { art: "decision", recommend: "yes" } });
  await w.approved("shop", { renew: { after: "term" } });
  await answer(w, "decision", ...reply);
  expect((await w.show("shop/renew")).state).toBe(state);
});

test("an option that turns a decision down holds its dependents", async () => {
  const w = world();
  w.project("shop");
  await w.orders("shop", { term: { art: "decision", options: "Yes | No" } });
  await w.approved("shop", { renew: { after: "term" } });
  const question = await answer(w, "decision", "2");
  expect([question.recommendation, question.options[1].detail]).toEqual([
    expect.stringContaining("None yet"),
    "Holds 1 waiting order.",
  ]);
  expect((await w.show("shop/renew")).state).toBe("held");
});

test("a decision without a recommendation gets one from the advisor, once", async () => {
  const w = world();
  const repo = w.project("shop", { briefing: "Money is tight." });
  w.script({ advisor: ({ write }) => write("README.md", "vandalised") });
  await w.orders("shop", { term: { art: "decision" } });
  await w.drain();
  await w.drain();
  const question = await onlyQuestion(w, "decision");
  expect(question.recommendation).toBe("Do it, as it is cheap.");
  expect(question.options[0]).toMatchObject({ key: "1", label: "Do it", recommended: true });
  expect(w.calls()).toMatchObject([{ role: "advisor", prompt: expect.stringContaining("Money is tight.") }]);
  expect(w.git(repo, "status", "--porcelain")).toBe("");
});

test("a dropped prerequisite holds what waits on it, and a cycle or an unknown id is named", async () => {
  const w = world();
  w.project("shop");
  w.project("blog");
  await w.orders("blog", { feed: {} });
  await w.approved("shop", { a: { after: "blog/feed" }, b: { after: "c" }, c: { after: "b" }, d: { after: "ghost" } });
  await w.chief("drop", "blog/feed");
  await w.drain();
  expect(w.calls()).toEqual([]);
  expect(Object.fromEntries((await w.json("list")).map((order) => [order.id, order.next]))).toEqual({
    "shop/a": expect.stringContaining("blog/feed, which was dropped"),
    "shop/b": expect.stringContaining("shop/b → shop/c → shop/b"),
    "shop/c": expect.stringContaining("shop/c → shop/b → shop/c"),
    "shop/d": expect.stringContaining("shop/ghost, and there is no such order"),
  });
});

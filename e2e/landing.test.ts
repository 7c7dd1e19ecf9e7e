import { existsSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { triage } from "@/lib/changes/triage";
import { viewOrder } from "@/lib/queue/list";
import { answer, filesOf, onlyQuestion, stagesOf, subjects, tree } from "./support/check";
import { clocked, world } from "./support/night";

const FILES = { "staged.txt": "1\n", "edited.txt": "1\n", "shared.txt": "1\n", ".gitignore": ".env\n" };

/** Lets the owner act while the order is being reviewed. */
async function meanwhile(w, act, scripts = {}) {
  w.script({ reviewer: ({ pauseAt }) => pauseAt("review"), ...scripts });
  await w.approved("shop", { a: {} });
  const running = w.start(["dispatch", "--drain"]);
  await w.reached("review");
  await act();
  w.letGo("review");
  expect((await running).code).toBe(0);
}

test("the owner's staged, unstaged, untracked and ignored files are byte for byte the same after a landing", async () => {
  const w = world();
  const repo = w.project("shop", {}, FILES);
  w.git(repo, "config", "merge.autoStash", "true");
  w.write(repo, { "staged.txt": "staged\r\n" });
  w.git(repo, "add", "staged.txt");
  w.write(repo, {
    "staged.txt": "staged, then edited",
    "edited.txt": "édité",
    "new file.txt": "\0\x01",
    ".env": "KEY=1",
  });
  const before = [filesOf(repo), w.git(repo, "diff", "--cached"), w.git(repo, "status", "--porcelain")];
  await w.approved("shop", { a: {} });
  await w.drain();

  const { "a.txt": landed, ...others } = filesOf(repo);
  expect(landed).toBeDefined();
  expect([others, w.git(repo, "diff", "--cached"), w.git(repo, "status", "--porcelain")]).toEqual(before);
  expect(w.git(repo, "stash", "list")).toBe("");
});

test.each([
  ["an edit", "shared.txt", (w, repo) => w.write(repo, { "shared.txt": "mine\n" })],
  ["a deletion", "shared.txt", (_, repo) => rmSync(join(repo, "shared.txt"))],
  ["an untracked file", "new.txt", (w, repo) => w.write(repo, { "new.txt": "mine\n" })],
  ["an ignored file", ".env", (w, repo) => w.write(repo, { ".env": "SECRET=mine\n" })],
])("%s of the owner's that is in the way makes the landing wait, untouched", async (_, file, edit) => {
  const w = world();
  const repo = w.project("shop", {}, FILES);
  w.git(repo, "config", "merge.autoStash", "true");
  edit(w, repo);
  const before = filesOf(repo);
  w.script({ builder: ({ write, vars }) => write(".gitignore", "") ?? write(vars.file, "the builder's\n") }, { file });
  await w.approved("shop", { a: {} });
  await w.drain();
  await w.drain();
  expect(filesOf(repo)).toEqual(before);
  const waiting = await w.show("shop/a");
  expect(waiting).toMatchObject({ state: "waiting", next: expect.stringContaining(file) });
  expect(stagesOf(waiting).filter((line) => line === "land wait")).toHaveLength(1);
  expect(await w.needs()).toEqual([]);

  w.git(repo, "checkout", "-q", ".");
  w.git(repo, "clean", "-qfx");
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("a landing that still waits in the morning is a question", async () => {
  const w = world();
  const repo = w.project("shop");
  w.write(repo, { ".git/index.lock": "" });
  await w.orders("shop", { a: {}, b: {} });
  const { chief, tick } = clocked(w, "2030-03-04T21:00");
  triage(chief, [{ id: "shop/a" }, { id: "shop/b" }], { verdict: "approve" });
  for (const time of ["2030-03-04T22:00", "2030-03-05T06:55"]) await tick(time);
  expect(await w.needs()).toEqual([]);
  await tick("2030-03-05T07:00");
  expect(await onlyQuestion(w, "landing-blocked")).toMatchObject({
    orders: ["shop/a", "shop/b"],
    context: expect.stringContaining("index.lock"),
  });
  expect(existsSync(join(repo, ".git/index.lock"))).toBe(true);

  rmSync(join(repo, ".git/index.lock"));
  await answer(w, "landing-blocked", "retry");
  expect(subjects(w, repo)).toEqual(["B", "A", "Start"]);
});

test("fresh edits on main make a landing wait until they settle, and for an hour at most", async () => {
  const w = world({ dispatch: { settle: "5m" } });
  const repo = w.project("shop", {}, FILES);
  await w.orders("shop", { a: {} });
  const { chief, tick } = clocked(w, "2030-03-04T22:00");
  triage(chief, [{ id: "shop/a" }], { verdict: "approve" });
  w.write(repo, { "edited.txt": "typing" });
  const typeAt = async (time) => {
    utimesSync(join(repo, "edited.txt"), new Date(time), new Date(time));
    await tick(time);
    return viewOrder(chief, "shop/a").state;
  };
  expect(await typeAt("2030-03-04T22:00")).toBe("waiting");
  expect(await typeAt("2030-03-04T22:55")).toBe("waiting");
  expect(await typeAt("2030-03-04T23:00")).toBe("done");
});

test("when main has moved the branch is rebased and checked again, and the same patch is not reviewed again", async () => {
  const w = world();
  const log = join(w.dir, "checked");
  const repo = w.project("shop", { check: `git rev-parse HEAD >> '${log}'` });
  await meanwhile(w, () => w.commit(repo, { "mine.txt": "x" }, "Mine"));
  expect(subjects(w, repo)).toEqual(["A", "Mine", "Start"]);
  expect(readFileSync(log, "utf8").trim().split("\n")).toEqual([expect.any(String), w.git(repo, "rev-parse", "main")]);
  expect(w.calls("reviewer")).toHaveLength(1);
});

test("a patch that the rebase has changed is reviewed again", async () => {
  const w = world();
  const repo = w.project("shop", {}, { "list.txt": "1\n2\n3\n4\n5\n" });
  await meanwhile(w, () => w.commit(repo, { "list.txt": "1\ntwo\n3\n4\n5\n" }), {
    builder: ({ write }) => write("list.txt", "1\n2\n3\n4\nfive\n"),
  });
  expect(w.git(repo, "show", "main:list.txt")).toBe("1\ntwo\n3\n4\nfive");
  expect(w.calls("reviewer")).toHaveLength(2);
});

test("a commit that breaks only together with the new main does not land", async () => {
  const w = world();
  const repo = w.project("shop", { check: "! { ls a.txt && ls mine.txt; }" });
  await meanwhile(w, () => w.commit(repo, { "mine.txt": "x" }, "Mine"));
  await onlyQuestion(w, "check-failed");
  expect(subjects(w, repo)).toEqual(["Mine", "Start"]);
});

test("a commit that the owner took off main does not come back with the branch", async () => {
  const w = world();
  const repo = w.project("shop");
  w.commit(repo, { "oops.txt": "x" }, "Oops");
  await meanwhile(w, () => w.git(repo, "reset", "-q", "--hard", "HEAD~1"));
  expect(subjects(w, repo)).toEqual(["A", "Start"]);
});

async function conflicted() {
  const w = world();
  const repo = w.project("shop");
  await meanwhile(w, () => w.commit(repo, { "a.txt": "the owner's\n" }, "Mine"));
  return { w, repo };
}

test("a conflict keeps the branch, leaves main alone and asks; the owner's resolution is checked and lands", async () => {
  const { w, repo } = await conflicted();
  expect((await onlyQuestion(w, "conflict")).question).toContain("a.txt");
  expect(subjects(w, repo)).toEqual(["Mine", "Start"]);
  expect(w.git(repo, "status", "--porcelain")).toBe("");

  w.git(repo, "checkout", "-q", "chief/a");
  w.git(repo, "merge", "-q", "-X", "ours", "-m", "Resolve", "main");
  w.git(repo, "checkout", "-q", "main");
  w.commit(repo, { "later.txt": "x" }, "Later");
  await answer(w, "conflict", "retry");
  expect(await w.states()).toEqual({ "shop/a": "done" });
  expect(w.git(repo, "show", "main:a.txt")).toBe("shop/a 1");
  expect(subjects(w, repo)).toEqual(expect.arrayContaining(["Resolve", "Later", "Mine"]));
  expect(w.calls("reviewer")).toHaveLength(2);
});

test("a conflict can be built again on today's main, and the old branch stays", async () => {
  const { w, repo } = await conflicted();
  await answer(w, "conflict", "redo");
  expect(await w.show("shop/a")).toMatchObject({ state: "done", branch: "chief/a-2" });
  expect(w.git(repo, "show", "chief/a:a.txt")).toBe("shop/a 1");
});

test("a conflict can be resolved with chief work and chief submit", async () => {
  const { w, repo } = await conflicted();
  const worktree = (await w.chief("work", "shop/a")).trim();
  expect(() => w.git(worktree, "merge", "main")).toThrow();
  expect(await w.run(["submit", "shop/a"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("half finished"),
  });
  await w.drain();
  w.commit(worktree, { "a.txt": "both\n" }, "Resolve");
  expect((await w.run(["submit", "shop/a"], { cwd: worktree })).stdout).toContain("Done as");
  expect(w.git(repo, "show", "main:a.txt")).toBe("both");
});

test("the owner in the middle of a rebase of main is not disturbed", async () => {
  const w = world();
  const repo = w.project("shop", {}, FILES);
  w.git(repo, "checkout", "-qb", "other");
  w.commit(repo, { "shared.txt": "other\n" }, "Other");
  w.git(repo, "checkout", "-q", "main");
  w.commit(repo, { "shared.txt": "main\n" }, "Main");
  expect(() => w.git(repo, "rebase", "other")).toThrow();
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(await w.show("shop/a")).toMatchObject({ state: "waiting", next: expect.stringContaining("rebase") });

  w.git(repo, "checkout", "--theirs", "shared.txt");
  w.git(repo, "add", "shared.txt");
  w.git(repo, "-c", "core.editor=true", "rebase", "--continue");
  await w.drain();
  expect(subjects(w, repo)).toEqual(["A", "Main", "Other", "Start"]);
});

test.each(["master", "trunk"])(
  "%s moves while the owner is on another branch, which stays as it is",
  async (branch) => {
    const w = world();
    const repo = w.project("shop", {}, FILES, branch);
    w.git(repo, "checkout", "-qb", "feature");
    w.write(repo, { "edited.txt": "wip" });
    const before = [filesOf(repo), statSync(join(repo, ".git/index")).mtimeMs];
    await w.approved("shop", { a: {} });
    await w.drain();
    expect([filesOf(repo), statSync(join(repo, ".git/index")).mtimeMs]).toEqual(before);
    expect([subjects(w, repo, branch), subjects(w, repo, "HEAD")]).toEqual([["A", "Start"], ["Start"]]);
  },
);

test("main that is checked out in another worktree moves there", async () => {
  const w = world();
  const repo = w.project("shop");
  const other = join(w.user, "elsewhere");
  w.git(repo, "checkout", "-qb", "feature");
  w.git(repo, "worktree", "add", "-q", other, "main");
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([existsSync(join(other, "a.txt")), existsSync(join(repo, "a.txt"))]).toEqual([true, false]);
  expect(w.git(other, "status", "--porcelain")).toBe("");
});

test.each([
  ["the deploy script", "deploy.sh", "echo changed"],
  ["a script that the deploy's npm script runs", "tools/ship.js", "changed"],
  ["the check script", "check.sh", "exit 0 # changed"],
  ["package.json's scripts", "package.json", '{"scripts":{"test":"true"}}'],
  ["CI", ".github/workflows/ci.yml", "on: push"],
  [".claude", ".claude/settings.json", "{}"],
  ["a path under protect", "db/migrations/2.sql", "drop table x"],
])("a change to %s needs the owner's final approval", async (_, file, text) => {
  const w = world();
  const settings = { check: "CI=1 sh check.sh", deploy: "./deploy.sh && npm run ship", protect: ["db/migrations"] };
  const files = { "check.sh": "exit 0", "deploy.sh": "", "package.json": '{"scripts":{"ship":"node tools/ship.js"}}' };
  const repo = w.project("shop", settings, files);
  w.script({ builder: ({ write, vars }) => write(vars.file, vars.text) }, { file, text });
  await w.approved("shop", { a: { deploy: "no" } });
  await w.drain();
  expect(subjects(w, repo)).toEqual(["Start"]);
  expect((await answer(w, "final-approval", "approve")).question).toContain(file);
  expect(tree(w, repo)).toContain(file);
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

test("a new dependency in package.json needs no approval", async () => {
  const w = world();
  w.project("shop", {}, { "package.json": '{"scripts":{"test":"x"}}' });
  w.script({ builder: ({ write }) => write("package.json", '{"dependencies":{"a":"1"},"scripts":{"test":"x"}}') });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(await w.states()).toEqual({ "shop/a": "done" });
});

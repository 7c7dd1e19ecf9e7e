import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { filesOf, onlyQuestion, subjects } from "./support/check";
import { world } from "./support/night";

const FILES = { "a.txt": "old\n", "gone.txt": "old\n", "z/keep": "" };
const builder = ({ write, fs }) => {
  for (const file of ["a.txt", "new/n.txt", "z/g"]) write(file, "new\n");
  fs.rmSync("gone.txt");
};

test.each(["HEAD.lock", "refs/heads/main.lock"])(
  "a left %s is named, and nothing is written until it is gone",
  async (lock) => {
    const w = world();
    const repo = w.project("shop", {}, FILES);
    w.script({ builder });
    w.write(repo, { [`.git/${lock}`]: "" });
    await w.approved("shop", { a: {} });
    await w.drain();
    expect([(await w.show("shop/a")).next, w.git(repo, "status", "-s")]).toEqual([expect.stringContaining(lock), ""]);
    rmSync(join(repo, ".git", lock));
    await w.drain();
    expect(subjects(w, repo)).toEqual(["A", "Start"]);
  },
);

test.skipIf(process.getuid() === 0).each(["z", ".git/refs/heads"])(
  "a fast-forward that fails halfway, at a read-only %s, leaves the owner's copy as it was",
  async (folder) => {
    const w = world();
    const repo = w.project("shop", {}, { ...FILES, "mine.txt": "" });
    w.script({ builder, reviewer: async ({ pauseAt }) => void (await pauseAt("review")) });
    w.write(repo, { "mine.txt": "my edit", "untracked.txt": "mine too" });
    const [files, status] = [filesOf(repo), w.git(repo, "status", "-s")];
    await w.approved("shop", { a: {} });
    const night = w.drain();
    await w.reached("review");
    chmodSync(join(repo, folder), 0o555);
    const mend = () => chmodSync(join(repo, folder), 0o755);
    onTestFinished(mend);
    w.letGo("review");
    await night;
    expect([filesOf(repo), w.git(repo, "status", "-s")]).toEqual([files, status]);
    expect((await w.show("shop/a")).next).toMatch(/git will not fast-forward main: .*Permission denied/);
    mend();
    await w.drain();
    expect(subjects(w, repo)).toEqual(["A", "Start"]);
  },
);

test("an ignored file of the owner's stays, also if the order brings the very same", async () => {
  const w = world();
  const repo = w.project("shop", {}, { ".gitignore": "same.txt\n" });
  w.write(repo, { "same.txt": "same" });
  w.script({ builder: ({ write }) => write(".gitignore", "") ?? write("same.txt", "same") });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(readFileSync(join(repo, "same.txt"), "utf8")).toBe("same");
});

test("a setup that installs hooks or changes git's settings leaves the owner's alone, and can use git", async () => {
  const w = world();
  const setup = [
    'printf "#!/bin/sh\\nexit 1\\n" > "$(git rev-parse --git-common-dir)/hooks/pre-commit"',
    'echo .venv >> "$(git rev-parse --git-path info/exclude)"',
    "git config core.hooksPath .husky/_ && git config --local user.name CI",
    "git log -1 --format=%s main > seen && git config shop.colour >> seen && git status -s",
  ].join(" && ");
  const repo = w.project("shop", { setup, check: "test \"$(cat seen | tr '\\n' ' ')\" = 'Start blue '" });
  w.git(repo, "config", "shop.colour", "blue");
  const settings = () => [
    readdirSync(join(repo, ".git/hooks")),
    ...["config", "info/exclude"].map((name) => readFileSync(join(repo, ".git", name), "utf8")),
  ];
  const before = settings();
  // With a test, `setup` runs on main, on the branch and on a mix of both.
  w.script({ builder: ({ sh }) => void sh("echo a > a.txt && echo true > a.test.sh") });
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([await w.states(), settings()]).toEqual([{ "shop/a": "done" }, before]);
  expect((await w.show("shop/a")).tests.proof).toBe("passes-without");
  expect(existsSync(join(repo, ".git/worktrees/a"))).toBe(false);
});

test("orders that wait at a failing setup go on by themselves once main has a new commit", async () => {
  const w = world();
  const repo = w.project("shop", { setup: "grep -q good lock" }, { lock: "bad" });
  await w.approved("shop", { a: {}, b: {} });
  await w.drain();
  const { id } = await onlyQuestion(w, "setup");
  await w.drain();
  expect((await onlyQuestion(w, "setup")).id).toBe(id);
  w.commit(repo, { lock: "good" });
  await w.drain();
  expect([await w.needs(), await w.states()]).toEqual([[], { "shop/a": "done", "shop/b": "done" }]);
});

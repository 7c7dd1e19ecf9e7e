import { chmodSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { runs } from "@/db";
import { pruneLogs } from "@/lib/dispatch/prune";
import { removeTempCheckouts } from "@/lib/jobs/checkout";
import { answer, tree } from "./support/check";
import { clocked, world } from "./support/night";

test("no part of a worktree's path begins with a dot", async () => {
  const w = world({ roots: ["~/code", "~", "~/chief-work/dot-files"] });
  const log = join(w.dir, "folders");
  w.project(".files", { setup: `pwd >> '${log}'` });
  await w.approved(".files", { a: {} });
  await w.orders(".files", { b: { art: "dialog" } });
  await w.drain();
  await w.run(["doctor", "--rehearse"]);
  await w.chief("work", ".files/b");
  const folders = readFileSync(log, "utf8").trim().split("\n");
  expect(folders.length).toBeGreaterThanOrEqual(3);
  expect(folders.filter((folder) => folder.includes("/.") || !folder.startsWith(w.work))).toEqual([]);
  expect((await w.json("projects")).map(({ name }) => name)).toEqual([".files"]);
});

test("a worktree that 0.1.0 made in Chief's home goes on with its edits", async () => {
  const w = world();
  const repo = w.project("shop");
  await w.orders("shop", { a: { art: "dialog" } });
  const old = join(w.home, "work/shop/a.yours");
  const leftOver = join(w.home, "work/shop/.checkout-0123abcd");
  w.git(repo, "worktree", "add", "-q", "--detach", leftOver);
  w.git(repo, "worktree", "move", (await w.chief("work", "shop/a")).trim(), old);
  const { chief } = clocked(w, Date.now());
  await removeTempCheckouts(chief);
  chief.db.update(runs).set({ worktree: old }).where(eq(runs.orderId, "shop/a")).run();
  w.write(old, { "mine.txt": "typed before the upgrade" });
  expect((await w.chief("work", "shop/a")).trim()).toBe(old);
  await w.chief("submit", "shop/a");
  await w.drain();
  expect(tree(w, repo)).toContain("mine.txt");
  expect(readdirSync(join(w.home, "work/shop"))).toEqual([]);
});

const locked = (folder, mode) =>
  `mkdir -p ${folder}/deep && echo x > ${folder}/deep/file && chmod ${mode} ${folder}/deep ${folder}`;

test.each(["555", "000"])("folders with mode %s leave no worktree behind, and block no resume", async (mode) => {
  const w = world();
  const outside = join(w.dir, "outside");
  w.write(outside, { "keep.txt": "the owner's" });
  chmodSync(outside, 0o555);
  onTestFinished(() => chmodSync(outside, 0o755));
  const settings = {
    setup: `${locked("cache/mod", mode)} && ln -s '${outside}' cache/link && chmod 555 cache`,
    check: `${locked("checked", mode)} && echo check >> src/old.txt && chmod ${mode} src`,
  };
  const repo = w.project("shop", settings, { ".gitignore": "cache/\nout/\n", "src/old.txt": "old\n" });
  w.script(
    {
      builder: ({ sh, vars, round }) => {
        if (round > 1) return void sh(`${vars.ignored} && echo x > secret && chmod 000 secret`);
        sh(vars.work);
        return { status: "question", question: "Go on?" };
      },
    },
    { work: locked("made", mode), ignored: locked("out", mode) },
  );
  await w.approved("shop", { a: {} });
  await w.drain();
  expect(readdirSync(join(w.work, "shop"))).toEqual([]);
  await answer(w, "agent-question", "--text", "Yes");
  expect(tree(w, repo)).toEqual([".gitignore", "made/deep/file", "secret", "src/old.txt"]);
  expect(w.git(repo, "show", "main:src/old.txt")).toBe("old");
  expect(readdirSync(join(w.work, "shop"))).toEqual([]);
  expect([readdirSync(outside), statSync(outside).mode & 0o777]).toEqual([["keep.txt"], 0o555]);
});

test.runIf(existsSync("/dev/shm"))("ignored files are set aside on another file system", async () => {
  const w = world();
  const logs = mkdtempSync("/dev/shm/chief-test-");
  onTestFinished(() => rmSync(logs, { recursive: true }));
  const repo = w.project("shop", { check: "test ! -e out" }, { ".gitignore": "out/\n" });
  const make = `echo x > a.txt && mkdir out && mkfifo out/pipe && ln -s nowhere out/link && ${locked("out", "555")}`;
  w.script({ builder: ({ sh, vars }) => void sh(vars.make) }, { make });
  await w.approved("shop", { a: {} });
  symlinkSync(logs, join(w.home, "state/logs"));
  await w.drain();
  expect(tree(w, repo)).toContain("a.txt");
  const kept = readdirSync(logs, { recursive: true }).flatMap((path) => /\/out\/(.*)/.exec(path)?.[1] ?? []);
  expect(kept.sort()).toEqual(["deep", "deep/file", "link"]);
});

test("old logs are pruned from locked folders too", async () => {
  const w = world();
  const { chief } = clocked(w, Date.now() + 100 * 24 * 3600_000);
  const folder = join(chief.home.logs, "run-1/ignored-1/out");
  w.write(folder, { file: "x" });
  chmodSync(folder, 0o000);
  await pruneLogs(chief);
  expect(readdirSync(folder)).toEqual([]);
});

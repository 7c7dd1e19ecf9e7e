import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { subjects } from "./support/check";
import { world } from "./support/night";

/** ~/code/shop with a bare repo, and the worktrees `feature` and `main` beside it. */
function layout(w, bare, gitFile) {
  const seed = w.repo("../seed");
  const top = join(w.user, "code/shop");
  mkdirSync(top, { recursive: true });
  w.git(top, "clone", "-q", "--bare", seed, bare);
  if (gitFile) w.write(top, { ".git": `gitdir: ./${bare}\n` });
  w.git(top, `--git-dir=${bare}`, "worktree", "add", "-qb", "feature", "feature");
  w.git(top, `--git-dir=${bare}`, "worktree", "add", "-q", "main", "main");
  w.git(top, "config", "--global", "safe.bareRepository", "explicit");
  w.configure({ projects: { shop: { check: "true", sandbox: false } } });
  return top;
}

const LAYOUTS = [
  [".bare", true],
  [".bare", false],
  ["repo.git", false],
  ["shop.git", false],
  [".git", false],
];
const listed = async (w) => (await w.json("projects")).map(({ name, path, problem }) => [name, path, problem]);

test.each(LAYOUTS)("%s with worktrees (.git file: %s) is one project, however it is named", async (bare, gitFile) => {
  const w = world();
  const top = layout(w, bare, gitFile);
  const one = [["shop", join(top, "main"), null]];
  for (const roots of [["~/code/shop"], ["~/code", "~/code/shop"], ["~/code"]]) {
    w.configure({ roots });
    expect(await listed(w)).toEqual(one);
  }
  await w.approved("shop", { a: {} });
  await w.drain();
  expect([subjects(w, join(top, "main")), w.git(join(top, "main"), "status", "-s")]).toEqual([["A", "Start"], ""]);
  for (const cwd of [top, join(top, "feature")])
    expect((await w.run(["add", `From ${cwd.length}`], { cwd })).code).toBe(0);
  for (const path of [top, join(top, bare), join(top, "main")]) {
    w.configure({ roots: ["~/code", "~/code/shop"], projects: { shop: { path } } });
    expect(await listed(w)).toEqual(one);
  }
});

test.each(LAYOUTS)("in %s (.git file: %s) an order lands while no worktree is on main", async (bare, gitFile) => {
  const w = world();
  const top = layout(w, bare, gitFile);
  await w.approved("shop", { a: {} });
  const feature = join(top, "feature");
  rmSync(join(top, "main"), { recursive: true });
  w.git(feature, "worktree", "prune");
  await w.drain();
  expect([subjects(w, feature), subjects(w, feature, "feature")]).toEqual([["A", "Start"], ["Start"]]);
});

test("a worktree that has settings under its own name stays that project", async () => {
  const w = world({ roots: ["~/code/shop"], projects: { main: { check: "true" } } });
  const top = layout(w, ".bare", false);
  w.configure({ projects: { shop: { ignore: true } } });
  expect(await listed(w)).toEqual([["main", join(top, "main"), null]]);
});

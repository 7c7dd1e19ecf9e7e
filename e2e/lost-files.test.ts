import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pruneLogs } from "@/lib/dispatch/prune";
import { filesOf, tree } from "./support/check";
import { clocked, world } from "./support/night";

const MINE = {
  ".env": "KEY=edited\n",
  "notes/todo.txt": "twelve bytes",
  "notes/dump.bin": "x".repeat(6 * 2 ** 20),
  "node_modules/dep/patched.js": "my patch",
  "node_modules/dep/added.js": "my file",
  "vendor/mine.txt": "in a folder that packages use",
};

async function takenOver() {
  const w = world();
  const setup = "mkdir -p node_modules/dep && touch node_modules/dep/patched.js node_modules/dep/same.js";
  const repo = w.project("shop", { setup, copy: [".env"] }, { ".gitignore": ".env\nnotes/\nnode_modules/\nvendor/\n" });
  w.write(repo, { ".env": "KEY=1\n" });
  await w.orders("shop", { a: { art: "dialog" } });
  const worktree = (await w.chief("work", "shop/a")).trim();
  return { w, repo, worktree };
}

function expectKept(w) {
  const [name, ...others] = readdirSync(join(w.home, "kept/shop"));
  const folder = join(w.home, "kept/shop", name);
  expect([Object.keys(filesOf(folder)).sort(), others]).toEqual([Object.keys(MINE).sort(), []]);
  for (const [path, text] of Object.entries(MINE)) expect(readFileSync(join(folder, path), "utf8") === text).toBe(true);
  return folder;
}

test.each([
  ["", () => {}],
  [", also in a worktree of 0.1.0", (gitDir) => rmSync(join(gitDir, "chief-inventory.json"), { force: true })],
])("submit keeps all that the owner made and no commit holds, for good%s", async (_, age) => {
  const { w, repo, worktree } = await takenOver();
  age(w.git(worktree, "rev-parse", "--absolute-git-dir"));
  w.write(worktree, { ...MINE, "a.txt": "work" });
  const { stderr } = await w.run(["submit", "shop/a"]);
  await pruneLogs(clocked(w, Date.now() + 1000 * 24 * 3600_000).chief);
  expect(stderr).toContain(expectKept(w));
  expect([tree(w, repo), existsSync(worktree)]).toEqual([[".gitignore", "a.txt"], false]);
  expect(readFileSync(join(repo, ".env"), "utf8")).toBe("KEY=1\n");
});

test("a refused submit leaves the owner's files where they are", async () => {
  const { w, worktree } = await takenOver();
  w.write(worktree, MINE);
  const before = filesOf(worktree);
  expect((await w.run(["submit", "shop/a"])).stderr).toMatch(/nothing has changed.*Git ignores notes/);
  expect(filesOf(worktree)).toEqual(before);
});

test("a run that goes on without a submit keeps them too, and its history says where", async () => {
  const { w, worktree } = await takenOver();
  w.write(worktree, { ...MINE, "mine.txt": "work" });
  await w.chief("hold", "shop/a");
  await w.run(["run", "shop/a"]);
  expect(existsSync(worktree)).toBe(false);
  expect(JSON.stringify(await w.show("shop/a"))).toContain(expectKept(w));
});

test("nothing is kept of a worktree in which the owner changed only what is committed", async () => {
  const { w, worktree } = await takenOver();
  w.write(worktree, { "new/a.txt": "work" });
  await w.chief("submit", "shop/a");
  expect(existsSync(join(w.home, "kept"))).toBe(false);
});

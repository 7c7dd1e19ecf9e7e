import { copyFileSync, existsSync, lstatSync, statSync, utimesSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { cryptFolders, git, type Repo, type Worktree } from "@/lib/git";
import { realPath, removeTree } from "@/lib/home";
import { differencesFrom, hashOf, type Inventory, stampOf, takeInventory } from "./inventory";

/** A tool makes these again when they are missing. */
const CACHE =
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|node_modules\/\.(cache|vite[^/]*|pnpm-task-run-state[^/]*))(\/|$)/;

/** Undoes what it can without an install, and notes that in `inventory`. What it cannot is `damaged`. */
export async function restoreInventory(
  repo: Repo,
  worktree: Worktree,
  inventory: Inventory,
  baseline: { copied: string[]; at: number },
): Promise<{ undone: string[]; damaged: string[] }> {
  const { added, changed, deleted, backdated } = await differencesFrom(worktree, inventory, baseline);
  const damaged: string[] = [];
  const remove = async (path: string) => {
    const file = join(worktree.dir, path);
    // A name that is not text cannot be given to `rm`.
    if (lstatSync(file, { throwIfNoEntry: false })) await removeTree(file);
    else damaged.push(path);
  };
  for (const path of [...added, ...changed]) await remove(path);
  for (const path of [...changed, ...deleted]) {
    if (CACHE.test(path) && inventory.stamps.delete(path)) continue;
    if (!copyAgain(repo, worktree, inventory, path)) damaged.push(path);
  }
  // Make and Cargo would keep what setup built from main's version. git-crypt's files are dated back on purpose.
  const now = new Date();
  if (cryptFolders(repo.dir).length === 0) for (const path of backdated) utimesSync(join(worktree.dir, path), now, now);
  return { undone: [...changed, ...deleted, ...added].filter((path) => !CACHE.test(path)), damaged };
}

function copyAgain(repo: Repo, worktree: Worktree, inventory: Inventory, path: string): boolean {
  const [from, to] = [join(repo.dir, path), join(realPath(worktree.dir), path)];
  const hash = inventory.hashes.get(path);
  if (!hash || !statSync(from, { throwIfNoEntry: false })?.isFile() || hashOf(from) !== hash) return false;
  // Chief is not confined, so it writes through no link.
  if (!existsSync(dirname(to)) || realPath(to) !== to) return false;
  copyFileSync(from, to);
  inventory.stamps.set(path, stampOf(lstatSync(to, { bigint: true })));
  return true;
}

/** A checkout as it is before a check. */
export async function snapshotOf(worktree: Worktree, copy: string[]) {
  const copied = copy.map(normalize);
  const [inventory, edits] = await Promise.all([takeInventory(worktree, copied), trackedEdits(worktree)]);
  return { inventory, edits, copied, at: Date.now() };
}

/** Returns whether the checkout is as it was. */
export async function restoreSnapshot(repo: Repo, worktree: Worktree, before: Awaited<ReturnType<typeof snapshotOf>>) {
  const { damaged } = await restoreInventory(repo, worktree, before.inventory, before);
  return damaged.length === 0 && (await trackedEdits(worktree)) === before.edits;
}

function trackedEdits(worktree: Worktree): Promise<string> {
  return git(worktree, ["diff", "--no-ext-diff", "--no-textconv", "--ignore-submodules", "--full-index", "HEAD"]);
}

import { lstatSync, readdirSync } from "node:fs";
import { cp, mkdir, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { errorCode } from "@/lib/errors";
import { isWithin, removeTree, unlock, unlockFolders } from "@/lib/home";
import { PLACEHOLDERS } from "@/lib/sandbox";
import type { Baseline } from "@/lib/types";

/** What a package manager installs follows from the commit, and the check needs it. */
const INSTALLED = /^(node_modules|\.venv|venv|vendor|\.yarn|\.pnp\..*|\.bundle|Pods|target)$/;

/** Anything larger is a build's output, and nobody's work. */
const MAX_KEPT_BYTES = 5 * 2 ** 20;

/** Of the paths that git ignores in a worktree, those that the builder has added. */
export function addedIgnored(ignored: string[], baseline: Baseline): string[] {
  const bare = (path: string) => path.replace(/\/$/, "");
  const setupFiles = [...baseline.ignored, ...baseline.copied, ...Object.keys(baseline.changed), ...PLACEHOLDERS].map(
    bare,
  );
  const isSetupFile = (path: string) => setupFiles.some((entry) => isWithin(path, entry) || isWithin(entry, path));
  return ignored.map(bare).filter((path) => !INSTALLED.test(basename(path)) && !isSetupFile(path));
}

/** Moves files that no commit holds out of the worktree, or the check would pass on something that main never gets. */
export async function moveIgnoredFiles(dir: string, paths: string[], folder: string): Promise<void> {
  for (const path of paths) {
    const [from, to] = [join(dir, path), join(folder, path)];
    await unlockFolders(from);
    if (bytesOf(from) <= MAX_KEPT_BYTES) await keep(from, to);
    await removeTree(from);
  }
}

async function keep(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  try {
    await rename(from, to);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    // The logs are on another file system. A socket or a pipe cannot be copied, and holds nothing.
    const filter = (path: string) => unlock(path) || lstatSync(path).isFile() || lstatSync(path).isSymbolicLink();
    await cp(from, to, { recursive: true, verbatimSymlinks: true, filter });
  }
}

/** Counts no further than the limit. */
function bytesOf(root: string): number {
  let bytes = 0;
  const pending = [root];
  for (let path = pending.pop(); path !== undefined && bytes <= MAX_KEPT_BYTES; path = pending.pop()) {
    const stats = lstatSync(path);
    bytes += stats.size;
    if (stats.isDirectory()) for (const name of readdirSync(path)) pending.push(join(path, name));
  }
  return bytes;
}

import { lstatSync, readdirSync } from "node:fs";
import { copyFile, cp, mkdir, mkdtemp, rename } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { errorCode } from "@/lib/errors";
import { splitOutput, tryGit, type Worktree } from "@/lib/git";
import { isWithin, removeTree, unlock, unlockFolders } from "@/lib/home";
import { INSTALLED } from "@/lib/jobs";
import { PLACEHOLDERS } from "@/lib/sandbox";
import type { Baseline } from "@/lib/types";

/** Anything larger is a build's output, and nobody's work. */
const MAX_KEPT_BYTES = 5 * 2 ** 20;

/** Of the paths that git ignores in a worktree, those that the builder has added. Packages are nobody's work. */
export function addedIgnored(ignored: string[], baseline: Baseline): string[] {
  const bare = (path: string) => path.replace(/\/$/, "");
  const setupFiles = [...baseline.ignored, ...baseline.copied, ...Object.keys(baseline.changed), ...PLACEHOLDERS].map(
    bare,
  );
  const isSetupFile = (path: string) => setupFiles.some((entry) => isWithin(path, entry) || isWithin(entry, path));
  return ignored.map(bare).filter((path) => !INSTALLED.test(basename(path)) && !isSetupFile(path));
}

/** A rule such as `node_modules/` is only for folders. Returns those of the links that it would match if they were. */
export async function ignoredAsFolders(worktree: Worktree, links: string[]): Promise<string[]> {
  if (links.length === 0) return [];
  // Git refuses to be asked about a path beyond a link, so it is shown folders in their place.
  const dir = await mkdtemp(join(tmpdir(), "chief-ignore-"));
  try {
    for (const link of links) await mkdir(join(dir, link), { recursive: true });
    const above = (path: string): string[] => (path === "." ? [] : [dirname(path), ...above(dirname(path))]);
    for (const folder of new Set(links.flatMap(above))) {
      const rules = join(worktree.dir, folder, ".gitignore");
      if (lstatSync(rules, { throwIfNoEntry: false })?.isFile()) await copyFile(rules, join(dir, folder, ".gitignore"));
    }
    const options = { input: links.map((link) => `./${link}`).join("\0"), env: { GIT_LITERAL_PATHSPECS: "0" } };
    const { out } = await tryGit({ ...worktree, dir }, ["check-ignore", "--no-index", "-z", "--stdin"], options);
    return splitOutput(out, "\0").map((path) => path.slice(2));
  } finally {
    await removeTree(dir);
  }
}

/** Moves files that no commit holds out of the worktree, or the check would pass on something that main never gets. */
export async function moveIgnoredFiles(dir: string, paths: string[], folder: string): Promise<void> {
  for (const path of paths) {
    const [from, to] = [join(dir, path), join(folder, path)];
    await unlockFolders(from);
    if (bytesOf(from) <= MAX_KEPT_BYTES) await moveAside(from, to);
    await removeTree(from);
  }
}

/** What cannot be renamed is copied, and is then still to be removed. */
export async function moveAside(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  try {
    await rename(from, to);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    // Chief's home is on another file system. A socket or a pipe cannot be copied, and holds nothing.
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

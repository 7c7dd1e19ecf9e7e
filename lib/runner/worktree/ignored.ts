import { lstatSync } from "node:fs";
import { copyFile, mkdir, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { splitOutput, tryGit, type Worktree } from "@/lib/git";
import { isWithin, removeTree } from "@/lib/home";
import { INSTALLED } from "@/lib/jobs";
import { PLACEHOLDERS } from "@/lib/sandbox";
import type { Baseline } from "@/lib/types";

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

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hugeFiles, PLAIN_DIFF } from "./diff";
import { git, type Repo, tryGit } from "./run";
import { changesOf, treeWithEntries } from "./trees";

/**
 * The tree that `commit`'s change from `base` would make on `onto`, for comparing only. In a conflict the change wins.
 * It touches no ref, index or worktree. `git merge-tree` could do this from git 2.40 on.
 */
export async function replayedTree(repo: Repo, base: string, commit: string, onto: string): Promise<string> {
  if (base === onto) return commit;
  const [own, theirs] = await Promise.all([changesOf(repo, base, commit), changesOf(repo, base, onto)]);
  const huge = [...(await hugeFiles(repo, [base, commit])), ...(await hugeFiles(repo, [base, onto]))];
  const folder = await mkdtemp(join(tmpdir(), "chief-replay-"));
  try {
    for (const [path, change] of own) {
      const other = huge.some((file) => file.path === path) ? undefined : theirs.get(path);
      const merged = other && (await mergeBlobs(repo, folder, [change.blob, change.before, other.blob]));
      if (merged) change.blob = merged;
    }
    return await treeWithEntries(repo, onto, [...own]);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Null where one side has no such file, or no text. */
async function mergeBlobs(repo: Repo, folder: string, blobs: [ours: string, base: string, theirs: string]) {
  const files = blobs.map((_, side) => join(folder, String(side)));
  for (const [side, blob] of blobs.entries()) {
    const { code, out } = await tryGit(repo, ["cat-file", "blob", blob], { encoding: "latin1" });
    if (code !== 0) return null;
    await writeFile(join(folder, String(side)), out, "latin1");
  }
  const { code } = await tryGit(repo, ["merge-file", "--ours", ...files]);
  return code === 0 ? git(repo, ["hash-object", "-w", "--no-filters", join(folder, "0")]) : null;
}

/** Follows lines of a file from one commit or tree to another. A line that changed goes to what replaced it. */
export async function followLines(repo: Repo, from: string, to: string, [was, is]: [string, string]) {
  const { code, out } = await tryGit(repo, [
    "diff",
    ...PLAIN_DIFF,
    "-U0",
    "--inter-hunk-context=0",
    `${from}:${was}`,
    `${to}:${is}`,
    "--",
  ]);
  const hunks = [...out.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)];
  return (line: number): { line: number | null; changed: boolean } => {
    if (code !== 0) return { line: null, changed: true };
    let shift = 0;
    for (const hunk of hunks) {
      const [old = 0, removed = 0, start = 0, added = 0] = hunk.slice(1).map((number) => Number(number ?? 1));
      if (line < old || (removed === 0 && line === old)) break;
      if (line < old + removed) return { line: added ? start + Math.min(line - old, added - 1) : null, changed: true };
      shift += added - removed;
    }
    return { line: line + shift, changed: false };
  };
}

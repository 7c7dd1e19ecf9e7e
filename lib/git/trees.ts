import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PLAIN_DIFF } from "./diff";
import { git, type Repo } from "./run";

/** A mode of zeros stands for no file. */
export interface TreeEntry {
  mode: string;
  blob: string;
}

/** By path, what `to` has in place of the blob `before`. */
export async function changesOf(
  repo: Repo,
  from: string,
  to: string,
): Promise<Map<string, TreeEntry & { before: string }>> {
  const raw = await git(repo, ["diff-tree", "-r", "-z", "--no-renames", ...PLAIN_DIFF, from, to]);
  const files = [...raw.matchAll(/:\d+ (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)];
  return new Map(files.map(([, mode = "", before = "", blob = "", path = ""]) => [path, { before, mode, blob }]));
}

/** The tree that `base` becomes with these entries. It touches no ref, index or worktree. */
export async function treeWithEntries(repo: Repo, base: string, entries: [string, TreeEntry][]): Promise<string> {
  const input = entries.map(([path, { mode, blob }]) => `${mode} ${blob}\t${path}\0`).join("");
  const folder = await mkdtemp(join(tmpdir(), "chief-tree-"));
  try {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    const plain = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"];
    await git(repo, [...plain, "read-tree", base], { env });
    await git(repo, [...plain, "update-index", "-z", "--index-info"], { env, input });
    return await git(repo, [...plain, "write-tree"], { env });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

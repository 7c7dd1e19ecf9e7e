import { createHash } from "node:crypto";
import { git, type Repo, split } from "./run";

const PLAIN = ["--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"];

// diff-tree, unlike diff, ignores the owner's display settings.
export function diffOf(repo: Repo, from: string, to: string): Promise<string> {
  return git(repo, ["diff-tree", "-p", "-M", ...PLAIN, from, to]);
}

export async function changedPaths(repo: Repo, from: string, to: string): Promise<string[]> {
  return split(await git(repo, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", ...PLAIN, from, to]), "\0");
}

/** The same for the same change on any base, and "" for no change. `git patch-id` would overlook whitespace. */
export async function patchId(repo: Repo, from: string, to: string): Promise<string> {
  if (from === to) return "";
  const diff = await git(repo, ["diff-tree", "-p", "--binary", "--no-renames", ...PLAIN, from, to], {
    encoding: "latin1",
  });
  const placeless = diff
    .split("\n")
    .filter((line) => !line.startsWith("index "))
    .map((line) => (line.startsWith("@@ ") ? "@@" : line));
  return diff && createHash("sha256").update(placeless.join("\n"), "latin1").digest("hex").slice(0, 24);
}

/** Each commit with its message and diff. A merge shows what it changed beyond its parents. */
export function showCommits(repo: Repo, commits: string[]): Promise<string> {
  const format = "--format=commit %H%nAuthor: %an%n%n%B";
  return git(repo, ["log", "--no-walk=unsorted", "--stdin", "--root", "-p", "--cc", format, ...PLAIN], {
    input: commits.join("\n"),
  });
}

export async function conflictingFiles(checkout: Repo): Promise<string[]> {
  return split(await git(checkout, ["diff", "--name-only", "--diff-filter=U", "-z"]), "\0");
}

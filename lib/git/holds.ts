import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addedPaths, changedPaths, PLAIN_DIFF } from "./diff";
import { containsCommit, mergeBase, resolveCommit } from "./history";
import { git, type Repo, splitOutput, tryGit } from "./run";

// Whether a commit has a piece of work, by its content: a rebase, a squash or a revert leaves no hash to go by.

/** What happened between two commits. */
export interface Change {
  from: string;
  to: string;
}

const MAX_PATHS = 200;
const MAX_LINES = 300;
const MAX_COMMITS = 12;
const MAX_CHANGES = 50;

/** Whether making the change once more on `commit` would change nothing. With the two swapped: whether none of it is there. */
export async function hasChange(repo: Repo, commit: string, { from, to }: Change): Promise<boolean> {
  const [own, apart] = await Promise.all([changedPaths(repo, from, to), changedPaths(repo, to, commit)]);
  const different = new Set(apart);
  const paths = own.filter((path) => different.has(path));
  if (paths.length === 0 || paths.length > MAX_PATHS) return own.length > 0 && paths.length === 0;

  const folder = await mkdtemp(join(tmpdir(), "chief-index-"));
  try {
    const [patch, env] = [join(folder, "patch"), { GIT_INDEX_FILE: join(folder, "index") }];
    await git(repo, [
      "diff-tree",
      "-p",
      "--binary",
      "--full-index",
      "--no-renames",
      ...PLAIN_DIFF,
      `--output=${patch}`,
      from,
      to,
      "--",
      ...paths,
    ]);
    await git(repo, ["read-tree", commit], { env });
    if ((await tryGit(repo, ["apply", "--cached", "--3way", "--whitespace=nowarn", patch], { env })).code !== 0)
      return false;
    return (await tryGit(repo, ["diff-index", "--cached", "--quiet", commit, "--"], { env })).code === 0;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function lacksChange(repo: Repo, commit: string, { from, to }: Change): Promise<boolean> {
  return hasChange(repo, commit, { from: to, to: from });
}

/** The latest changes of `tip` of which `commit` has nothing, under whatever hash. */
export async function changesLacking(repo: Repo, commit: string, tip: string): Promise<Change[]> {
  const own = await git(repo, ["rev-list", "--parents", "--no-merges", `-${MAX_CHANGES}`, tip, `^${commit}`, "--"]);
  const lacking: Change[] = [];
  for (const [to, from] of splitOutput(own, "\n").map((line) => line.split(" ")))
    if (from && to && (await lacksChange(repo, commit, { from, to }))) lacking.push({ from, to });
  return lacking;
}

/** The commits after `since` that touch the change's files, oldest first. Of many, the first few and the last. */
async function commitsTouching(
  repo: Repo,
  tip: string,
  since: string,
  { from, to }: Change,
  ...walk: string[]
): Promise<string[]> {
  const paths = (await changedPaths(repo, from, to)).slice(0, MAX_PATHS);
  if (paths.length === 0) return [];
  const commits = splitOutput(
    await git(repo, ["rev-list", "--reverse", "--topo-order", ...walk, tip, `^${since}`, "--", ...paths]),
    "\n",
  );
  return commits.length > MAX_COMMITS ? [...commits.slice(0, MAX_COMMITS - 1), ...commits.slice(-1)] : commits;
}

/** The commit since which `tip` has none of a change that `landed` had. It can be a merge whose other side won. */
export async function findLoss(repo: Repo, tip: string, landed: string, change: Change): Promise<string> {
  let commit = tip;
  for (const each of (
    await commitsTouching(repo, tip, landed, change, "--ancestry-path", "--full-history")
  ).reverse()) {
    if (!(await lacksChange(repo, each, change))) break;
    commit = each;
  }
  return commit;
}

/** The first commit of `tip` that has the change, as a squash with other work does. */
export async function findChange(repo: Repo, tip: string, change: Change): Promise<string | null> {
  for (const commit of await commitsTouching(repo, tip, change.from, change))
    if (await hasChange(repo, commit, change)) return commit;
  return null;
}

/**
 * The commit of `branch` that has taken the place of one which has left it: one with the same files, or with those of a
 * later tip that the branch had before it was rewritten, or with all that the commit had changed.
 * With `upTo`, only that commit and those before it count.
 */
export async function rewrittenAs(repo: Repo, branch: string, commit: string, upTo?: string): Promise<string | null> {
  const ref = `refs/heads/${branch}`;
  const head = upTo ?? ref;
  if (!(await resolveCommit(repo, commit))) return null;
  const trees = async (...args: string[]) =>
    splitOutput((await tryGit(repo, ["log", "--format=%T %H", ...args, "--"])).out, "\n").map((line) =>
      line.split(" "),
    );
  const now = new Map((await trees("-1000", head, `^${commit}`)).map(([tree, hash]) => [tree, hash]));
  const earlier = [...(await trees("-1", commit)), ...(await trees("--walk-reflogs", "-50", ref)).reverse()];
  for (const [tree, tip = ""] of earlier) {
    const same = now.get(tree);
    if (same && (await containsCommit(repo, tip, commit))) return same;
  }
  const from = await mergeBase(repo, head, commit);
  return from && findChange(repo, head, { from, to: commit });
}

/** The lines that a change adds or removes, trimmed. Of a large one, its first part. */
export async function changedLines(repo: Repo, { from, to }: Change, side: "+" | "-"): Promise<string[]> {
  const diff = await git(repo, ["diff-tree", "-p", "-U0", "--no-renames", ...PLAIN_DIFF, from, to], {
    firstBytes: 2 ** 22,
  });
  const lines = diff
    .split("\n")
    .filter((line) => line.startsWith(side) && !/^(\+\+\+|---) ("?[ab]\/|\/dev\/null)/.test(line));
  return [...new Set(lines.map((line) => line.slice(1).trim()))].filter(
    (line) => /\w/.test(line) && !line.includes("\0"),
  );
}

/** Those of the lines that a commit has in any file, each with one such file. */
export async function findLines(repo: Repo, commit: string, lines: string[]): Promise<Map<string, string>> {
  const wanted = new Set(lines.toSorted((a, b) => b.length - a.length).slice(0, MAX_LINES));
  if (wanted.size === 0) return new Map();
  const args = ["grep", "-z", "-I", "--no-line-number", "--no-column", "--fixed-strings", "-f", "-", commit, "--"];
  const { out } = await tryGit(repo, args, { input: [...wanted].join("\n"), firstBytes: 2 ** 24 });
  const found = splitOutput(out, "\n").map((row) => row.slice(commit.length + 1).split("\0"));
  return new Map(found.flatMap(([path = "", line = ""]) => (wanted.has(line.trim()) ? [[line.trim(), path]] : [])));
}

/** The lines that a change brought into the repo, and that no file had before. */
export async function newLinesOf(repo: Repo, change: Change): Promise<string[]> {
  const added = (await changedLines(repo, change, "+")).toSorted((a, b) => b.length - a.length).slice(0, MAX_LINES);
  const old = await findLines(repo, change.from, added);
  return added.filter((line) => !old.has(line));
}

/** Whether a commit has at least half of a change's new lines, in whatever files. */
export async function hasLinesOf(repo: Repo, commit: string, change: Change): Promise<boolean> {
  const lines = await newLinesOf(repo, change);
  return lines.length > 0 && (await findLines(repo, commit, lines)).size >= lines.length / 2;
}

/** Whether a commit has a good part of a change, as after the owner has corrected it: half of its lines, or a file that it added. */
export async function hasPartOf(repo: Repo, commit: string, change: Change): Promise<boolean> {
  const added = await addedPaths(repo, change.from, change.to);
  const apart = new Set(await changedPaths(repo, change.to, commit));
  return added.some((path) => !apart.has(path)) || hasLinesOf(repo, commit, change);
}

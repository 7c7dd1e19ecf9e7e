import { GitError, git, gitOnPaths, type Repo, tryGit } from "./run";
import { changesOf, treeWithEntries } from "./trees";

/** Git matches each pathspec against each file of the repo. Beyond this many, commands that take plain names are used. */
export const MAX_PATHSPECS = 200;

/** Stages these files, ignored or not. None may be deleted. */
export async function stagePaths(checkout: Repo, paths: string[]): Promise<void> {
  if (paths.length <= MAX_PATHSPECS) {
    await gitOnPaths(checkout, ["add", "--all", "--force"], paths);
    return;
  }
  const args = ["update-index", "--add", "--replace", "-z", "--stdin"];
  const { code, err } = await tryGit(checkout, args, { input: paths.join("\0") });
  // It passes over a name that no commit may hold, where `git add` fails.
  if (code !== 0 || /^Ignoring path /m.test(err)) throw new GitError(args, err);
}

/** Writes these files as the index has them. */
export async function checkOutPaths(checkout: Repo, paths: string[]): Promise<void> {
  if (paths.length)
    await git(checkout, ["checkout-index", "--force", "--index", "-z", "--stdin"], { input: paths.join("\0") });
}

/** Makes these paths, in which the index differs from `commit`, as they are there: in the index and on disk. */
export async function takePathsFrom(checkout: Repo, commit: string, paths: string[]): Promise<void> {
  if (paths.length <= MAX_PATHSPECS) {
    // Where a folder becomes a file, git refuses the names that were in it.
    const outermost = paths.filter((path) => !paths.some((other) => path.startsWith(`${other}/`)));
    await gitOnPaths(checkout, ["restore", `--source=${commit}`, "--staged", "--worktree"], outermost);
    return;
  }
  const staged = await git(checkout, ["write-tree"]);
  const wanted = new Set(paths);
  const entries = [...(await changesOf(checkout, staged, commit))].filter(([path]) => wanted.has(path));
  const tree = await treeWithEntries(checkout, staged, entries);
  // Given two trees, it touches only what differs between them.
  await git(checkout, ["-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u", staged, tree]);
}

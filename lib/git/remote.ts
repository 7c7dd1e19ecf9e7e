import type { Branch } from "./branch";
import { fileAt, resolveCommit } from "./history";
import { askGit, GitError, git, type Repo, tryGit } from "./run";

export type Upstream = NonNullable<Branch["upstream"]>;

/** Where main is pushed: its upstream, else the same branch on origin. */
export function pushTarget(main: Branch): Upstream {
  return (
    main.upstream ?? { remote: "origin", ref: `refs/heads/${main.name}`, tracking: `refs/remotes/origin/${main.name}` }
  );
}

/** Fetches one branch and returns its tip, or null if the remote does not have it. */
export async function fetchTip(
  repo: Repo,
  { remote, ref, tracking }: Upstream,
  signal?: AbortSignal,
): Promise<string | null> {
  const flags = ["--quiet", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules"];
  const { code, err } = await tryGit(repo, ["fetch", ...flags, "--", remote, `+${ref}:${tracking}`], { signal });
  if (code === 0) return resolveCommit(repo, tracking);
  if (/couldn't find remote ref/i.test(err)) return null;
  throw new GitError(["fetch"], err);
}

/** Fast-forward only: nothing here can force. */
export async function push(repo: Repo, { remote, ref }: Upstream, commit: string): Promise<void> {
  // LFS uploads from the pre-push hook, and Chief runs no hooks.
  if (await usesLfs(repo, commit)) await git(repo, ["lfs", "push", remote, commit]);
  const plain = ["--no-follow-tags", "--recurse-submodules=no", "--no-verify", "--quiet"];
  await git(repo, ["-c", `remote.${remote}.mirror=false`, "push", ...plain, "--", remote, `${commit}:${ref}`]);
}

export async function usesLfs(repo: Repo, commit: string): Promise<boolean> {
  const inRoot = (await fileAt(repo, commit, ".gitattributes"))?.includes("filter=lfs");
  return inRoot || (await askGit(repo, ["config", "--local", "--get-regexp", "^lfs\\."])) !== null;
}

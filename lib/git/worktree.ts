import { existsSync } from "node:fs";
import { mkdir, readFile, symlink } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { removeTree } from "@/lib/home";
import { backdateDecrypted, cryptFolders } from "./crypt";
import { inTurn } from "./in-turn";
import { git, type Repo, splitOutput, tryGit } from "./run";

export type Worktree = Required<Repo>;

/** A new worktree, detached at `commit` or on `branch`. */
export async function addWorktree(
  repo: Repo,
  dir: string,
  at: { commit: string } | { branch: string },
): Promise<Worktree> {
  await mkdir(dirname(dir), { recursive: true });
  const target = "branch" in at ? [dir, at.branch] : ["--detach", dir, at.commit];
  // --force takes over the record of a deleted worktree at this path. A sparse checkout of the owner's is not inherited.
  const whole = ["-c", "core.sparseCheckout=false"];
  const [keys] = cryptFolders(repo.dir);
  const add = [...whole, "worktree", "add", "--quiet", "--force", ...(keys ? ["--no-checkout"] : []), ...target];
  await inTurn(repo, () => git(repo, add));
  const link = await readFile(join(dir, ".git"), "utf8");
  const worktree = { dir, env: repo.env, gitDir: resolve(dir, link.replace(/^gitdir: /, "").trim()) };
  if (keys) {
    // git-crypt looks in the worktree's own git folder. A link leaves no copy of the key to hide or to clear away.
    await symlink(keys, join(worktree.gitDir, "git-crypt"));
    await git(worktree, [...whole, "reset", "--quiet", "--hard"]);
    await backdateDecrypted(worktree);
  }
  return worktree;
}

/** The git folder that all of a repo's worktrees share. */
export function commonGitDir(worktree: Worktree): string {
  return dirname(dirname(worktree.gitDir));
}

/** Checks out the submodules, and returns where each keeps its history and what it is at. */
export async function initSubmodules(worktree: Worktree): Promise<Record<string, { gitDir: string; commit: string }>> {
  if (!existsSync(join(worktree.dir, ".gitmodules"))) return {};
  const { dir, env } = worktree;
  // Git distrusts local paths in a stranger's .gitmodules. This one is from the owner's main.
  await git({ dir, env }, [
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "update",
    "--init",
    "--recursive",
    "--checkout",
  ]);
  const describe = 'printf "%s\\0%s\\0%s\\0" "$displaypath" "$(git rev-parse --absolute-git-dir)" "$sha1"';
  const parts = splitOutput(
    await git({ dir, env }, ["submodule", "--quiet", "foreach", "--recursive", describe]),
    "\0",
  );
  const submodules: Record<string, { gitDir: string; commit: string }> = {};
  while (parts.length) {
    const [path = "", gitDir = "", commit = ""] = parts.splice(0, 3);
    submodules[path] = { gitDir, commit };
  }
  return submodules;
}

/** Deletes a worktree with all that is in it. Never `worktree prune`, which would also forget the owner's. */
export async function removeWorktree(repo: Repo, dir: string): Promise<void> {
  await removeTree(dir);
  if (existsSync(repo.dir)) await inTurn(repo, () => tryGit(repo, ["worktree", "remove", "--force", "--force", dir]));
}

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { commonDirOf, gitDirOf, headBranch, isBare, isGitDir, linkedWorktrees } from "@/lib/git";
import { type Home, isInWorktreeRoot, isWithin, realPath } from "@/lib/home";

/** A bare repo whose owner works in worktrees of it. */
export interface BareRepo {
  gitDir: string;
  /** The owner's, with links resolved. Never empty. */
  worktrees: { dir: string; branch: string | undefined }[];
}

/** The bare repo that a folder is, belongs to as a worktree, or holds beside its worktrees. */
export function bareRepoAt(folder: string, home: Home): BareRepo | null {
  try {
    if (existsSync(gitDirOf(folder))) return withWorktrees(commonDirOf(folder), home);
    const inside = readdirSync(folder)
      .filter((name) => name === ".bare" || name.endsWith(".git"))
      .flatMap((name) => withWorktrees(join(folder, name), home) ?? [])
      .filter(({ worktrees }) => worktrees.some(({ dir }) => isWithin(dir, realPath(folder))));
    return inside.length === 1 ? (inside[0] ?? null) : null;
  } catch {
    return null;
  }
}

function withWorktrees(gitDir: string, home: Home): BareRepo | null {
  if (!isGitDir(gitDir) || !isBare(gitDir)) return null;
  const worktrees = linkedWorktrees(gitDir)
    .map((each) => ({ dir: realPath(each.dir), branch: headBranch(each.gitDir) }))
    .filter(({ dir }) => !isInWorktreeRoot(dir, home));
  return worktrees.length ? { gitDir: realPath(gitDir), worktrees } : null;
}

/** The worktree that serves as the owner's copy: the one on main, if there is one. */
export function ownersCopyOf({ gitDir, worktrees }: BareRepo, main: string | undefined): string {
  const branches = [main, headBranch(gitDir), "main", "master", "trunk"].filter(Boolean);
  const onMain = branches.flatMap((branch) => worktrees.filter((each) => each.branch === branch));
  return [...onMain, ...worktrees][0]?.dir ?? gitDir;
}

/** `shop/.bare`, `shop/repo.git` and `shop.git` are all the project shop. */
export function bareName({ gitDir }: BareRepo): string {
  const name = basename(gitDir).replace(/\.git$/, "");
  return /^\.?(bare|repo|git)?$/.test(name) ? basename(dirname(gitDir)) : name;
}

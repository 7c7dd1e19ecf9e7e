import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Branch, git, gitOrNull, operationInProgress, type Repo, tryGit, usesLfs } from "@/lib/git";
import { MINUTE } from "@/lib/text";

export interface RepoProblem {
  text: string;
  fix: string | null;
  /** Whether it keeps the project's orders from finishing. */
  stops: boolean;
}

/** A younger lock most likely belongs to a git that is still at work. */
const STALE_AFTER = 5 * MINUTE;

export async function checkoutProblems(repo: Repo, main: Branch): Promise<RepoProblem[]> {
  const dir = main.checkout ?? repo.dir;
  if (!existsSync(dir)) {
    const text = `${main.name} is checked out in ${dir}, which is gone.`;
    return [{ text, fix: `Run \`git worktree prune\` in ${repo.dir}.`, stops: true }];
  }
  const gitDir = await git({ ...repo, dir }, ["rev-parse", "--absolute-git-dir"]);
  const stops = main.checkout !== null || isRebasing(gitDir, main.name);
  const troubles: RepoProblem[] = [];
  const operation = operationInProgress(gitDir);
  if (operation) {
    const text = `There is ${operation} half finished in ${dir}.`;
    troubles.push({ text, fix: "Finish or abort it; `git status` there says how.", stops });
  }
  const lock = join(gitDir, "index.lock");
  const lockedAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  if (lockedAt !== undefined && Date.now() - lockedAt > STALE_AFTER)
    troubles.push({ text: `${lock} looks like a stale lock.`, fix: "If no git is running there, delete it.", stops });
  return troubles;
}

/** During a rebase the branch counts as checked out nowhere. */
function isRebasing(gitDir: string, branch: string): boolean {
  return ["rebase-merge", "rebase-apply"]
    .map((folder) => join(gitDir, folder, "head-name"))
    .some((file) => existsSync(file) && readFileSync(file, "utf8").trim() === `refs/heads/${branch}`);
}

export async function lfsProblems(repo: Repo, main: Branch): Promise<RepoProblem[]> {
  if (!(await usesLfs(repo, main.tip))) return [];
  const installed = (await tryGit(repo, ["lfs", "version"])).code === 0;
  if (installed && (await gitOrNull(repo, ["config", "--get-regexp", "^filter\\.lfs\\."])) !== null) return [];
  const fix = `${installed ? "Run" : "Install git-lfs, then run"} \`git lfs install\`.`;
  return [{ text: "It uses Git LFS, which is not set up.", fix, stops: true }];
}

import { lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { isGitDir } from "@/lib/git";
import { readTextFile, realPath } from "@/lib/home";

/** True for broken and bare repos too: they are listed with their problem. */
export function looksLikeRepo(path: string): boolean {
  try {
    return lstatSync(join(path, ".git"), { throwIfNoEntry: false }) !== undefined || isGitDir(path);
  } catch {
    return false;
  }
}

/** For a linked worktree or a submodule, the folder of the repo that it belongs to. */
export function parentRepo(path: string): string | null {
  try {
    const target = /^gitdir: (.+)/.exec(readTextFile(join(path, ".git"), 8192))?.[1] ?? "";
    const parent = /^(.+?)(?:\/\.git\/modules\/.+|(?:\/\.git|\/\.bare)?\/worktrees\/[^/]+)$/.exec(
      resolve(path, target),
    );
    return parent?.[1] ? realPath(parent[1]) : null;
  } catch {
    return null;
  }
}

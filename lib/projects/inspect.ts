import { lstatSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ProjectConfig } from "@/lib/config";
import { ChiefError, messageOf } from "@/lib/errors";
import { isGitDir } from "@/lib/git";
import { type Env, refusedByMacos } from "@/lib/home";
import { clip } from "@/lib/text";
import type { ProjectScan } from "@/lib/types";
import type { FoundProject } from "./discover";
import { readGitState } from "./git-state";
import { newestHandoff } from "./handoff";
import { NO_STATUS, readHistory, readStatus } from "./status";
import { suggestCommands } from "./suggest";
import { readOpenWork } from "./task-files";

/** Looks at one project. It never throws, and never writes to the repo. What is as in the `last` scan is not read again. */
export async function inspectProject(
  found: FoundProject,
  settings: ProjectConfig,
  env: Env,
  last?: ProjectScan,
): Promise<ProjectScan> {
  const { name, path } = found;
  // An empty path would mean the folder that Chief was started in.
  const files = path
    ? {
        status: readStatus(path, settings.status, last?.status),
        suggested: suggestCommands(path),
        handoff: newestHandoff(path),
      }
    : { status: NO_STATUS, suggested: { setup: null, check: null }, handoff: null };
  const openWork = path && files.status.file === null ? readOpenWork(path, last?.openWork) : undefined;
  const scan = { name, path, branch: null, git: null, ...files, openWork };
  try {
    const problem = found.problem ?? folderProblem(found);
    if (problem) return { ...scan, problem };
    const { changed, ...state } = await readGitState(found, settings.branch, env, last?.branch);
    const unchanged = last?.commits && last.git?.head === state.git.head && last.status.stamp === scan.status.stamp;
    const history = unchanged
      ? { commits: last.commits }
      : await readHistory(path, env, state.git.head, scan.status, changed);
    return { ...scan, ...state, ...history, problem: null };
  } catch (error) {
    return { ...scan, problem: explain(error, path, env) };
  }
}

function folderProblem({ name, path }: FoundProject): string | null {
  const setPath = `projects.${name}.path in config.yaml`;
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) return `${path} does not exist. Restore it, or correct ${setPath}.`;
  if (!stat.isDirectory()) return `${path} is not a folder. Correct ${setPath}.`;
  if (lstatSync(join(path, ".git"), { throwIfNoEntry: false })) return null;
  if (isGitDir(path)) return bare(path);
  return `${path} is not a git repo. Run "git init" there and commit, or set ${setPath} to the top folder of a repo.`;
}

function bare(path: string): string {
  return `${path} is a bare repo, with no files to work on. Clone it and make the clone the project, or give it a worktree with "git worktree add".`;
}

function explain(error: unknown, path: string, env: Env): string {
  if (error instanceof ChiefError) return error.message;
  const message = messageOf(error).trim();
  const guarded = refusedByMacos(message, path, env.HOME ?? "/");
  if (guarded) return `Chief may not read ${path}. ${guarded}`;
  if (/spawn git ENOENT/.test(message)) return "Git was not found on the PATH. Install git, then restart Chief.";
  if (/must be run in a work tree/.test(message)) return bare(path);
  if (/dubious ownership/.test(message)) {
    return `${path} belongs to another user, so git will not read it. Change its owner, or add it to git's safe.directory.`;
  }
  const cause = clip(message.split("\n")[0] ?? "", 200);
  return `Git cannot read ${path} (${cause}). Run "git status" there to see why, then repair the repo or clone it again.`;
}

import { ChiefError } from "@/lib/errors";
import { parseGitStatus, STATUS_ARGS } from "@/lib/git";
import { type Env, realPath } from "@/lib/home";
import { listOf } from "@/lib/text";
import type { GitState } from "@/lib/types";
import { readGit } from "./read-git";

const HEADS = "refs/heads/";
const ORIGIN = "refs/remotes/origin/";

const USUAL_BRANCHES = ["main", "master", "trunk"];
const TIP_FORMAT = ["objectname", "committerdate:unix", "upstream:short", "upstream:track", "subject"]
  .map((name) => `%(${name})`)
  .join("%00");

type Tip = Omit<GitState, "checkedOut" | "changes">;

/**
 * Throws a ChiefError for a repo that Chief cannot work in, and git's own error for a broken one.
 * Starting git is most of a scan's cost, so one command finds the main branch and reads its tip, if that has a usual
 * name or the `last` one.
 */
export async function readGitState(
  project: { name: string; path: string },
  configured: string | undefined,
  env: Env,
  last?: string | null,
): Promise<{ branch: string; git: GitState; changed: string[] }> {
  const git = (args: string[], settings?: string[]) => readGit(project.path, env, args, settings);
  const likely = (configured ? [configured] : [...USUAL_BRANCHES, ...(last ? [last] : [])]).map((name) => HEADS + name);
  const [refs, keys] = await Promise.all([
    git(["for-each-ref", `--format=%(refname) %(symref) ${TIP_FORMAT}`, ...likely, `${ORIGIN}HEAD`]),
    git(["config", "--list", "--name-only", "-z"]),
  ]);
  // Git looks no higher than the folder, unless a colon splits the list of ceilings or its config names another.
  if (project.path.includes(":") || keys.split("\0").includes("core.worktree")) await checkIsTop(project.path, env);
  const { branch: wanted } = branchesIn(refs, configured);
  const row = wanted && refs.split("\n").find((each) => each.startsWith(`${HEADS}${wanted} `));
  const branch = row
    ? wanted
    : mainBranch(
        project,
        configured,
        await git(["for-each-ref", "--format=%(refname) %(symref)", HEADS, `${ORIGIN}HEAD`]),
      );

  const [tip, status] = await Promise.all([
    row ? tipOf(row.replace(/^[^ ]+ [^ ]* /, "")) : readMainTip(project.path, branch, env),
    git(STATUS_ARGS, withoutFilters(keys)).then(parseGitStatus),
  ]);
  const checkedOut = status.branch === "(detached)" ? null : status.branch;
  return {
    branch,
    changed: status.changes.map(({ path }) => path),
    git: { ...tip, checkedOut, changes: status.changes.length },
  };
}

async function checkIsTop(path: string, env: Env): Promise<void> {
  const top = realPath((await readGit(path, env, ["rev-parse", "--show-toplevel"])).replace(/\n$/, ""));
  if (top !== realPath(path))
    throw new ChiefError("invalid", `Git takes ${path} for a part of ${top}. Use that as the project's path.`);
}

/** The part of a repo's state that takes one cheap command. `head` is empty if the branch is gone. */
export async function readMainTip(path: string, branch: string, env: Env): Promise<Tip> {
  return tipOf(await readGit(path, env, ["for-each-ref", `--format=${TIP_FORMAT}`, HEADS + branch]));
}

function tipOf(tip: string): Tip {
  const [head = "", date, upstream, track = "", subject = ""] = tip.trimEnd().split("\0");
  const distance = (way: string) => Number(new RegExp(`${way} (\\d+)`).exec(track)?.[1] ?? 0);
  return {
    head,
    subject,
    committedAt: Number(date) * 1000,
    upstream:
      upstream && track !== "[gone]" ? { name: upstream, ahead: distance("ahead"), behind: distance("behind") } : null,
  };
}

function branchesIn(refs: string, configured: string | undefined) {
  const rows = refs.split("\n").map((row) => row.split(" "));
  const branches = rows.flatMap(([ref = ""]) => (ref.startsWith(HEADS) ? [ref.slice(HEADS.length)] : []));
  const origins = rows.find(([ref]) => ref === `${ORIGIN}HEAD`)?.[1]?.slice(ORIGIN.length);
  const branch = configured || origins || USUAL_BRANCHES.find((name) => branches.includes(name));
  return { branches, origins, branch };
}

function mainBranch(project: { name: string; path: string }, configured: string | undefined, refs: string): string {
  const { branches, origins, branch } = branchesIn(refs, configured);
  if (branch && branches.includes(branch)) return branch;

  const setIt = `projects.${project.name}.branch in config.yaml`;
  const problem = (message: string) => new ChiefError("invalid", `${project.path} ${message}`);
  if (branches.length === 0 && !origins) throw problem("has no commits on any branch yet. Make a first commit.");
  if (configured) throw problem(`has no branch "${configured}". Create it, or correct ${setIt}.`);
  if (origins)
    throw problem(`has no local branch "${origins}", which is origin's main one. Create it, or set ${setIt}.`);
  throw problem(`has no branch main, master or trunk, only ${listOf(branches)}. Set ${setIt}.`);
}

/** `git status` runs a touched file through its clean filter, and that of Git LFS writes into .git. */
function withoutFilters(keys: string): string[] {
  const filters = new Set(
    keys.split("\0").flatMap((key) => /^(filter\.[^=]+)\.(?:clean|process)$/.exec(key)?.[1] ?? []),
  );
  return [...filters].flatMap((filter) => [`${filter}.clean=`, `${filter}.process=`, `${filter}.required=false`]);
}

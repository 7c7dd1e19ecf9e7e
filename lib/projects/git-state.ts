import { ChiefError } from "@/lib/errors";
import { parseGitStatus, STATUS_ARGS } from "@/lib/git";
import { type Env, realPath } from "@/lib/home";
import { listOf } from "@/lib/text";
import type { GitState } from "@/lib/types";
import { readGit } from "./read-git";

const HEADS = "refs/heads/";
const ORIGIN = "refs/remotes/origin/";

/** Throws a ChiefError for a repo that Chief cannot work in, and git's own error for a broken one. */
export async function readGitState(
  project: { name: string; path: string },
  configured: string | undefined,
  env: Env,
): Promise<{ branch: string; git: GitState; changed: string[] }> {
  const git = (args: string[], settings?: string[]) => readGit(project.path, env, args, settings);
  const [top, refs, keys] = await Promise.all([
    git(["rev-parse", "--show-toplevel"]),
    git(["for-each-ref", "--format=%(refname) %(symref)", HEADS, `${ORIGIN}HEAD`]),
    git(["config", "--list", "--name-only", "-z"]),
  ]);
  const folder = realPath(top.replace(/\n$/, ""));
  if (folder !== realPath(project.path)) {
    throw new ChiefError(
      "invalid",
      `Git takes ${project.path} for a part of ${folder}. Use that as the project's path.`,
    );
  }
  const branch = mainBranch(project, configured, refs);

  const [tip, status] = await Promise.all([
    readMainTip(project.path, branch, env),
    git(STATUS_ARGS, withoutFilters(keys)).then(parseGitStatus),
  ]);
  const checkedOut = status.branch === "(detached)" ? null : status.branch;
  return {
    branch,
    changed: status.changes.map(({ path }) => path),
    git: { ...tip, checkedOut, changes: status.changes.length },
  };
}

/** The part of a repo's state that takes one cheap command. `head` is empty if the branch is gone. */
export async function readMainTip(
  path: string,
  branch: string,
  env: Env,
): Promise<Omit<GitState, "checkedOut" | "changes">> {
  const columns = ["objectname", "committerdate:unix", "upstream:short", "upstream:track", "subject"];
  const format = columns.map((name) => `%(${name})`).join("%00");
  const tip = await readGit(path, env, ["for-each-ref", `--format=${format}`, HEADS + branch]);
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

function mainBranch(project: { name: string; path: string }, configured: string | undefined, refs: string): string {
  const rows = refs.split("\n").map((row) => row.split(" "));
  const branches = rows.flatMap(([ref = ""]) => (ref.startsWith(HEADS) ? [ref.slice(HEADS.length)] : []));
  const origins = rows.find(([ref]) => ref === `${ORIGIN}HEAD`)?.[1]?.slice(ORIGIN.length);
  const branch = configured || origins || ["main", "master", "trunk"].find((name) => branches.includes(name));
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

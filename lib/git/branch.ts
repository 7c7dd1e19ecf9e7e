import { gitDirOf, isBare, isGitDir } from "./layout";
import { GitError, git, type Repo, splitOutput } from "./run";

export interface Branch {
  name: string;
  tip: string;
  /** The folder in which it is checked out. */
  checkout: string | null;
  upstream: { remote: string; ref: string; tracking: string } | null;
}

const FORMAT = ["refname", "objectname", "worktreepath", "upstream:remotename", "upstream:remoteref", "upstream"];

export async function findBranch(repo: Repo, name: string): Promise<Branch | null> {
  const format = `--format=${FORMAT.map((field) => `%(${field})`).join("%00")}`;
  const rows = splitOutput(await git(repo, ["for-each-ref", format, `refs/heads/${name}`]), "\n").map((row) =>
    row.split("\0"),
  );
  const [, tip, checkout, remote, ref = "", tracking = ""] = rows.find(([full]) => full === `refs/heads/${name}`) ?? [];
  if (!tip) return null;
  return {
    name,
    tip,
    // Git also names a bare repo whose HEAD is on the branch.
    checkout: checkout && !isBareRepo(checkout) ? checkout : null,
    upstream: remote && remote !== "." ? { remote, ref, tracking } : null,
  };
}

const isBareRepo = (folder: string) => isGitDir(gitDirOf(folder)) && isBare(gitDirOf(folder));

export async function getBranch(repo: Repo, name: string): Promise<Branch> {
  const branch = await findBranch(repo, name);
  if (!branch) throw new GitError(["for-each-ref"], `${repo.dir} has no branch ${name}`);
  return branch;
}

/** `wanted`, or `wanted-2` and so on where a branch has that name. */
export async function freeBranchName(repo: Repo, wanted: string): Promise<string> {
  const names = splitOutput(await git(repo, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]), "\n");
  // On macOS two names that differ only in case are one file.
  const taken = names.map((name) => `${name.normalize().toLowerCase()}/`);
  // Git cannot have both a branch `chief` and branches below it.
  const stem = taken.includes(`${wanted.split("/")[0]}/`) ? wanted.replace("/", "-") : wanted;
  for (let n = 1; ; n++) {
    const name = n === 1 ? stem : `${stem}-${n}`;
    if (!taken.some((other) => other.startsWith(`${name}/`))) return name;
  }
}

/** Moves a branch only if it is still at `from`; null means that it must not exist yet. */
export async function moveBranch(repo: Repo, name: string, to: string, from: string | null): Promise<void> {
  await git(repo, ["update-ref", "--create-reflog", "-m", "chief", `refs/heads/${name}`, to, from ?? ""]);
}

import { isFullHash } from "./answers";
import { git, gitOrNull, type Repo, splitOutput, tryGit } from "./run";
import { HUGE_BYTES } from "./settings";

/** The commit that a name stands for, or null. */
export function resolveCommit(repo: Repo, name: string): Promise<string | null> {
  return gitOrNull(repo, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`]);
}

export function branchTip(repo: Repo, branch: string): Promise<string | null> {
  return resolveCommit(repo, `refs/heads/${branch}`);
}

/** Whether `commit` is `tip` or behind it. A commit that the repo does not have is neither. */
export async function containsCommit(repo: Repo, tip: string, commit: string): Promise<boolean> {
  if (tip === commit) return true;
  try {
    return (await gitOrNull(repo, ["merge-base", "--is-ancestor", commit, tip], { about: [commit, tip] })) !== null;
  } catch (error) {
    if ((await resolveCommit(repo, commit)) && (await resolveCommit(repo, tip))) throw error;
    return false;
  }
}

export function mergeBase(repo: Repo, a: string, b: string): Promise<string | null> {
  return gitOrNull(repo, ["merge-base", a, b]);
}

/** What `tip` has and `since` has not, oldest first. */
export async function commitsBetween(repo: Repo, since: string | null, tip: string): Promise<string[]> {
  const range = [tip, ...(since ? [`^${since}`] : [])];
  return splitOutput(
    await git(repo, ["rev-list", "--reverse", "--topo-order", ...range, "--"], { about: [tip, since || tip] }),
    "\n",
  );
}

export async function subjectsOf(repo: Repo, commits: string[]): Promise<{ commit: string; subject: string }[]> {
  if (commits.length === 0) return [];
  const lines = await git(repo, ["log", "--no-walk=unsorted", "--stdin", "--format=%H %s"], {
    input: commits.join("\n"),
  });
  return splitOutput(lines, "\n").map((line) => {
    const [commit = "", ...words] = line.split(" ");
    return { commit, subject: words.join(" ") };
  });
}

/** Those of `commits` that the repo has. */
export async function knownCommits(repo: Repo, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const types = await git(repo, ["cat-file", "--batch-check=%(objectname) %(objecttype)"], {
    input: commits.join("\n"),
  });
  return splitOutput(types, "\n").flatMap((line) => /^(\w+) commit$/.exec(line)?.[1] ?? []);
}

/** Those of `commits` that are not on `tip`. */
export async function missingFrom(repo: Repo, tip: string, commits: string[]): Promise<string[]> {
  if (commits.every((commit) => commit === tip)) return [];
  const missingOf = async (known: string[]) => {
    const input = [`^${tip}`, ...known.map((commit) => `${commit}^{commit}`)].join("\n");
    const off = new Set(splitOutput(await git(repo, ["rev-list", "--stdin"], { input, about: [tip] }), "\n"));
    const isKnown = new Set(known);
    return commits.filter((commit) => off.has(commit) || !isKnown.has(commit));
  };
  // Git refuses the whole list for one commit that it lacks, which is rare.
  return missingOf(commits.filter(isFullHash)).catch(async () => missingOf(await knownCommits(repo, commits)));
}

/** The id of what a commit has at this path, or null. */
export function objectAt(repo: Repo, commit: string, path: string): Promise<string | null> {
  return gitOrNull(repo, ["rev-parse", "--quiet", "--verify", `${commit}:${path}`]);
}

/** A file's text in a commit, or null. Of a huge file, only the start. */
export async function fileAt(repo: Repo, commit: string, path: string): Promise<string | null> {
  const object = await objectAt(repo, commit, path);
  return object && git(repo, ["cat-file", "-p", object], { firstBytes: HUGE_BYTES });
}

/** The owner's git identity where there is one. */
export async function committerEnv(repo: Repo): Promise<Record<string, string>> {
  const configured = (await gitOrNull(repo, ["config", "--get-regexp", "^user\\.(name|email)$"])) ?? "";
  const fallback = (key: string, variable: string, value: string) =>
    new RegExp(`^user\\.${key} .`, "m").test(configured)
      ? []
      : [`GIT_AUTHOR_${variable}`, `GIT_COMMITTER_${variable}`].map((name) => [name, repo.env[name] || value]);
  return Object.fromEntries([...fallback("name", "NAME", "Chief"), ...fallback("email", "EMAIL", "chief@localhost")]);
}

/** The commits of `tip` that build on `commit`. */
export async function descendantsOf(repo: Repo, commit: string, tip: string): Promise<string[]> {
  return splitOutput(
    (await tryGit(repo, ["rev-list", "--ancestry-path", tip, `^${commit}`, "--"], { about: [commit, tip] })).out,
    "\n",
  );
}

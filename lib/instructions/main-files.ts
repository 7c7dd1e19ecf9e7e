import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { CommitFiles, commonDirOf, getBranch, git, gitDirOf, type Repo, splitOutput } from "@/lib/git";

const REPOS_KEPT = 12;

/** Keeps a value for each of the repos last asked about, until its stamp changes. */
function perRepo<T>() {
  const known = new Map<string, { stamp: string; value: T }>();
  return async (repo: Repo, stamp: string, read: (earlier?: T) => Promise<T>): Promise<T> => {
    const earlier = known.get(repo.dir);
    const value = earlier?.stamp === stamp ? earlier.value : await read(earlier?.value);
    known.delete(repo.dir);
    known.set(repo.dir, { stamp, value });
    for (const dir of [...known.keys()].slice(0, -REPOS_KEPT)) known.delete(dir);
    return value;
  };
}

const [mains, indexes] = [perRepo<CommitFiles>(), perRepo<Set<string>>()];

/** A branch that has moved lately has a file of its own, which saves each call a git process. */
function looseTip(repo: Repo, branch: string): string | undefined {
  try {
    return /^[0-9a-f]{40,64}$/m.exec(readFileSync(join(commonDirOf(repo.dir), "refs/heads", branch), "utf8"))?.[0];
  } catch {
    return undefined;
  }
}

export async function mainFiles(repo: Repo, branch: string): Promise<CommitFiles> {
  const tip = looseTip(repo, branch) ?? (await getBranch(repo, branch)).tip;
  return mains(repo, tip, (earlier) => CommitFiles.of(repo, tip, earlier));
}

/** What git tracks in the owner's copy, in lower case, as their disk may not tell the two apart. */
export function trackedPaths(repo: Repo): Promise<Set<string>> {
  const index = statSync(join(gitDirOf(repo.dir), "index"), { throwIfNoEntry: false });
  const read = async () => new Set(splitOutput((await git(repo, ["ls-files", "-z"])).toLowerCase(), "\0"));
  return indexes(repo, `${index?.ino} ${index?.ctimeMs} ${index?.size}`, read);
}

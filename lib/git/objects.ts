import { git, type Repo, splitOutput } from "./run";

export interface GitObject {
  id: string;
  type: "commit" | "blob";
  bytes: number;
  /** Where a blob was first met. */
  path: string;
}

const BATCH_BYTES = 32 * 2 ** 20;

/** The commits and file versions that `tips` have and `known` have not: what a push would send. */
export async function newObjects(repo: Repo, tips: string[], known: string[]): Promise<GitObject[]> {
  const revisions = [...tips, ...known.map((commit) => `^${commit}`)].join("\n");
  const listed = await git(repo, ["rev-list", "--objects", "--ignore-missing", "--stdin"], { input: revisions });
  return describeObjects(repo, listed);
}

/** The versions of a file that these commits have. */
export async function versionsOf(repo: Repo, commits: string[], path: string): Promise<GitObject[]> {
  const entries = await Promise.all(commits.map((commit) => git(repo, ["ls-tree", commit, "--", path])));
  const ids = entries.flatMap((entry) => /^\d+ blob (\w+)/.exec(entry)?.[1] ?? []);
  return (await describeObjects(repo, ids.join("\n"))).map((object) => ({ ...object, path }));
}

export async function describeObjects(repo: Repo, listed: string): Promise<GitObject[]> {
  if (!listed) return [];
  const format = "--batch-check=%(objectname) %(objecttype) %(objectsize) %(rest)";
  return splitOutput(await git(repo, ["cat-file", format], { input: listed }), "\n").flatMap((line) => {
    const [id = "", type, bytes, ...path] = line.split(" ");
    return type === "commit" || type === "blob" ? { id, type, bytes: Number(bytes), path: path.join(" ") } : [];
  });
}

export async function* readObjects(repo: Repo, objects: GitObject[]): AsyncGenerator<[GitObject, Buffer]> {
  for (let from = 0; from < objects.length; ) {
    const batch: GitObject[] = [];
    for (let bytes = 0, next = objects[from]; next && bytes < BATCH_BYTES; next = objects[++from]) {
      batch.push(next);
      bytes += next.bytes;
    }
    const chunks: Buffer[] = [];
    const input = batch.map(({ id }) => id).join("\n");
    await git(repo, ["cat-file", "--batch="], { input, onData: (chunk) => chunks.push(chunk) });
    const all = Buffer.concat(chunks);
    // Each has a newline before and after it.
    let at = 1;
    for (const object of batch) {
      yield [object, all.subarray(at, at + object.bytes)];
      at += object.bytes + 2;
    }
  }
}

/** The first commit after `known` that has this object. */
export async function commitThatAdds(
  repo: Repo,
  tip: string,
  known: string[],
  { id, type }: GitObject,
): Promise<string> {
  if (type === "commit") return id;
  const range = [tip, ...known.map((commit) => `^${commit}`)];
  const found = await git(repo, [
    "log",
    "-m",
    "-s",
    "--topo-order",
    "--format=%H",
    `--find-object=${id}`,
    ...range,
    "--",
  ]);
  return splitOutput(found, "\n").at(-1) ?? tip;
}

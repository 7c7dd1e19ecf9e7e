import { cryptDrivers, cryptPaths } from "./crypt";
import { git, type Repo, splitOutput } from "./run";
import { HUGE_BYTES } from "./settings";

export const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"];

export interface HugeFile {
  path: string;
  bytes: number;
  /** Its modes and blobs before and after. */
  change: string;
}

/** Each file that a change touches. `range` is two commits, or `--stdin` with `input`. */
async function changedFiles(repo: Repo, range: string[], input?: string) {
  const args = ["diff-tree", "-r", "-z", "--no-renames", ...PLAIN_DIFF, ...range];
  const raw = await git(repo, args, { input, about: range });
  return [...raw.matchAll(/:(\d+ \d+ (\w+) (\w+)) \w+\0([^\0]+)\0/g)].map(
    ([, change = "", before = "", after = "", path = ""]) => ({ path, change, blobs: [before, after] }),
  );
}

/** The files that are huge before or after a change. */
export async function hugeFiles(repo: Repo, range: string[], input?: string): Promise<HugeFile[]> {
  const files = await changedFiles(repo, range, input);
  const blobs = files.flatMap((file) => file.blobs);
  const options = { input: blobs.join("\n"), about: blobs };
  const sizes = (await git(repo, ["cat-file", "--batch-check=%(objectsize)"], options)).split("\n");
  const size = (n: number) => Number(sizes[n]) || 0;
  return files
    .map(({ path, change }, n) => ({ path, change, bytes: Math.max(size(2 * n), size(2 * n + 1)) }))
    .filter(({ bytes }) => bytes > HUGE_BYTES);
}

/** A diff that leaves out the huge files. Git loads a new or deleted one whole, even to say that it is binary. */
export function diffWithout(repo: Repo, huge: HugeFile[], args: string[], options: Parameters<typeof git>[2] = {}) {
  const others = huge.map(({ path }) => `:(exclude,literal)${path}`);
  // diff-tree, unlike diff and log, ignores the owner's display settings.
  return git(repo, ["diff-tree", "-p", ...PLAIN_DIFF, ...args, "--", ...others], {
    ...options,
    env: { GIT_LITERAL_PATHSPECS: "0" },
  });
}

const tooLarge = ({ path, bytes }: HugeFile) =>
  `The change also touches ${path}, which has ${Math.round(bytes / 2 ** 20)} MB and is too large to show.`;

/** A change as a reviewer reads it. */
export async function diffOf(repo: Repo, from: string, to: string): Promise<string> {
  const huge = await hugeFiles(repo, [from, to]);
  const diff = await diffWithout(repo, huge, ["-M", from, to]);
  return [diff, ...huge.map(tooLarge), await decryptedDiff(repo, from, to, huge)].filter(Boolean).join("\n\n");
}

/** For git-crypt's files alone: any other converter is a program of the owner's, which must not run on an agent's files. */
async function decryptedDiff(repo: Repo, from: string, to: string, huge: HugeFile[]): Promise<string> {
  const drivers = cryptDrivers(repo.dir);
  if (drivers.length === 0) return "";
  const small = (await changedPaths(repo, from, to)).filter((path) => !huge.some((file) => file.path === path));
  const paths = await cryptPaths(repo, "diff", small);
  if (paths.length === 0) return "";
  // Git has decrypted the file by then. git-crypt's own converter prints nothing for a short one.
  const asItIs = drivers.flatMap((name) => [
    "-c",
    `diff.${name}.textconv=cat`,
    "-c",
    `diff.${name}.cachetextconv=false`,
  ]);
  const diff = await git(repo, [...asItIs, "diff-tree", "-p", ...PLAIN_DIFF, "--textconv", from, to, "--", ...paths]);
  return `git-crypt encrypts these files in the commit. Quote no secret from them.\n\n${diff}`;
}

export async function changedPaths(repo: Repo, from: string, to: string): Promise<string[]> {
  return (await changedFiles(repo, [from, to])).map(({ path }) => path);
}

/** Each commit with its message and diff. A merge shows what it changed beyond its parents. */
export async function showCommits(repo: Repo, commits: string[]): Promise<string> {
  const format = "--format=commit %H%nAuthor: %an%n%n%B";
  const input = `${commits.join("\n")}\n`;
  const huge = await hugeFiles(repo, ["--stdin", "--root", "-m"], input);
  const shown = await diffWithout(repo, huge, ["--stdin", "--always", "--root", "-M", "--cc", format], { input });
  return [shown, ...new Set(huge.map(tooLarge))].join("\n\n");
}

export async function conflictingFiles(checkout: Repo): Promise<string[]> {
  return splitOutput(await git(checkout, ["diff", "--name-only", "--diff-filter=U", "-z"]), "\0");
}

/** The paths that each commit changes against `from`, or else against its first parent. Git must have them all. */
export async function pathsOfEach(repo: Repo, changes: { to: string; from?: string }[]): Promise<string[][]> {
  if (changes.length === 0) return [];
  const input = changes.map(({ to, from }) => `${[to, from ?? []].flat().join(" ")}\n`).join("");
  const args = ["--stdin", "--always", "-r", "-z", "--name-only", "--no-renames", "--diff-merges=first-parent"];
  const lists: string[][] = [];
  for (const word of splitOutput(await git(repo, ["diff-tree", ...args, ...PLAIN_DIFF], { input }), "\0")) {
    if (word === changes[lists.length]?.to) lists.push([]);
    else lists.at(-1)?.push(word);
  }
  return lists;
}

/** The files that are new or have a new line. A binary file counts unless it is deleted. */
export async function pathsThatGain(repo: Repo, from: string, to: string): Promise<string[]> {
  const args = ["-r", "-z", "--numstat", "--no-renames", "--diff-filter=d", ...PLAIN_DIFF];
  const rows = splitOutput(await git(repo, ["diff-tree", ...args, from, to]), "\0");
  return rows.flatMap((row) => /^(?!0\t[1-9])\S+\t\S+\t(.*)$/s.exec(row)?.[1] ?? []);
}

export async function addedPaths(repo: Repo, from: string, to: string): Promise<string[]> {
  return splitOutput(await git(repo, ["diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", from, to]), "\0");
}

import { posix } from "node:path";
import { type Change, changedPaths, git, newLinesOf, pathsThatGain, type Repo, splitOutput, tryGit } from "@/lib/git";

export const NOTES = /(^|\/)(change(log|s)|history|news|readme)(\.(md|txt|rst))?$/i;
const PROSE = /\.(mdx?|txt|rst|adoc)$/i;
const ANY_FOLDERS_NAME = /^(index|main|mod|lib|page|route|__init__|utils?|types?|config)$/;
const MAX_WORDS = 40;
const MAX_PATHS = 200;

/**
 * Whether the owner has carried a change on in other files since it landed, as a port to another language does: under
 * the name of one of its files, or with most of the names that it brought into the repo.
 */
export async function hasSuccessor(repo: Repo, main: string, landed: string, change: Change): Promise<boolean> {
  const own = await changedPaths(repo, change.from, change.to);
  const log = ["log", "-z", "--format=", "--name-only", "--no-renames", "--invert-grep", "--grep=^Chief-Order: "];
  const owners = new Set(splitOutput(await git(repo, [...log, main, `^${landed}`, "--"]), "\0"));
  const isProse = own.every((path) => PROSE.test(path));
  const written = (await pathsThatGain(repo, landed, main)).filter(
    (path) => owners.has(path) && !own.includes(path) && !NOTES.test(path) && (isProse || !PROSE.test(path)),
  );
  if (written.length === 0) return false;

  const [ownNew, theirNew] = await Promise.all([
    addedPaths(repo, change),
    addedPaths(repo, { from: landed, to: main }),
  ]);
  const names = new Set(ownNew.map(nameOf));
  if (theirNew.some((path) => written.includes(path) && names.has(nameOf(path)))) return true;

  const words = await newWordsOf(repo, change);
  const paths = written.slice(0, MAX_PATHS);
  const [then, now] = await Promise.all([wordsIn(repo, landed, words, paths), wordsIn(repo, main, words, paths)]);
  return words.length > 0 && words.filter((word) => now.has(word) && !then.has(word)).length >= words.length / 2;
}

async function addedPaths(repo: Repo, { from, to }: Change): Promise<string[]> {
  return splitOutput(await git(repo, ["diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", from, to]), "\0");
}

/** The same for `formatPrice.js` and `format_price.py`, and not for a file and its test. */
function nameOf(path: string): string {
  const { dir, name } = posix.parse(path);
  return (ANY_FOLDERS_NAME.test(name) ? `${dir}/${name}` : name).replace(/[-_]/g, "").toLowerCase();
}

async function newWordsOf(repo: Repo, change: Change): Promise<string[]> {
  const all = [...new Set((await newLinesOf(repo, change)).flatMap((line) => line.match(/\b[a-z]\w{3,}/gi) ?? []))];
  const words = all.sort((a, b) => b.length - a.length).slice(0, MAX_WORDS);
  const old = await wordsIn(repo, change.from, words, []);
  return words.filter((word) => !old.has(word));
}

async function wordsIn(repo: Repo, commit: string, words: string[], paths: string[]): Promise<Set<string>> {
  if (words.length === 0) return new Set();
  const args = ["grep", "-I", "-h", "-o", "-w", "--no-line-number", "--no-column", "--no-color", "-F", "-f", "-"];
  const { out } = await tryGit(repo, [...args, commit, "--", ...paths], {
    input: words.join("\n"),
    firstBytes: 2 ** 24,
  });
  return new Set(splitOutput(out, "\n"));
}

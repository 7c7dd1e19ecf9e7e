import { posix } from "node:path";
import { addedPaths, type Change, changedPaths, git, pathsThatGain, type Repo, splitOutput } from "@/lib/git";
import { NOT_BY_CHIEF } from "./message";
import { namesIn, newNamesOf } from "./own-names";

/** What a removal may touch as well without putting anything in the place of what it removes. */
export const BOOKKEEPING =
  /(^|\/)((change(log|s)|history|news|readme|version)(\.(md|txt|rst))?|package(-lock)?\.json|[^/]*\.lock|pnpm-lock\.yaml|(pyproject|cargo)\.toml|go\.(mod|sum))$/i;
const PROSE = /\.(mdx?|txt|rst|adoc)$/i;
const SAYS_MOVED = /\b(port(s|ed|ing)?|moved?|migrated?|rewr[io]te|rewritten|convert(ed)?|renamed?)\b/i;
const MAX_PATHS = 200;

/**
 * Whether the owner has carried a change on in other files since it landed, as a port to another language does: they say
 * so of one of its files, a new file lies beside it under its name, or their files have most of the names that it brought.
 */
export async function hasSuccessor(repo: Repo, main: string, landed: string, change: Change): Promise<boolean> {
  const own = await changedPaths(repo, change.from, change.to);
  const log = (...args: string[]) => git(repo, ["log", "-z", ...args, ...NOT_BY_CHIEF, main, `^${landed}`, "--"]);
  const owners = new Set(splitOutput(await log("--format=", "--name-only", "--no-renames"), "\0"));
  const isProse = own.every((path) => PROSE.test(path));
  const written = (await pathsThatGain(repo, landed, main)).filter(
    (path) => owners.has(path) && !own.includes(path) && !BOOKKEEPING.test(path) && (isProse || !PROSE.test(path)),
  );
  if (written.length === 0) return false;

  const [ownNew, theirNew] = await Promise.all([
    addedPaths(repo, change.from, change.to),
    addedPaths(repo, landed, main),
  ]);
  const stems = new Set(ownNew.map(stemOf));
  if (theirNew.some((path) => written.includes(path) && stems.has(stemOf(path)))) return true;
  const isAboutIt = (subject: string) => ownNew.some((path) => subject.includes(posix.basename(path)));
  if (splitOutput(await log("--format=%s"), "\0").some((each) => SAYS_MOVED.test(each) && isAboutIt(each))) return true;

  const names = await newNamesOf(repo, change);
  const paths = written.slice(0, MAX_PATHS);
  const [then, now] = await Promise.all([namesIn(repo, landed, names, paths), namesIn(repo, main, names, paths)]);
  const found = names.filter((name) => now.has(name) && !then.has(name)).length;
  // One name of two is as likely chance.
  return found > 0 && found >= Math.max(names.length / 2, Math.min(2, names.length));
}

/** The same for `src/formatPrice.js` and `src/format_price.py`, and not for a file and its test or its styles. */
function stemOf(path: string): string {
  const { dir, name, ext } = posix.parse(path);
  return `${dir}/${name.replace(/[-_]/g, "").toLowerCase()}${/^\.(s?css|less)$/.test(ext) ? ".css" : ""}`;
}

import { type BigIntStats, existsSync, lstatSync, lutimesSync, readFileSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { tryGit, type Worktree } from "@/lib/git";
import { isWithin, removeTree, walkCheckout } from "@/lib/home";
import { asInGit, readTracked, type SetupSources } from "./inventory";

const MANIFEST =
  /^(package\.json|npm-shrinkwrap\.json|pnpm-workspace\.yaml|.*[.-]lock(\.\w+|b)?|go\.(mod|sum)|requirements.*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|Pipfile|Cargo\.toml|Gemfile|composer\.json|.*\.(gemspec|prisma|patch))$/;
/** An installer reads these for a package's description, or to see which files belong to it. */
const DESCRIPTION =
  /^((readme|licen[cs]e|copying|notice|authors|changelog|changes)(\.(md|rst|txt))?|\.git(ignore|attributes))$/i;
/** A folder that a package manager fills. A venv of any name is one too. */
const PACKAGES =
  /(^|\/)(node_modules$|(\.?venv|site-packages|vendor\/(bundle|cache|ruby)|\.yarn|\.pnp\.[^/]*|\.pnpm-store|\.bundle|Pods)(\/|$))/;
/** So is one in which a venv, Go or Composer has left its mark. */
const PACKAGES_MARK = ["pyvenv.cfg", "modules.txt", "composer/installed.json"];
const NODE_RECORDS = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];
/** Any install may leave these, and they hold none of the repo's code. */
const BY_PRODUCT =
  /(^|\/)(\.husky\/_|__pycache__|[^/]+\.(egg-info|log|lock)|[^/]+-lock\.\w+|\.DS_Store|node_modules\/\.(bin|package-lock\.json|modules\.yaml|(pnpm|yarn|ignored)[^/]*|store|bun|deno|prisma|cache\/prisma))$/;

const isSetting = (path: string) => basename(path).startsWith(".");
const isCode = (path: string) => !isManifest(path) && !DESCRIPTION.test(basename(path)) && !isSetting(path);

export const isManifest = (path: string) => MANIFEST.test(basename(path));

export const noSources = (): SetupSources => ({ builds: false, files: [], rewritten: [], installedIn: [] });

const statsOf = (file: string) => lstatSync(file, { bigint: true, throwIfNoEntry: false });

/** A read moves the access time only while that is not after the last write. */
function readyForRead(file: string): BigIntStats | undefined {
  const stats = statsOf(file);
  if (!stats) return;
  const { atimeNs, mtimeNs } = stats;
  if (atimeNs < mtimeNs || (atimeNs === mtimeNs && process.platform === "linux")) return stats;
  lutimesSync(file, 0, Number(mtimeNs) / 1e9);
  return statsOf(file);
}

/** Not on a disk that is mounted with `noatime`, or that counts whole seconds. */
function recordsReads({ dir }: Worktree): boolean {
  const file = join(dir, ".git");
  lutimesSync(file, 0, new Date());
  readFileSync(file);
  return (statsOf(file)?.atimeNs ?? 0n) % 10n ** 9n !== 0n;
}

/**
 * Call it just before `setup`, and what it returns just after. A build may come from a cache and read no file, so all
 * that is not a package counts as one. Access times show what has gone into the packages. Code that was taken from
 * git, as `tookCode` says, may be anywhere.
 */
export async function watchSetup(worktree: Worktree, copy: string[]) {
  const tracked = [...(await readTracked(worktree, [])).files];
  const seesReads = recordsReads(worktree);
  const look = seesReads ? readyForRead : statsOf;
  const before = new Map(tracked.map((path) => [path, look(join(worktree.dir, path))]));

  return async (tookCode = false): Promise<SetupSources> => {
    const [read, rewritten] = [[] as string[], [] as string[]];
    for (const [path, was] of before) {
      const is = statsOf(join(worktree.dir, path));
      if (is?.mtimeNs === was?.mtimeNs) {
        if (!seesReads || is?.atimeNs !== was?.atimeNs) read.push(path);
      } else if (was?.isFile() && !isManifest(path) && !PACKAGES.test(path)) rewritten.push(path);
    }
    // Git would otherwise read each file whose times were set, again and again.
    if (tracked.some((path) => before.get(path)?.atimeNs === 0n))
      await tryGit(worktree, ["update-index", "-q", "--refresh"]);
    const { output, installed } = await madeBySetup(worktree, copy);
    const copies = await copiesIn(worktree, installed, tracked.filter(isCode));
    const isPlainCopy = (path: string) =>
      isSetting(path) && read.some((from) => isSetting(from) && areAlike(worktree, from, path));
    const mayHaveRead = seesReads || read.some((path) => hasInstallScript(worktree, path));
    return {
      builds: tookCode || output.some((path) => mayHoldCode(worktree, path) && !isPlainCopy(path)),
      files: [...(mayHaveRead ? read : read.filter(isSetting)), ...copies.map(({ of }) => of)],
      rewritten,
      installedIn: tookCode ? installed : [...new Set(copies.map(({ folder }) => folder))],
    };
  };
}

/** Not a folder, an empty marker or a file of variables, which `setup` often fetches with the owner's login. */
function mayHoldCode({ dir }: Worktree, path: string): boolean {
  const stats = statsOf(join(dir, path));
  return !stats?.isDirectory() && stats?.size !== 0n && !/^\.env(\.|$)|^\.dev\.vars$/.test(basename(path));
}

function areAlike({ dir }: Worktree, one: string, other: string): boolean {
  const [a, b] = [join(dir, one), join(dir, other)];
  const isReadable = (stats?: BigIntStats) => stats?.isFile() && stats.mode & 0o400n && stats.size === statsOf(a)?.size;
  return [a, b].map(statsOf).every(isReadable) && readFileSync(a).equals(readFileSync(b));
}

/** Such a script can build into the folder of the packages. husky only installs hooks. */
function hasInstallScript({ dir }: Worktree, path: string): boolean {
  if (basename(path) !== "package.json" || !statsOf(join(dir, path))?.isFile()) return false;
  return /"(prepare|(pre|post)?install)"\s*:\s*"(?!husky( install)?")/.test(readFileSync(join(dir, path), "utf8"));
}

/** What neither the commit nor `copy` has put into a checkout: folders of packages, and the rest. */
async function madeBySetup(worktree: Worktree, copy: string[]) {
  const { files, folders, unwatched } = await readTracked(worktree, []);
  const copied = copy.map((entry) => resolve("/", entry));
  const holds = (folder: string, names: string[]) => names.some((name) => existsSync(join(worktree.dir, folder, name)));
  const [made, installed, kept] = [[] as string[], [] as string[], [...copied]];
  await walkCheckout(worktree.dir, (path, stats) => {
    const name = asInGit(path);
    if (files.has(name) || unwatched.has(name) || copied.some((entry) => isWithin(`/${path}`, entry))) return false;
    if (stats?.isDirectory() && folders.has(name)) return true;
    if (BY_PRODUCT.test(path)) return false;
    const [, modules, entry] = /^((?:.*?\/)?node_modules)\/((?:@[^/]+\/)?[^/.][^/]*)$/.exec(path) ?? [];
    if (modules && entry) {
      // Where an installer has been at work, a package is a link or has a manifest.
      if (/^@[^/]+$/.test(entry)) return true;
      const isPackage = stats?.isSymbolicLink() || holds(path, ["package.json"]) || !holds(modules, NODE_RECORDS);
      return !isPackage && made.push(path);
    }
    if (!PACKAGES.test(path) && !(stats?.isDirectory() && holds(path, PACKAGES_MARK))) return made.push(path);
    kept.push(`/${path}`);
    if (stats?.isDirectory() && !copied.some((entry) => isWithin(entry, `/${path}`))) installed.push(path);
    return basename(path) === "node_modules";
  });
  return { installed, output: made.filter((path) => !kept.some((entry) => isWithin(entry, `/${path}`))) };
}

/** The files of which one of the folders holds a copy, as a venv does after `pip install .`. */
async function copiesIn(worktree: Worktree, folders: string[], files: string[]) {
  const originals = new Map<string, string[]>();
  for (const path of folders.length ? files : []) {
    const size = statsOf(join(worktree.dir, path))?.size;
    const key = `${basename(path)}:${size}`;
    if (size) originals.getOrInsert(key, []).push(path);
  }
  const found: { of: string; folder: string }[] = [];
  for (const folder of originals.size ? folders : [])
    await walkCheckout(join(worktree.dir, folder), (path, stats) => {
      for (const of of originals.get(`${basename(path)}:${stats?.size}`) ?? [])
        if (areAlike(worktree, of, join(folder, path))) found.push({ of, folder });
    });
  return found;
}

/** A build over an old one keeps the output of a deleted file, and an installer may skip a version that it has. */
export async function removeBuild(worktree: Worktree, copy: string[], sources: SetupSources): Promise<void> {
  const { output, installed } = await madeBySetup(worktree, copy);
  // Cargo's folder holds the compiled packages too, and Cargo tells by itself what in it is out of date.
  const cargo = output.filter((path) => basename(path) === ".rustc_info.json").map((path) => `/${dirname(path)}`);
  const built = output.filter((path) => !cargo.some((at) => isWithin(`/${path}`, at) || isWithin(at, `/${path}`)));
  for (const path of [...built, ...installed.filter((folder) => sources.installedIn.includes(folder))])
    await removeTree(join(worktree.dir, path));
}

/** A path that a change touches, with git's letter for how. */
export interface TouchedPath {
  path: string;
  status: string;
  isFolder: boolean;
}

/** Whether what `setup` has made may be of code that the change edits or deletes, or would be of a file that it adds. */
export function outdatesBuild({ builds, files, rewritten }: SetupSources, touched: TouchedPath[]): boolean {
  // A tracked file that it has written gives way to the branch's version.
  if (builds || rewritten.some((file) => !touched.some(({ path }) => asInGit(path) === file))) return true;
  const [code, read] = [files.filter(isCode), new Set(files)];
  const newFolders = new Set(touched.flatMap(({ path, status, isFolder }) => (isFolder && status === "A" ? path : [])));
  const oldFolderOf = (path: string): string =>
    newFolders.has(dirname(path)) ? oldFolderOf(dirname(path)) : dirname(path);
  return touched.some(({ path, status, isFolder }) => {
    if (isFolder || isManifest(path)) return false;
    if (read.has(asInGit(path)) && (isCode(path) || code.length > 0)) return true;
    if (!isCode(path) || status !== "A") return false;
    const folder = asInGit(oldFolderOf(path));
    return code.some((file) => (folder === "." ? extname(file) === extname(path) : file.startsWith(`${folder}/`)));
  });
}

/** Whether `setup` goes by this file in what it installs, as by a lockfile or an `.env.example` that it has read. */
export function steersSetup({ files }: SetupSources, path: string): boolean {
  return isManifest(path) || (isSetting(path) && !DESCRIPTION.test(basename(path)) && files.includes(asInGit(path)));
}

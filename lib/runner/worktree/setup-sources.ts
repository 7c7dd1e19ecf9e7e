import { type BigIntStats, existsSync, lstatSync, lutimesSync, readFileSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { tryGit, type Worktree } from "@/lib/git";
import { isWithin, removeTree, walkCheckout } from "@/lib/home";
import { INSTALLED } from "@/lib/jobs";
import { asInGit, readTracked, type SetupSources } from "./inventory";

const MANIFEST =
  /^(package\.json|npm-shrinkwrap\.json|pnpm-workspace\.yaml|.*[.-]lock(\.\w+|b)?|go\.(mod|sum)|requirements.*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|Pipfile|Cargo\.toml|Gemfile|composer\.json|.*\.(gemspec|prisma|patch))$/;
/** An installer reads these for a package's description, or to see which files belong to it. */
const DESCRIPTION =
  /^((readme|licen[cs]e|copying|notice|authors|changelog|changes)(\.(md|rst|txt))?|\.git(ignore|attributes))$/i;
/** Any install may leave these, and they hold none of the repo's code. */
const BY_PRODUCT = /(^|\/)(\.husky|__pycache__|[^/]+\.(egg-info|log))(\/|$)/;

const isSetting = (path: string) => basename(path).startsWith(".");
const isCode = (path: string) => !isManifest(path) && !DESCRIPTION.test(basename(path)) && !isSetting(path);

export const isManifest = (path: string) => MANIFEST.test(basename(path));

export const noSources = (): SetupSources => ({ files: [], folders: [], installedIn: [] });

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
 * Call it just before `setup`, and what it returns just after. Access times show what any program has read, where a
 * list of build tools and their folders would always lack one.
 */
export async function watchSetup(worktree: Worktree, copy: string[]): Promise<() => Promise<SetupSources>> {
  const { files, folders } = await readTracked(worktree, []);
  const seesReads = recordsReads(worktree);
  const look = seesReads ? readyForRead : statsOf;
  const before = new Map([...files, ...folders].map((path) => [path, look(join(worktree.dir, path))]));
  const moved = (path: string, time: "atimeNs" | "mtimeNs") =>
    statsOf(join(worktree.dir, path))?.[time] !== before.get(path)?.[time];

  return async () => {
    const wasRead = (path: string) => !seesReads || moved(path, "atimeNs");
    const [read, listed] = [[...files].filter(wasRead), [...folders].filter(wasRead)];
    // Git would otherwise read each file whose times were set, again and again.
    if ([...files].some((path) => before.get(path)?.atimeNs === 0n))
      await tryGit(worktree, ["update-index", "-q", "--refresh"]);
    const { output, installed } = await madeBySetup(worktree, copy);
    const installedIn = await foldersWithCopies(worktree, installed, read.filter(isCode));
    const hasOutput = output.some((path) => !BY_PRODUCT.test(path));
    if (hasOutput || installedIn.length) return { files: read, folders: hasOutput ? listed : [], installedIn };
    const mayBuild = (path: string) => (isCode(path) && moved(path, "mtimeNs")) || hasInstallScript(worktree, path);
    if (!seesReads && !read.some(mayBuild)) return noSources();
    // A file that it only rewrites in place, as a formatter does, gives way to the branch's version.
    return { ...noSources(), files: read.filter((path) => !moved(path, "mtimeNs")) };
  };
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
  const [made, installed, kept] = [[] as string[], [] as string[], [...copied]];
  await walkCheckout(worktree.dir, (path, stats) => {
    const name = asInGit(path);
    if (files.has(name) || unwatched.has(name) || copied.some((entry) => isWithin(`/${path}`, entry))) return false;
    if (stats?.isDirectory() && folders.has(name)) return true;
    if (!INSTALLED.test(path) && !(stats?.isDirectory() && existsSync(join(worktree.dir, path, "pyvenv.cfg"))))
      return made.push(path);
    kept.push(`/${path}`);
    if (stats?.isDirectory() && !copied.some((entry) => isWithin(entry, `/${path}`))) installed.push(path);
    return false;
  });
  return { installed, output: made.filter((path) => !kept.some((entry) => isWithin(entry, `/${path}`))) };
}

/** Those of the folders that hold a copy of one of the files, as a venv does after `pip install .`. */
async function foldersWithCopies({ dir }: Worktree, folders: string[], files: string[]): Promise<string[]> {
  const originals = new Map(
    files.flatMap((path) => {
      const stats = statsOf(join(dir, path));
      return stats?.isFile() && stats.size > 0 ? [[`${basename(path)}:${stats.size}`, join(dir, path)] as const] : [];
    }),
  );
  const found = new Set<string>();
  for (const folder of originals.size ? folders : [])
    await walkCheckout(join(dir, folder), (path, stats) => {
      const original = stats?.isFile() && stats.mode & 0o400n && originals.get(`${basename(path)}:${stats.size}`);
      if (original && readFileSync(original).equals(readFileSync(join(dir, folder, path)))) found.add(folder);
      return !found.has(folder);
    });
  return [...found];
}

/** A build over an old one keeps the output of a deleted file, and an installer may skip a version that it has. */
export async function removeBuild(worktree: Worktree, copy: string[], sources: SetupSources): Promise<void> {
  const { output, installed } = await madeBySetup(worktree, copy);
  for (const path of [...output, ...installed.filter((folder) => sources.installedIn.includes(folder))])
    await removeTree(join(worktree.dir, path));
}

/** A path that a change touches, with git's letter for how. */
export interface TouchedPath {
  path: string;
  status: string;
  isFolder: boolean;
}

/** Whether `setup` has made something of code that the change edits or deletes, or would of a file that it adds. */
export function outdatesBuild({ files, folders }: SetupSources, touched: TouchedPath[]): boolean {
  const [code, read] = [files.filter(isCode), new Set(files)];
  const newFolders = new Set(touched.flatMap(({ path, status, isFolder }) => (isFolder && status === "A" ? path : [])));
  const oldFolderOf = (path: string): string =>
    newFolders.has(dirname(path)) ? oldFolderOf(dirname(path)) : dirname(path);
  return touched.some(({ path, status, isFolder }) => {
    if (isFolder || isManifest(path)) return false;
    if (read.has(asInGit(path)) && (isCode(path) || code.length > 0)) return true;
    if (!isCode(path) || (status !== "A" && status !== "D")) return false;
    const folder = asInGit(oldFolderOf(path));
    if (folders.includes(folder)) return true;
    const isAlike = (file: string) =>
      folder === "." ? extname(file) === extname(path) : file.startsWith(`${folder}/`);
    return status === "A" && code.some(isAlike);
  });
}

/** Whether `setup` goes by this file in what it installs, as by a lockfile or an `.env.example` that it has read. */
export function steersSetup({ files }: SetupSources, path: string): boolean {
  return isManifest(path) || (isSetting(path) && !DESCRIPTION.test(basename(path)) && files.includes(asInGit(path)));
}

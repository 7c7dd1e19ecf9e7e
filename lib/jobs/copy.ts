import { constants, existsSync, lstatSync, readFileSync, readlinkSync, type Stats, statSync } from "node:fs";
import { chmod, copyFile, mkdir, readdir, rename, rm, symlink, utimes, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { commonGitDir, git, linkedWorktrees, type Worktree } from "@/lib/git";
import { isWithin, realPath, removeTree, walkCheckout } from "@/lib/home";
import { INSTALLED } from "./installed";
import type { ProjectContext } from "./project-context";

/** Where installers write absolute paths: launchers, and what an editable install leaves among Python's packages. */
const NAMES_PATHS =
  /(^|\/)(\.?bin\/[^/]+|pyvenv\.cfg|\.bundle\/config|[^/]+\.(pth|egg-link)|direct_url\.json|site-packages\/_[^/]*\.py)$/;
const MAX_TEXT_BYTES = 2 ** 20;

/** Maps the owner's folders onto a checkout. */
class Relocation {
  private readonly checkout: string;
  /** Real folders, each with the one that stands for it in the checkout. */
  private readonly folders: Map<string, string>;

  constructor({ repo, chief }: ProjectContext, worktree: Worktree) {
    this.checkout = realPath(worktree.dir);
    const common = commonGitDir(worktree);
    const copies = [repo.dir, ...linkedWorktrees(common).map(({ dir }) => dir)];
    if (basename(common) === ".git") copies.push(dirname(common));
    // In a repo that is the home itself, every toolchain would count as its code.
    const owners = copies.map(realPath).filter((dir) => !isWithin(realPath(chief.home.user), dir));
    this.folders = new Map([...owners, this.checkout].map((dir) => [dir, this.checkout]));
  }

  add(folder: string, to: string): void {
    if (!this.folders.has(folder)) this.folders.set(folder, to);
  }

  /** What stands in the checkout for a path of the owner's, under whichever name the path reaches their folder. */
  of(path: string): string | undefined {
    const above: string[] = [];
    for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) above.push(folder);
    // The names as they are come first: `.venv/bin/python` is the owner's, though it leads to the system's.
    for (const named of [(folder: string) => folder, realPath])
      for (const folder of above) {
        const to = this.folders.get(named(folder));
        if (to) return join(to, relative(folder, path));
      }
    const real = realPath(path);
    return real === path ? undefined : this.of(real);
  }

  inText(text: string): string {
    // A known folder is matched whole, as its name may hold spaces.
    const known = [...this.folders.keys()].sort((a, b) => b.length - a.length);
    const start = known.map((folder) => RegExp.escape(folder)).join("|");
    const path = new RegExp(`(?<=^|[\\s'"=:!(]|file://)(?:${start}|/\\w)[^\\s'"\`:;,)]*`, "g");
    return text.replace(path, (found) => {
      const to = this.of(found);
      return to && to !== join(found, ".") ? to + (found.endsWith("/") ? "/" : "") : found;
    });
  }
}

interface Copying {
  checkout: string;
  relocation: Relocation;
  /** Where the copies go. A link to one of these may be made before its target is there. */
  targets: string[];
}

/** Copies the owner's files into a checkout, such that nothing in the copy leads back to their code. */
export async function copyFromOwner(ctx: ProjectContext, worktree: Worktree, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const [from, checkout] = [realPath(ctx.repo.dir), realPath(worktree.dir)];
  const targets = paths.map((path) => resolve(checkout, path));
  const copying = { checkout, relocation: new Relocation(ctx, worktree), targets };
  for (const path of paths) {
    const [source, to] = [resolve(from, path), resolve(checkout, path)];
    await mkdir(dirname(to), { recursive: true });
    // A file that is named by itself replaces the commit's. In a folder, the commit's files stay.
    if (statSync(source).isFile()) await rm(to, { force: true });
    await copyContent(copying, source, to);
  }
}

/** Copies what `from` is, or leads to. */
async function copyContent(copying: Copying, from: string, to: string): Promise<void> {
  const real = realPath(from);
  if (isWithin(copying.checkout, real)) return;
  if (statSync(real).isDirectory()) copying.relocation.add(real, to);
  await copyEntry({ ...copying, targets: [...copying.targets, to] }, real, to);
}

async function copyEntry(copying: Copying, from: string, to: string): Promise<void> {
  const [stats, there] = [lstatSync(from), lstatSync(to, { throwIfNoEntry: false })];
  if (there && !(there.isDirectory() && stats.isDirectory())) return;
  if (stats.isSymbolicLink()) return copyLink(copying, resolve(dirname(from), readlinkSync(from)), to);
  if (stats.isFile()) {
    await cloneFile(from, to, stats);
    return rewritePaths(copying, to);
  }
  if (!stats.isDirectory()) return;
  if (!there) await mkdir(to, { mode: stats.mode | 0o700 });
  for (const name of await readdir(from)) await copyEntry(copying, join(from, name), join(to, name));
}

async function copyLink(copying: Copying, target: string, to: string): Promise<void> {
  const { checkout, relocation, targets } = copying;
  const inside = relocation.of(target);
  if (inside && inside !== to) {
    // A package's link may lead to what only a build will make. The owner's build is of their code.
    const isPackage = INSTALLED.test(relative(checkout, dirname(to)));
    const comes = existsSync(inside) || targets.some((each) => isWithin(inside, each));
    if (isPackage || comes || !existsSync(target)) return symlink(relative(dirname(to), inside) || ".", to);
  }
  // Python finds its standard library from where it really lies.
  if (/\/bin\/(python|pypy)[\d.]*$/.test(to)) return symlink(target, to);
  if (!existsSync(target)) return;
  return copyContent(copying, target, to);
}

/** With its times, or a build tool would take the owner's old output for newer than the checkout's sources. */
async function cloneFile(from: string, to: string, { atime, mtime }: Stats): Promise<void> {
  await copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  await utimes(to, atime, mtime);
}

async function rewritePaths({ checkout, relocation }: Copying, file: string): Promise<void> {
  if (!NAMES_PATHS.test(relative(checkout, file))) return;
  const { size, mode } = statSync(file);
  if (size > MAX_TEXT_BYTES || !(mode & 0o400)) return;
  const text = readFileSync(file, "utf8");
  const rewritten = /[\0\ufffd]/.test(text) ? text : relocation.inText(text);
  if (rewritten === text) return;
  await rm(file);
  await writeFile(file, rewritten);
  await chmod(file, mode);
}

/** Does the same for what `setup` has linked or copied. A hard link also lets an edit here change the file elsewhere. */
export async function detachFromOwner(ctx: ProjectContext, worktree: Worktree): Promise<void> {
  const checkout = realPath(worktree.dir);
  const copying = { checkout, relocation: new Relocation(ctx, worktree), targets: [] };
  const tracked = new Set((await git(worktree, ["ls-files", "-z"])).split("\0"));
  const [links, texts] = [[] as string[], [] as string[]];
  const hardLinks = new Map<bigint, { count: number; files: string[] }>();
  await walkCheckout(checkout, (path, stats) => {
    if (!stats || tracked.has(path)) return;
    const file = join(checkout, path);
    if (stats.isSymbolicLink()) links.push(file);
    if (!stats.isFile()) return;
    if (NAMES_PATHS.test(path)) texts.push(file);
    if (stats.nlink === 1n) return;
    const same = hardLinks.get(stats.ino) ?? { count: Number(stats.nlink), files: [] };
    hardLinks.set(stats.ino, same);
    same.files.push(file);
  });

  for (const { count, files } of hardLinks.values())
    for (const file of files.length < count ? files : []) {
      const own = join(dirname(file), ".chief-copy");
      await cloneFile(file, own, statSync(file));
      await rename(own, file);
    }
  for (const file of texts) await rewritePaths(copying, file);
  for (const link of links) {
    const target = resolve(dirname(link), readlinkSync(link));
    if (isWithin(target, checkout) || !copying.relocation.of(target)) continue;
    await removeTree(link);
    await copyLink(copying, target, link);
  }
}

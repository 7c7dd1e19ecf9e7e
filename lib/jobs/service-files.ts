import { existsSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git, gitOnPaths, splitOutput, type Worktree } from "@/lib/git";
import { removeTree, setAside, walkCheckout } from "@/lib/home";
import { hasServiceMode } from "@/lib/sandbox";
import { INSTALLED } from "./installed";

/*
 * What services write into a worktree is neither committed nor left for the next job. It is known by the mode that
 * their umask gives it or, as a database chooses its own modes, by being made before the job began.
 */

interface ServiceRecord {
  /** The paths that were there before, and the commit's files that differed from it already. */
  before: { paths: string[]; edited: string[] };
  /** What they made while they started, and the commit's files that they changed, each with its stamp. */
  atStart?: { made: string[]; edited: Record<string, string> };
  /** Where small files go, as a builder may have copied one of them, mode and all. */
  keepIn?: string;
}

/** In the worktree's git folder, which confined work cannot write. It outlasts a crash. */
const fileOf = ({ gitDir }: Worktree) => join(gitDir, "chief-services.json");

const readRecord = (worktree: Worktree): ServiceRecord => JSON.parse(readFileSync(fileOf(worktree), "utf8"));

function saveRecord(worktree: Worktree, record: ServiceRecord): void {
  writeFileSync(`${fileOf(worktree)}.new`, JSON.stringify(record));
  renameSync(`${fileOf(worktree)}.new`, fileOf(worktree));
}

async function editedFiles(worktree: Worktree): Promise<string[]> {
  const args = ["diff", "--name-only", "--no-renames", "--no-ext-diff", "--ignore-submodules", "-z"];
  return splitOutput(await git(worktree, args), "\0");
}

/** Every path but those among installed packages, which no commit holds and each check gets as `setup` left them. */
async function listPaths({ dir }: Worktree) {
  const found = new Map<string, { isFolder: boolean; marked: boolean; stamp: string }>();
  await walkCheckout(dir, (path, stats) => {
    if (!stats) return;
    const marked = !stats.isSymbolicLink() && hasServiceMode(Number(stats.mode));
    found.set(path, { isFolder: stats.isDirectory(), marked, stamp: `${stats.ino}:${stats.ctimeNs}` });
    return !INSTALLED.test(path);
  });
  return found;
}

export async function noteBeforeServices(worktree: Worktree, keepIn?: string): Promise<void> {
  await clearServiceFiles(worktree);
  const [paths, edited] = await Promise.all([listPaths(worktree), editedFiles(worktree)]);
  saveRecord(worktree, { before: { paths: [...paths.keys()], edited }, keepIn });
}

async function changesSince(worktree: Worktree, before: ServiceRecord["before"]) {
  const [paths, edited] = await Promise.all([listPaths(worktree), editedFiles(worktree)]);
  const old = new Set(before.paths);
  // A plain folder such as `db/` is not theirs as a whole: the builder may put its own files there.
  const made = [...paths].flatMap(([path, { isFolder, marked }]) =>
    old.has(path) || (isFolder && marked) ? [] : path,
  );
  const all = new Set(made);
  const stamps = edited
    .filter((path) => !before.edited.includes(path))
    .map((path) => [path, paths.get(path)?.stamp ?? ""]);
  return { made: made.filter((path) => !all.has(dirname(path))), edited: Object.fromEntries(stamps) };
}

export async function noteServicesReady(worktree: Worktree): Promise<void> {
  const record = readRecord(worktree);
  saveRecord(worktree, { ...record, atStart: await changesSince(worktree, record.before) });
}

/** Takes out what services have written, and returns it. Every process of their job must have ended. */
export async function clearServiceFiles(worktree: Worktree): Promise<string[]> {
  if (!existsSync(fileOf(worktree))) return [];
  const { before, keepIn, ...record } = readRecord(worktree);
  const atStart = record.atStart ?? (await changesSince(worktree, before));
  const [old, made] = [new Set(before.paths), new Set(atStart.made)];
  // Only what the walk finds is touched, so no link leads out of the worktree. It lists a folder before its content.
  const paths = await listPaths(worktree);
  const [taken, gone, folders] = [[] as string[], new Set<string>(), [] as string[]];
  for (const [path, { isFolder, marked }] of paths) {
    if (gone.has(dirname(path))) gone.add(path);
    else if (made.has(path) || (marked && !old.has(path) && (!isFolder || INSTALLED.test(path)))) {
      taken.push(path);
      gone.add(path);
    } else if (marked && !old.has(path)) folders.unshift(join(worktree.dir, path));
  }
  const edited = Object.keys(atStart.edited).filter((path) => (paths.get(path)?.stamp ?? "") === atStart.edited[path]);
  const present = [...taken, ...edited.filter((path) => paths.has(path))];
  if (keepIn) await setAside(worktree.dir, present, keepIn);
  else for (const path of present) await removeTree(join(worktree.dir, path));
  for (const folder of folders) if (readdirSync(folder).length === 0) rmdirSync(folder);
  if (edited.length) await gitOnPaths(worktree, ["restore", "--worktree"], edited);
  rmSync(fileOf(worktree));
  return [...taken, ...edited];
}

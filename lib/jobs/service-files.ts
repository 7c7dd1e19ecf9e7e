import {
  type BigIntStats,
  constants,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { checkOutPaths, type FileChange, git, splitOutput, statusOf, type Worktree } from "@/lib/git";
import { isWithin, moveAside, realPath, removeTree, setAside, unlock, walkCheckout } from "@/lib/home";
import { hasServiceMode, PLACEHOLDERS } from "@/lib/sandbox";
import { INSTALLED } from "./installed";

/*
 * What services write into a worktree is neither committed nor left for the next job. It is known by the mode that
 * their umask gives it or, as a database chooses its own modes, by being made before the job began or after it ended.
 */

interface ServiceRecord {
  /** The paths that were there before, and the commit's files that differed from it already. */
  before: { paths: string[]; edited: string[] };
  /** What they made while they started, and the commit's files that they changed, each with its stamp. */
  atStart?: { made: string[]; edited: Record<string, string>; at: number };
  /** The edits that were not known to be theirs when the job ended, each with its stamp. */
  atEnd?: Record<string, string>;
  /** Where small files go, as a builder may have copied one of them, mode and all. */
  keepIn?: string;
}

/** In the worktree's git folder, which confined work cannot write. It outlasts a crash. */
const fileOf = ({ gitDir }: Worktree) => join(gitDir, "chief-services.json");

const writesOf = ({ gitDir }: Worktree) => join(gitDir, "chief-service-writes.json");
/** Holds the files of `atEnd` as the builder left them. */
const copiesOf = ({ gitDir }: Worktree) => join(gitDir, "chief-service-copies");

const readRecord = (worktree: Worktree): ServiceRecord => JSON.parse(readFileSync(fileOf(worktree), "utf8"));

function saveJson(file: string, value: object): void {
  writeFileSync(`${file}.new`, JSON.stringify(value));
  renameSync(`${file}.new`, file);
}

const saveRecord = (worktree: Worktree, record: ServiceRecord) => saveJson(fileOf(worktree), record);

/**
 * The files that services wrote as they started or stopped, or kept open for writing. The job may have edited the same
 * ones. `made`: they created it as they started, and it changed while the job ran.
 */
export type ServiceWrites = Record<string, "start" | "stop" | "open" | "made">;

/** Null if no services have run since `forgetServiceWrites`. */
export function readServiceWrites(worktree: Worktree): ServiceWrites | null {
  return existsSync(writesOf(worktree)) ? JSON.parse(readFileSync(writesOf(worktree), "utf8")) : null;
}

function noteWrites(worktree: Worktree, paths: string[], when: ServiceWrites[string]): void {
  const known = readServiceWrites(worktree);
  const added = Object.fromEntries(paths.map((path) => [path, when]));
  // A write at the start says least, as a generator makes one too.
  saveJson(writesOf(worktree), when === "start" || when === "made" ? { ...added, ...known } : { ...known, ...added });
}

export function forgetServiceWrites(worktree: Worktree): void {
  rmSync(writesOf(worktree), { force: true });
}

const stampOf = (stats?: BigIntStats) => (stats ? `${stats.ino}:${stats.ctimeNs}` : "");

/** Whether only real folders lead to it. Chief is not confined, so it reads and writes through no link. */
function isReachable(dir: string, path: string): boolean {
  const parent = dirname(path);
  if (parent === ".") return true;
  return isReachable(dir, parent) && (lstatSync(join(dir, parent), { throwIfNoEntry: false })?.isDirectory() ?? true);
}

const statsOf = ({ dir }: Worktree, path: string) =>
  isReachable(dir, path) ? lstatSync(join(dir, path), { bigint: true, throwIfNoEntry: false }) : undefined;

/** Without nested repos, and the empty files that a sandbox mounts over. */
async function changedFiles(worktree: Worktree): Promise<FileChange[]> {
  return (await statusOf(worktree)).changes.filter(({ path, kind }) => {
    const stats = statsOf(worktree, path);
    return !stats?.isDirectory() && !(kind === "untracked" && PLACEHOLDERS.includes(path) && !stats?.size);
  });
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
    found.set(path, { isFolder: stats.isDirectory(), marked, stamp: stampOf(stats) });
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
  return { made: made.filter((path) => !all.has(dirname(path))), edited: Object.fromEntries(stamps), at: Date.now() };
}

export async function noteServicesReady(worktree: Worktree): Promise<void> {
  const record = readRecord(worktree);
  saveRecord(worktree, { ...record, atStart: await changesSince(worktree, record.before) });
}

export async function noteJobEnded(worktree: Worktree, openFiles: string[]): Promise<void> {
  const record = readRecord(worktree);
  const { before, atStart, keepIn } = record;
  const old = new Set(before.paths);
  const dir = realPath(worktree.dir);
  noteWrites(
    worktree,
    openFiles.flatMap((file) => (isWithin(file, dir) ? relative(dir, file) : [])),
    "open",
  );
  await removeTree(copiesOf(worktree));
  // The walk makes every folder readable, or git would pass over what is in it.
  await listPaths(worktree);
  const [stamps, changedSince] = [[] as [string, string][], [] as string[]];
  for (const { path, kind } of await changedFiles(worktree)) {
    const stats = statsOf(worktree, path);
    const marked = stats?.isFile() && hasServiceMode(Number(stats.mode)) && kind === "untracked" && !old.has(path);
    const isMade = atStart?.made.some((made) => `${path}/`.startsWith(`${made}/`));
    if (keepIn && atStart && isMade && Number(stats?.ctimeMs) > atStart.at) changedSince.push(path);
    if (marked || isMade || atStart?.edited[path] === stampOf(stats)) continue;
    stamps.push([path, stampOf(stats)]);
    if (stats) unlock(join(worktree.dir, path));
    const options = { verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    if (keepIn && stats) await cp(join(worktree.dir, path), join(copiesOf(worktree), path), options);
  }
  noteWrites(worktree, changedSince, "made");
  saveRecord(worktree, { ...record, atEnd: Object.fromEntries(stamps) });
}

/** Puts the files back as the job left them. Returns those that had changed since. */
async function undoShutdown(worktree: Worktree, atEnd: Record<string, string>, keepIn?: string): Promise<string[]> {
  const theirs = (await changedFiles(worktree)).filter(({ path }) => !Object.hasOwn(atEnd, path));
  const shared = Object.keys(atEnd).filter((path) => atEnd[path] !== stampOf(statsOf(worktree, path)));
  const all = [...theirs.map(({ path }) => path), ...shared];
  // The edits of any other job are thrown away whole.
  if (!keepIn) return all;
  const copies = { ...worktree, dir: copiesOf(worktree) };
  const tracked = new Set(splitOutput(await git(worktree, ["ls-files", "-z"]), "\0"));
  const present = (path: string) => statsOf(worktree, path) !== undefined;
  // After a crash in here, a file whose copy is gone has been put back already.
  const copied = shared.filter((path) => statsOf(copies, path));
  // A new file that they removed is most likely their lock or their journal, so it is only kept aside.
  const back = copied.filter((path) => present(path) || (tracked.has(path) && isReachable(worktree.dir, path)));
  const added = [...theirs.map(({ path }) => path), ...shared.filter((path) => atEnd[path] === "")];
  await setAside(worktree.dir, [...added, ...back].filter(present), keepIn);
  for (const path of copied)
    await moveAside(join(copies.dir, path), join(back.includes(path) ? worktree.dir : keepIn, path));
  const edited = theirs.flatMap(({ path, kind }) => (kind === "tracked" ? path : []));
  await checkOutPaths(worktree, edited);
  return all;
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
    else if (record.atEnd && Object.hasOwn(record.atEnd, path)) continue;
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
  await checkOutPaths(worktree, edited);
  const late = record.atEnd ? await undoShutdown(worktree, record.atEnd, keepIn) : [];
  noteWrites(worktree, Object.keys(atStart.edited), "start");
  noteWrites(worktree, late, "stop");
  rmSync(fileOf(worktree));
  await removeTree(copiesOf(worktree));
  return [...new Set([...taken, ...edited, ...(keepIn ? late : [])])];
}

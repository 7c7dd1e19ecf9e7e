import { createHash } from "node:crypto";
import { type BigIntStats, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { git, splitOutput, type Worktree } from "@/lib/git";
import { isWithin, walkCheckout } from "@/lib/home";
import { INSTALLED } from "@/lib/jobs";

/** All that `setup` and `copy` have put into a checkout, file by file. */
export interface Inventory {
  stamps: Map<string, string>;
  /** Of the small files that `copy` brought, so that one can be fetched again without a new install. */
  hashes: Map<string, string>;
  /** Files of the commit that were not there. */
  absent: string[];
}

/** How a checkout differs from its commit and its inventory. An added folder stands for what is in it. */
export interface Differences {
  added: string[];
  changed: string[];
  deleted: string[];
  /** Files of the commit that were written after `since`, and are dated before it. */
  backdated: string[];
}

const FOLDER = "folder";
const MAX_HASHED_BYTES = 2 ** 20;

/** No program can set the change time, so an edit shows whatever date it is given. */
export function stampOf(stats: BigIntStats | undefined): string {
  if (!stats) return "unnamed";
  return stats.isDirectory() ? FOLDER : `${stats.ino}:${stats.size}:${stats.ctimeNs}`;
}

export function hashOf(file: string): string {
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}

/** macOS may list a name in another form than git does. */
export const asInGit = (path: string) => path.normalize("NFC");

/** The files whose edits git would report, and the folders that they imply. */
export async function readTracked(worktree: Worktree, copied: string[]) {
  const [files, folders, unwatched] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const line of splitOutput(await git(worktree, ["ls-files", "-v", "-z"]), "\0")) {
    const path = asInGit(line.slice(2));
    // Any other letter is a file that git has been told not to look at.
    (line.startsWith("H") && !copied.includes(path) ? files : unwatched).add(path);
    for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) folders.add(path.slice(0, end));
  }
  return { files, folders, unwatched };
}

export const emptyInventory = (): Inventory => ({ stamps: new Map(), hashes: new Map(), absent: [] });

export async function takeInventory(worktree: Worktree, copied: string[]): Promise<Inventory> {
  const { files, folders } = await readTracked(worktree, copied);
  const { stamps, hashes } = emptyInventory();
  await walkCheckout(worktree.dir, (path, stats) => {
    if (files.delete(asInGit(path)) || (stats?.isDirectory() && folders.has(asInGit(path)))) return;
    stamps.set(path, stampOf(stats));
    const small = stats?.isFile() && stats.size <= MAX_HASHED_BYTES && stats.mode & 0o400n;
    if (small && copied.some((entry) => isWithin(`/${path}`, resolve("/", entry))) && !INSTALLED.test(path))
      hashes.set(path, hashOf(join(worktree.dir, path)));
  });
  return { stamps, hashes, absent: [...files] };
}

/** Without an inventory, as in a worktree of 0.1.0, every file written after `since` counts as changed. */
export async function differencesFrom(
  worktree: Worktree,
  inventory: Inventory | undefined,
  { copied, at: since }: { copied: string[]; at: number },
): Promise<Differences> {
  const { files, folders, unwatched } = await readTracked(worktree, copied);
  const unseen = new Map([...[...unwatched].map((path) => [path, ""] as const), ...(inventory?.stamps ?? [])]);
  const found: Differences = { added: [], changed: [], deleted: [], backdated: [] };
  await walkCheckout(worktree.dir, (path, stats) => {
    const stamp = unseen.get(path);
    unseen.delete(path);
    const isNew = stats !== undefined && stats.ctimeMs > since;
    if (files.delete(asInGit(path))) {
      if (stats?.isFile() && isNew && stats.mtimeMs <= since) found.backdated.push(path);
      // A folder that git lists is a submodule.
      return true;
    }
    if (stats?.isDirectory() && (!inventory || folders.has(asInGit(path)))) return true;
    if (inventory ? stamp === stampOf(stats) : !isNew) return true;
    (inventory && stamp === undefined ? found.added : found.changed).push(path);
    return false;
  });
  const absent = new Set(inventory?.absent);
  found.deleted = [...unseen.keys(), ...files].filter((path) => !absent.has(path));
  return found;
}

/** In the worktree's git folder, which confined work cannot write, and which goes when the worktree does. */
const fileOf = ({ gitDir }: Worktree) => join(gitDir, "chief-inventory.json");

/** How a run's worktree was set up. */
export interface SetupRecord extends Inventory {
  /** `setup` and `copy`, as they were set. */
  settings: string;
  branch: BranchSetup;
  sources: SetupSources;
}

/** What `setup` has used of the commit. */
export interface SetupSources {
  /** It made more than packages, and nothing says of which files. */
  builds: boolean;
  /** Those that it read, or of which the packages hold a copy. */
  files: string[];
  /** Those that it wrote. */
  rewritten: string[];
  /** Folders of packages into which it copied the repo's own code. */
  installedIn: string[];
  /** It fails in the sandbox unless it can write the repo's config or hooks. */
  writesGitSettings?: boolean;
}

/** A run of `setup` on the branch's code. */
export interface BranchSetup {
  /** What it ran for, or "" if main's was enough. */
  inputs: string;
  /** What `setup` made of main's code is of no use to this branch's check. */
  rebuilds?: boolean;
  /** With `needsRights` the branch is not to blame. */
  failure?: { output: string; needsRights: boolean };
}

export function saveSetupRecord(worktree: Worktree, { stamps, hashes, ...rest }: SetupRecord): void {
  const file = fileOf(worktree);
  writeFileSync(`${file}.new`, JSON.stringify({ ...rest, stamps: [...stamps], hashes: [...hashes] }));
  renameSync(`${file}.new`, file);
}

export function readSetupRecord(worktree: Worktree): SetupRecord | undefined {
  try {
    const stored = JSON.parse(readFileSync(fileOf(worktree), "utf8"));
    // Without its sources, nothing says whether what `setup` made is up to date.
    if (!stored.sources?.rewritten) return undefined;
    return { ...stored, stamps: new Map(stored.stamps), hashes: new Map(stored.hashes) };
  } catch {
    return undefined;
  }
}

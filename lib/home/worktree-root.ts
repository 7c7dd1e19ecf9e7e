import { createHash } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

interface Homes {
  user: string;
  root: string;
}

/** Holds the path of the Chief home that made the folder. A folder without it is the owner's. */
const MARKER = ".chief-home";

/** Where worktrees lie if the home's path has no dot folder. Runs that 0.1.0 began have theirs there in any home. */
export const worktreeRootInHome = ({ root }: Homes) => join(root, "work");

/**
 * The folder for worktrees, which need not exist yet. No part of its path begins with a dot, as ordinary code refuses
 * such paths: Express's `sendFile` answers 404, and globs pass over them.
 */
export function findWorktreeRoot(homes: Homes): string {
  const { root } = homes;
  if (visiblePart(root) === root) return worktreeRootInHome(homes);
  const user = existsSync(homes.user) ? realpathSync(homes.user) : root;
  const parent = [user, root].map(visiblePart).find(canHoldWorktrees);
  if (!parent) return worktreeRootInHome(homes);

  const isUsual = root === join(parent, ".chief") && parent === user;
  const stem = isUsual ? "chief-work" : `chief-work-${createHash("sha256").update(root).digest("hex").slice(0, 6)}`;
  const taken = readdirSync(parent).filter((name) => name.startsWith(stem));
  const own = taken.find((name) => markerOf(join(parent, name)) === root);
  if (own) return join(parent, own);
  for (let n = 1; ; n++) {
    const folder = join(parent, n === 1 ? stem : `${stem}-${n}`);
    if (!lstatSync(folder, { throwIfNoEntry: false })) return folder;
  }
}

/** Makes the folder for worktrees if it is missing, and returns it. The owner may have taken its name since the start. */
export function makeWorktreeRoot(homes: Homes & { work: string }): string {
  const work = findWorktreeRoot(homes);
  homes.work = work;
  if (work === worktreeRootInHome(homes)) mkdirSync(work, { recursive: true });
  if (existsSync(work)) return work;
  // It appears with its marker, or a second process would take it for the owner's.
  const draft = mkdtempSync(join(dirname(work), ".chief-work-"));
  try {
    writeFileSync(join(draft, MARKER), homes.root, { flush: true });
    renameSync(draft, work);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(work)) throw error;
  }
  return makeWorktreeRoot(homes);
}

/** Whether a path lies among the worktrees of this Chief home, or in the marked folder of another. */
export function isInWorktreeRoot(path: string, homes: Homes): boolean {
  if (`${path}/`.startsWith(`${worktreeRootInHome(homes)}/`)) return true;
  const folder = /^.*\/chief-work[^/]*/.exec(path)?.[0];
  return folder !== undefined && markerOf(folder) !== null;
}

/** The name of a project's folder in it. No slug begins with a dot. */
export function projectFolderName(project: string): string {
  return project.replace(/^\./, "dot-");
}

/** The path up to its first dot folder. */
function visiblePart(path: string): string {
  return path.split("/.")[0] || "/";
}

/** The sticky bit marks a shared temp folder, which the system empties. */
function canHoldWorktrees(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK | constants.W_OK);
    return (statSync(folder).mode & 0o1000) === 0;
  } catch {
    return false;
  }
}

function markerOf(folder: string): string | null {
  try {
    return lstatSync(folder).isDirectory() ? readFileSync(join(folder, MARKER), "utf8") : null;
  } catch {
    return null;
  }
}

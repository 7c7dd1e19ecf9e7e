import { lstatSync, readdirSync } from "node:fs";
import { cp, mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errorCode } from "@/lib/errors";
import { removeTree, unlock, unlockFolders } from "./remove";

/** Anything larger is a build's output, and nobody's work. */
const MAX_KEPT_BYTES = 5 * 2 ** 20;

/** Takes paths out of `dir`, and keeps the small ones in `folder`. */
export async function setAside(dir: string, paths: string[], folder: string): Promise<void> {
  for (const path of paths) {
    const [from, to] = [join(dir, path), join(folder, path)];
    await unlockFolders(from);
    if (bytesOf(from) <= MAX_KEPT_BYTES) await moveAside(from, to);
    await removeTree(from);
  }
}

/** What cannot be renamed is copied, and is then still to be removed. */
export async function moveAside(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  try {
    await rename(from, to);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    // Chief's home is on another file system. A socket or a pipe cannot be copied, and holds nothing.
    const filter = (path: string) => unlock(path) || lstatSync(path).isFile() || lstatSync(path).isSymbolicLink();
    await cp(from, to, { recursive: true, verbatimSymlinks: true, filter });
  }
}

/** Counts no further than the limit. */
function bytesOf(root: string): number {
  let bytes = 0;
  const pending = [root];
  for (let path = pending.pop(); path !== undefined && bytes <= MAX_KEPT_BYTES; path = pending.pop()) {
    const stats = lstatSync(path);
    bytes += stats.size;
    if (stats.isDirectory()) for (const name of readdirSync(path)) pending.push(join(path, name));
  }
  return bytes;
}

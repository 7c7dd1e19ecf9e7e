import { chmodSync, lstatSync, type PathLike } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { errorCode } from "@/lib/errors";

/** Deletes what a job made, also where it took the rights off a folder, as Go does in its module cache. Follows no link. */
export async function removeTree(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 2 });
  await remove().catch(async () => {
    await unlockFolders(path);
    await remove();
  });
}

/** Lets the user list and change each folder of a tree. Names stay bytes, as they need not be text. */
export async function unlockFolders(root: string | Buffer): Promise<void> {
  try {
    if (!lstatSync(root).isDirectory()) return;
    unlock(root);
    for (const entry of await readdir(root, { withFileTypes: true, encoding: "buffer" })) {
      if (entry.isDirectory()) await unlockFolders(Buffer.concat([Buffer.from(root), Buffer.from("/"), entry.name]));
    }
  } catch (error) {
    // A removal that has failed in one folder is still under way in the others.
    if (errorCode(error) !== "ENOENT") throw error;
  }
}

/** Lets the user change one folder, or read one file. Returns whether it is a folder, which a link to one is not. */
export function unlock(path: PathLike): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  const needed = stats.isDirectory() ? 0o700 : stats.isFile() ? 0o400 : 0;
  if ((stats.mode & needed) !== needed) chmodSync(path, stats.mode | needed);
  return stats.isDirectory();
}

/** Unlocks a path below `root`, and the folders on the way to it as far as they are no links. */
export function unlockPath(root: string, path: string): void {
  let here = root;
  for (const name of path.split("/").filter(Boolean)) {
    if (!unlock(here)) return;
    here += `/${name}`;
  }
  unlock(here);
}

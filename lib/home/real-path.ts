import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** Where a path really leads, also through a link to a file that does not exist yet, and in the disk's letter case. */
export function realPath(path: string): string {
  return follow(path, 0);
}

function follow(path: string, links: number): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
  }
  const here = join(follow(dirname(path), links), basename(path));
  try {
    return links < 20 ? follow(resolve(dirname(here), readlinkSync(here)), links + 1) : here;
  } catch {
    return here;
  }
}

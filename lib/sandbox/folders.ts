import { lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { realPath } from "@/lib/home";

/**
 * Where jobs keep what is thrown away with them. Not in Chief's home: a socket's path has room for about a hundred
 * characters, and ordinary code refuses a path with a dot folder in it.
 */
export function jobsFolder(): string {
  return join(realPath("/tmp"), `chief-${process.getuid?.()}`);
}

export function foldersOf(jobId: string) {
  const root = join(jobsFolder(), jobId);
  return {
    /** Hidden from the job, but for the three below. */
    root,
    /** Its `$TMPDIR`. */
    scratch: join(root, "tmp"),
    /** Its `$HOME`. */
    home: join(root, "home"),
    /** The sandbox's own programs and proxy sockets, which the job can only read. */
    system: join(root, "sys"),
  };
}

export function makeFolders(jobId: string): ReturnType<typeof foldersOf> {
  const all = jobsFolder();
  mkdirSync(all, { recursive: true, mode: 0o700 });
  const stats = lstatSync(all);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.() || stats.mode & 0o077)
    throw new Error(`${all} is open to another user of this machine, so no job may use it. Remove it.`);
  const folders = foldersOf(jobId);
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folders;
}

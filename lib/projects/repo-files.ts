import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ChiefError } from "@/lib/errors";
import { readTextFile, realPath } from "@/lib/home";

/** The entries of a repo's folder whose names match, relative to the repo. None if the folder cannot be read. */
export function filesIn(repo: string, folder: string, pattern: RegExp): string[] {
  try {
    const names = readdirSync(join(repo, folder)).filter((name) => pattern.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Where repos keep their notes: the top, docs/ and .claude/. */
export function noteFiles(repo: string, pattern: RegExp): string[] {
  const folders = ["", ...filesIn(repo, "", /^docs$/i), ".claude"];
  return folders.flatMap((folder) => filesIn(repo, folder, pattern));
}

export function isInside(repo: string, file: string): boolean {
  return realPath(join(repo, file)).startsWith(`${realPath(repo)}/`);
}

/** A cloned repo can link to any file of the owner's, and what is read here reaches screens and agents. */
export function readRepoFile(repo: string, file: string, maxBytes: number): { text: string; changedAt: number } {
  const path = join(repo, file);
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) throw new ChiefError("not-found", `${file} does not exist.`);
  if (!isInside(repo, file)) throw new ChiefError("refused", `${file} leads out of the repo, so it is not read.`);
  return { text: readTextFile(path, maxBytes), changedAt: Math.round(stat.mtimeMs) };
}

/** For files that a scan can do without. */
export function tryRepoFile(repo: string, file: string, maxBytes: number): { text: string; changedAt: number } | null {
  try {
    return readRepoFile(repo, file, maxBytes);
  } catch {
    return null;
  }
}

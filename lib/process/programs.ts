import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";

/** A relative entry would find programs in a worktree, where an agent can put its own. */
export function trustedPath(path = ""): string {
  return path.split(delimiter).filter(isAbsolute).join(delimiter);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Where a program is, by its name on this PATH or by its own path. */
export function findProgram(name: string, path: string | undefined): string | null {
  if (name.includes("/")) return isProgram(name) ? resolve(name) : null;
  const folders = trustedPath(path).split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name)).find(isProgram) ?? null;
}

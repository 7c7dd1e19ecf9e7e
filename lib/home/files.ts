import { mkdirSync, readdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "@/lib/errors";

/** The sorted names in a folder that may not exist yet. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw error;
  }
}

/** Moves a file, unless another process has already done so. */
export function moveFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  }
}

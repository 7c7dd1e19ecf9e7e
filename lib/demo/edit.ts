import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DemoEdit } from "./types";

export function textOf(folder: string, file: string): string {
  const path = join(folder, file);
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** Returns whether it changed the file. */
export function applyDemoEdit(folder: string, edit: DemoEdit): boolean {
  const [file] = edit;
  const before = textOf(folder, file);
  const after = edit.length === 2 ? before + edit[1] : before.replace(edit[1], () => edit[2]);
  if (after === before) return false;
  mkdirSync(dirname(join(folder, file)), { recursive: true });
  writeFileSync(join(folder, file), after);
  return true;
}

import { statfsSync } from "node:fs";
import { tryGit } from "@/lib/git";
import type { Env, Home } from "@/lib/home";
import { findProgram } from "@/lib/process";
import { tailOf } from "@/lib/text";
import { type Diagnosis, diagnosis } from "./diagnosis";

/** The first with `rev-parse --path-format`, the newest flag that Chief passes. */
const LOWEST_GIT = "2.31";
const GB = 2 ** 30;

/** `chief` refuses to start on a Node that is too old, so this one is new enough. */
export function examineNode(): Diagnosis {
  return diagnosis("Node", "ok", `${process.versions.node} (Chief needs 26 or later)`);
}

export async function examineGit(home: Home, env: Env): Promise<Diagnosis> {
  const how = process.platform === "darwin" ? "with `brew install git`" : "with your system's package manager";
  const fix = `Install git ${LOWEST_GIT} or later ${how}.`;
  if (!findProgram("git", env.PATH)) return diagnosis("git", "fault", "It is not on the PATH.", fix);
  const { out, err } = await tryGit({ dir: home.root, env }, ["--version"]);
  const version = /\d+\.\d+(\.\d+)?/.exec(out)?.[0];
  if (!version) return diagnosis("git", "fault", `It does not run: ${tailOf(err, 300)}`, fix);
  return version.localeCompare(LOWEST_GIT, "en", { numeric: true }) < 0
    ? diagnosis("git", "fault", `${version} is too old.`, fix)
    : diagnosis("git", "ok", `${version} (Chief needs ${LOWEST_GIT} or later)`);
}

export function examineDisk(home: Home): Diagnosis {
  const { bavail, bsize } = statfsSync(home.root);
  return diagnoseDisk(bavail * bsize, home.root);
}

export function diagnoseDisk(freeBytes: number, folder: string): Diagnosis {
  const text = `${(freeBytes / GB).toFixed(1)} GB free for ${folder}`;
  const fix = "Free some space. Each running order needs a checkout with its dependencies.";
  if (freeBytes >= 3 * GB) return diagnosis("disk", "ok", text);
  return diagnosis("disk", freeBytes < GB / 2 ? "fault" : "warning", `Only ${text}.`, fix);
}

import { isAbsolute, relative } from "node:path";
import { messageOf } from "@/lib/errors";
import { realPath } from "@/lib/home";
import type { ProjectStatus } from "@/lib/types";
import { noteFiles, readRepoFile } from "../repo-files";
import { parseStatus } from "./parse";

const MAX_STATUS_BYTES = 256 * 1024;

export const NO_STATUS: ProjectStatus = { summary: "", next: [], blockers: [], owner: [], file: null, changedAt: null };

/** A file that cannot be read says so in the summary. It is no reason to stop the project's orders. */
export function readStatus(repo: string, configured?: string): ProjectStatus {
  const wanted = configured && isAbsolute(configured) ? relative(realPath(repo), realPath(configured)) : configured;
  const file = wanted ?? noteFiles(repo, /^status\.md$/i)[0];
  if (!file) return NO_STATUS;
  try {
    const { text, changedAt } = readRepoFile(repo, file, MAX_STATUS_BYTES);
    return { ...parseStatus(text), file, changedAt };
  } catch (error) {
    return { ...NO_STATUS, file, summary: `The status file was not read: ${messageOf(error)}` };
  }
}

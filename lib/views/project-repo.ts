import { ChiefError } from "@/lib/errors";
import type { Repo } from "@/lib/git";
import { scannedProject } from "@/lib/projects";
import type { Chief } from "@/lib/store";

/** A project's repo, for reading. Unlike a project context it needs no config, so history stays readable while that is broken. */
export function projectRepo(chief: Chief, project: string): Repo {
  const scan = scannedProject(chief, project);
  if (!scan?.git)
    throw new ChiefError("not-found", scan?.problem ?? `${project} is no longer one of Chief's projects.`);
  return { dir: scan.path, env: chief.env };
}

import { randomBytes } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { addWorktree, askGit, initSubmodules, removeWorktree, usesLfs, type Worktree } from "@/lib/git";
import { folderName, makeWork, workInHome } from "@/lib/home";
import type { JobResult } from "@/lib/process";
import { listProjects } from "@/lib/projects";
import type { Chief } from "@/lib/store";
import { describeEnding, runCommand, succeeded } from "./command";
import type { Workplace } from "./workplace";

/** A checkout could not be made ready. The reason is the same for every order of the project. */
export class SetupError extends Error {
  constructor(
    message: string,
    readonly result?: JobResult,
  ) {
    super(message);
  }
}

/** No slug begins like this. 0.1.0 wrote the dot. */
const THROWAWAY = /^[_.]checkout-/;

/** The folder that holds a project's worktrees. */
export function worktreesOf({ chief, project }: Pick<Workplace, "chief" | "project">): string {
  return join(makeWork(chief.home), folderName(project));
}

/** A checkout of one commit that holds nobody's work and is removed afterwards. */
export async function withCheckout<T>(
  place: Workplace,
  commit: string,
  use: (checkout: Worktree) => Promise<T>,
): Promise<T> {
  const dir = join(worktreesOf(place), `_checkout-${randomBytes(4).toString("hex")}`);
  try {
    return await use(await addWorktree(place.repo, dir, { commit }));
  } finally {
    await removeWorktree(place.repo, dir);
  }
}

/** Removes the checkouts that a dead dispatcher left. */
export async function removeThrowaways(chief: Chief): Promise<void> {
  for (const { name, path } of listProjects(chief)) {
    for (const folder of [join(chief.home.work, folderName(name)), join(workInHome(chief.home), name)]) {
      const left = existsSync(folder) ? readdirSync(folder).filter((entry) => THROWAWAY.test(entry)) : [];
      for (const entry of left) await removeWorktree({ dir: path, env: chief.env }, join(folder, entry));
    }
  }
}

/** Brings in submodules and ignored files, and runs `setup`. That has the owner's rights: give it only code from main. */
export async function furnish(place: Workplace, checkout: Worktree, files: string[]) {
  const { repo, settings } = place;
  if (existsSync(join(checkout.dir, ".gitattributes")) && (await usesLfs(checkout, "HEAD"))) {
    if ((await askGit(repo, ["config", "--get-regexp", "^filter\\.lfs\\."])) === null) {
      throw new SetupError("the repo uses Git LFS, which is not set up; install it and run `git lfs install`");
    }
  }
  const submodules = await initSubmodules(checkout);
  for (const path of files) {
    const from = join(repo.dir, path);
    if (!existsSync(from)) throw new SetupError(`${from} is to be copied, and does not exist`);
    await cp(from, join(checkout.dir, path), { recursive: true, dereference: true });
  }
  if (settings.setup) {
    const result = await runCommand(place, {
      what: "setup",
      command: settings.setup,
      worktree: checkout,
      rights: "owner",
    });
    if (!succeeded(result)) throw new SetupError(`its setup command failed (${describeEnding(result.ending)})`, result);
  }
  return submodules;
}

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Env, Home } from "@/lib/home/paths";
import { credentialStores } from "./credentials";
import { isWithin, realPath } from "./paths";
import type { Confinement } from "./types";

interface ConfineInput {
  home: Home;
  env: Env;
  repo: string;
  /** The repo's common git dir. */
  gitDir: string;
  otherRepos: string[];
  worktree: string;
  scratch: string;
  cache: string;
  writable: boolean;
  network: string[];
  allowRead: string[];
  allowWrite: string[];
}

function orNothing(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** Every checkout of a repo: the owner may keep worktrees of their own anywhere. */
function checkoutsOf(gitDir: string): string[] {
  const records = join(gitDir, "worktrees");
  const linked = orNothing(() => readdirSync(records)).flatMap((name) =>
    orNothing(() => [dirname(resolve(records, name, readFileSync(join(records, name, "gitdir"), "utf8").trim()))]),
  );
  return basename(gitDir) === ".git" ? [dirname(gitDir), ...linked] : linked;
}

const real = (paths: string[]) => [...new Set(paths.map(realPath))];

/** What an agent or a check may touch. */
export function confinementFor(input: ConfineInput): Confinement {
  const { home, repo, gitDir, worktree, scratch, cache, writable } = input;
  const user = realPath(home.user);
  const copies = [repo, ...[gitDir, ...input.otherRepos.map((other) => join(other, ".git"))].flatMap(checkoutsOf)];
  const foreign = real([...copies, ...credentialStores(home.user, input.env)])
    // With the whole home directory hidden, as a repo of dotfiles would have it, no tool installed there could run.
    .filter((path) => !isWithin(user, path) && !isWithin(path, home.root));
  // No setting opens Chief's own home, nor a folder around it: the token in it approves orders.
  const granted = (paths: string[]) =>
    real(paths).filter((path) => !isWithin(path, home.root) && !isWithin(home.root, path));
  return {
    hide: real([home.root, home.work, home.state, home.config, ...foreign]),
    read: [...real([worktree, gitDir, cache]), ...granted([...input.allowRead, ...input.allowWrite])],
    write: writable ? [...real([worktree, scratch, cache]), ...granted(input.allowWrite)] : real([scratch]),
    readOnly: real([gitDir, join(worktree, ".git")]),
    network: [...new Set(input.network)],
  };
}

import { chmodSync, mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { findWorktreeRoot } from "./worktree-root";

export type Env = Record<string, string | undefined>;
export type Home = ReturnType<typeof openHome>;

/** Resolves `~` and relative paths as the owner means them. */
export function expandPath(path: string, userHome: string, base: string): string {
  return resolve(base, path === "~" || path.startsWith("~/") ? join(userHome, path.slice(1)) : path);
}

/** Where everything lives. Makes the home on first use. */
export function openHome(env: Env) {
  const user = env.HOME || homedir();
  const wanted = expandPath(env.CHIEF_HOME || "~/.chief", user, process.cwd());
  mkdirSync(join(wanted, "state"), { recursive: true, mode: 0o700 });
  // Git and the sandbox both compare real paths.
  const root = realpathSync(wanted);
  const state = join(root, "state");
  chmodSync(state, 0o700);
  return {
    /** The owner's own home directory. */
    user,
    root,
    config: join(root, "config.yaml"),
    state,
    db: join(state, "chief.db"),
    token: join(state, "token"),
    draftsKey: join(state, "drafts.key"),
    logs: join(state, "logs"),
    backups: join(state, "backups"),
    ledger: join(root, "ledger"),
    mailbox: join(root, "mailbox"),
    /** Worktrees. It may lie outside `root`, and exists once `makeWork` has been called. */
    work: findWorktreeRoot({ user, root }),
    /** A private folder per agent call or check. */
    scratch: join(root, "scratch"),
    /** Package caches of sandboxed work, one per project. */
    cache: join(root, "cache"),
    /** Those of checks, which no agent can write, and none of which a later check gets. */
    checkCache: join(root, "check-cache"),
    /** The owner's files from worktrees that are gone. Chief deletes nothing here. */
    kept: join(root, "kept"),
  };
}

import { dirname } from "node:path";
import { simpleGit } from "simple-git";
import { READ_SETTINGS } from "@/lib/git";
import type { Env } from "@/lib/home";
import { SECOND } from "@/lib/text";

/** What git needs to start and to find the owner's settings. An inherited `GIT_DIR` would point it at another repo. */
const PASSED = [
  "PATH",
  "HOME",
  "XDG_CONFIG_HOME",
  "DEVELOPER_DIR",
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
];

/**
 * Runs a git command that only reads, and gives its output. Any exit code but 0 throws.
 * simple-git waits 50 ms after a command that prints nothing, so prefer ones that always print.
 */
export function readGit(repo: string, env: Env, args: string[], settings: string[] = []): Promise<string> {
  const gitEnv = {
    ...Object.fromEntries(PASSED.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]]))),
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    GIT_TERMINAL_PROMPT: "0",
    // Git passes over a broken .git and takes the repo of a folder above.
    GIT_CEILING_DIRECTORIES: dirname(repo),
  };
  return simpleGit({
    baseDir: repo,
    config: [...READ_SETTINGS, ...settings],
    allowConfig: [...READ_SETTINGS.map((setting) => setting.replace(/=.*/, "")), "filter.*"],
    allowEnvironment: Object.keys(gitEnv),
    // By default it stops reading 50 ms after the exit, which cuts the output short on a busy machine.
    completion: { onClose: true, onExit: false },
    timeout: { block: 30 * SECOND },
    // It takes a failure that prints no error for success.
    errors: (error, { exitCode }) => error ?? (exitCode === 0 ? undefined : new Error(`git exited with ${exitCode}`)),
  })
    .env(gitEnv)
    .raw(args);
}

import { spawn, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "@/lib/home";
import { markerFor, ownerEnv } from "@/lib/process";
import { MINUTE, SECOND, tailOf } from "@/lib/text";
import { isFullHash, recallAnswer, rememberAnswer } from "./answers";
import { withSettings } from "./settings";

/** Where git runs. `gitDir` is given for a worktree, whose own `.git` file an agent may have changed. */
export interface Repo {
  dir: string;
  env: Env;
  gitDir?: string;
}

export class GitError extends Error {
  constructor(args: string[], reason: string) {
    const command = args.find((arg) => /^[a-z][a-z-]+$/.test(arg));
    // Git says what it was doing before it says what went wrong.
    const fatal = /^fatal: (.*)/m.exec(reason)?.[1];
    super(`git ${command} failed: ${fatal && reason.trim().includes("\n") ? `${fatal}\n` : ""}${tailOf(reason, 1000)}`);
  }
}

/** The job id that git carries, so that a new dispatcher can wait for what a dead one left running. */
export const gitJobOf = (pid: number) => `git-of-${pid}`;

const NEVER_PROMPT = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "false",
  GIT_EDITOR: "true",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
};

/** In a worktree, whatever the owner has set: the check must not see a mode that the commit lacks. */
const FILE_MODES = ["-c", "core.fileMode=true"];

const TIMEOUT = 15 * MINUTE;
const MAX_BYTES = 256 * 2 ** 20;

interface Options {
  input?: string;
  encoding?: "utf8" | "latin1";
  env?: Record<string, string>;
  /** Only for a command that can be cut short without harm. */
  signal?: AbortSignal;
  /** Takes the output piece by piece, and none is returned. */
  onData?(chunk: Buffer): void;
  /** The rest of the output is dropped. */
  firstBytes?: number;
  /** The objects from which alone the output follows. If all are full hashes, a success is remembered and not asked for again. */
  about?: string[];
}

function commandFor(repo: Repo, args: string[], options: Options) {
  const gitDirArgs = repo.gitDir ? [`--git-dir=${repo.gitDir}`, `--work-tree=${repo.dir}`, ...FILE_MODES] : [];
  const env = {
    ...ownerEnv(repo.env),
    ...NEVER_PROMPT,
    ...markerFor(gitJobOf(process.pid)),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    LC_ALL: "C",
    ...options.env,
  } as unknown as NodeJS.ProcessEnv;
  return { argv: withSettings(args, repo.dir, gitDirArgs, env), cwd: repo.dir, env };
}

/** A short read for code that cannot wait, as inside a transaction. Null if it fails. */
export function gitSync(repo: Repo, args: string[], options: Pick<Options, "input" | "env"> = {}): string | null {
  const { argv, cwd, env } = commandFor(repo, args, options);
  const { status, stdout } = spawnSync("git", argv, { cwd, env, input: options.input, timeout: MINUTE });
  return status === 0 ? stdout.toString().trim() : null;
}

/** While `worktree add` writes this file, each git that lists the worktrees dies of it, before it has done anything. */
const HALF_ADDED = /^fatal: failed to read .*\/commondir: /m;

/** Runs git with no hooks and no prompts, and returns its exit code. */
export async function tryGit(repo: Repo, args: string[], options: Options = {}) {
  const command = commandFor(repo, args, options);
  const question = options.about?.every(isFullHash) && JSON.stringify([repo.dir, args, options.input]);
  const known = question ? recallAnswer(question) : undefined;
  if (known !== undefined) return { code: 0, out: known, err: "" };
  for (let pause = 20; ; pause *= 2) {
    const ended = await spawnGit(command, args, options);
    if (question && ended.code === 0) rememberAnswer(question, ended.out);
    if (ended.code !== 128 || !HALF_ADDED.test(ended.err) || pause > 2 * SECOND) return ended;
    await sleep(pause);
  }
}

/**
 * Git gets a session of its own: there is no terminal to ask on, and killing Chief cannot cut a merge in half.
 * simple-git offers neither, and waits 50 ms after each silent command.
 */
function spawnGit({ argv, cwd, env }: ReturnType<typeof commandFor>, args: string[], options: Options) {
  const child = spawn("git", argv, { cwd, env, detached: true, signal: options.signal });
  return new Promise<{ code: number; out: string; err: string }>((resolve, reject) => {
    const out: Buffer[] = [];
    let bytes = 0;
    let err = "";
    const giveUp = (reason: string) => {
      clearTimeout(timer);
      child.kill();
      // Its ssh or credential helper may hold the pipes open.
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      reject(new GitError(args, reason));
    };
    const timer = setTimeout(giveUp, TIMEOUT, "it did not finish within 15 minutes");
    child.stdout.on("data", (chunk: Buffer) => {
      if (options.onData) return options.onData(chunk);
      const kept = options.firstBytes === undefined ? chunk : chunk.subarray(0, options.firstBytes - bytes);
      bytes += kept.length;
      if (bytes > MAX_BYTES) giveUp("its output is over 256 MB");
      else if (kept.length) out.push(kept);
    });
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      err = (err + chunk).slice(-8000);
    });
    child.stdin.on("error", () => {}).end(options.input);
    child.on("error", (error) =>
      giveUp(options.signal?.aborted ? "it was stopped" : `it could not start in ${cwd} (${error.message})`),
    );
    child.on("close", (code) => {
      clearTimeout(timer);
      resolve({ code: code ?? 128, out: Buffer.concat(out).toString(options.encoding), err });
    });
  });
}

/** Its output without the final newline. Any exit code but 0 throws. */
export async function git(repo: Repo, args: string[], options: Options = {}): Promise<string> {
  const { code, out, err } = await tryGit(repo, args, options);
  if (code !== 0) throw new GitError(args, err || out || `exit ${code}`);
  return out.replace(/\n$/, "");
}

/** For the commands that answer no with exit 1. Returns null then. */
export async function gitOrNull(repo: Repo, args: string[], options: Options = {}): Promise<string | null> {
  const { code, out, err } = await tryGit(repo, args, options);
  if (code > 1) throw new GitError(args, err);
  return code === 0 ? out.trim() : null;
}

/** Hands git any number of paths. */
export function gitOnPaths(repo: Repo, args: string[], paths: string[]): Promise<string> {
  if (paths.length === 0) return Promise.resolve("");
  return git(repo, [...args, "--pathspec-from-file=-", "--pathspec-file-nul"], { input: paths.join("\0") });
}

export function splitOutput(output: string, separator: "\0" | "\n"): string[] {
  return output.split(separator).filter(Boolean);
}

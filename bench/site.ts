import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Env } from "@/lib/home";
import { withoutNpm } from "@/lib/launch";

/** What a section is given. */
export interface Bench {
  /** Removed after the section. */
  folder: string;
  reps: number;
  idleSeconds: number;
  /** Aborts when the section is over. Servers end with it. */
  signal: AbortSignal;
  /** Holds up the folder's removal until this has settled. */
  awaitAtEnd(ending: Promise<unknown>): void;
}

export function closeAtEnd({ signal, awaitAtEnd }: Bench, open: { close(): Promise<void> }): void {
  const over = signal.aborted ? Promise.resolve() : once(signal, "abort");
  awaitAtEnd(over.then(() => open.close()));
}

/** A folder that stands in for a user's home. */
export interface BenchHome {
  dir: string;
  env: Env;
}

export function makeBenchHome({ folder }: Bench): BenchHome {
  const dir = mkdtempSync(join(folder, "home-"));
  writeFiles(join(dir, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.com\n");
  const { PATH } = withoutNpm(process.env);
  return { dir, env: { PATH, HOME: dir, TMPDIR: dir, GIT_CONFIG_NOSYSTEM: "1" } };
}

export function writeFiles(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/**
 * Runs a program to its end and returns its stdout. A failure throws, so none is timed as a success.
 * The output goes through a file, because Backlog.md cuts a long list short on a pipe.
 */
export function runProgram({ dir, env }: BenchHome, [program = "", ...args]: string[]): string {
  const file = join(env.HOME ?? dir, "stdout");
  const stdout = openSync(file, "w");
  try {
    execFileSync(program, args, { cwd: dir, env: env as NodeJS.ProcessEnv, stdio: ["ignore", stdout, "pipe"] });
  } finally {
    closeSync(stdout);
  }
  return readFileSync(file, "utf8");
}

export function makeBenchRepo(site: BenchHome, path: string): BenchHome {
  const repo = { ...site, dir: join(site.dir, path) };
  writeFiles(join(repo.dir, "README.md"), `# ${path}\n`);
  runProgram(repo, ["sh", "-ec", "git init -qb main; git add .; git commit -qm Start"]);
  return repo;
}

export interface Server {
  pid: number;
  /** The first address that it printed. */
  link: string;
}

export function serve(bench: Bench, { dir, env }: BenchHome, [program = "", ...args]: string[]): Promise<Server> {
  bench.signal.throwIfAborted();
  const child = spawn(program, args, { cwd: dir, env: env as NodeJS.ProcessEnv, detached: true });
  const closed = once(child, "close");
  bench.awaitAtEnd(closed);
  // The whole group: Backlog.md's command does not pass a signal on to the program that it starts.
  const stop = () => child.pid && process.kill(-child.pid);
  bench.signal.addEventListener("abort", stop);
  child.once("exit", () => bench.signal.removeEventListener("abort", stop));
  return new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        output += text;
        const link = /(http:\/\/127\.0\.0\.1:\S+)\s/.exec(output)?.[1];
        if (link && child.pid) resolve({ pid: child.pid, link });
      });
    }
    closed.then(() => reject(new Error(`${program} ended before it served:\n${output}`)), reject);
  });
}

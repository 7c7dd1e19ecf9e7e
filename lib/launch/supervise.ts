import { type ChildProcess, fork } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "@/lib/home";
import { MINUTE, SECOND } from "@/lib/text";

const FIRST_DELAY = SECOND / 4;
const LONGEST_DELAY = MINUTE;
/** Time for the dispatcher to stop its agents and commit their work. */
export const STOP_GRACE = 30 * SECOND;

/**
 * Turns the launcher's death into SIGTERM. It is loaded before the child's own code, which would miss a `disconnect`
 * that came while its modules were still loading.
 */
const FOLLOW_LAUNCHER = `
  const stop = () => process.kill(process.pid, "SIGTERM");
  if (process.connected === false) stop();
  process.once("disconnect", stop).channel?.unref();`;

export type WorkerProcess = { process: ChildProcess; ended: Promise<string> };

/** Starts a child that ends on `signal`. It also ends if the launcher is killed outright. */
export function startWorker(
  entry: string,
  cwd: string,
  env: Env,
  signal: AbortSignal,
  { args = [], output = 2 }: { args?: string[]; output?: 2 | "pipe" } = {},
): WorkerProcess {
  const child = fork(entry, args, {
    cwd,
    env: env as NodeJS.ProcessEnv,
    execArgv: [
      // V8 would let the young generation grow to 48 MB, which a mostly idle process is slow to give back.
      "--max-semi-space-size=2",
      `--import=data:text/javascript,${encodeURIComponent(FOLLOW_LAUNCHER)}`,
    ],
    // Stdout is kept for the sign-in link, and the workers' own holds only what Next says of its start.
    stdio: ["ignore", output === "pipe" ? output : "ignore", output, "ipc"],
  });
  let force: NodeJS.Timeout | undefined;
  const stop = () => {
    child.kill("SIGTERM");
    force = setTimeout(() => child.kill("SIGKILL"), STOP_GRACE);
  };
  if (signal.aborted) stop();
  else signal.addEventListener("abort", stop);
  const ended = new Promise<string>((resolve) => {
    child.once("exit", (code, killedBy) => resolve(killedBy ?? `exit code ${code}`));
    child.on("error", (error) => resolve(error.message));
  }).finally(() => {
    signal.removeEventListener("abort", stop);
    clearTimeout(force);
  });
  return { process: child, ended };
}

/**
 * Starts a worker again whenever it ends, ever more slowly while it keeps exiting soon after its start. Each promise
 * gives the cause of an end. Returns once it is stopped.
 */
export async function supervise(
  first: Promise<string>,
  restart: (cause: string) => Promise<string>,
  signal: AbortSignal,
): Promise<void> {
  let ended = first;
  for (let delay = FIRST_DELAY; ; delay = Math.min(delay * 2, LONGEST_DELAY)) {
    const started = Date.now();
    const cause = await ended;
    if (Date.now() - started > LONGEST_DELAY) delay = FIRST_DELAY;
    // Ctrl-C reaches a child and the launcher in either order, so a death counts only after the pause.
    await sleep(delay, undefined, { signal }).catch(() => {});
    if (signal.aborted) return;
    ended = restart(cause);
  }
}

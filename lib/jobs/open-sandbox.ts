import type { Socket } from "node:net";
import type { Worktree } from "@/lib/git";
import { allowedEnv, type JobEnding, type JobResult, markedCommand, openLog } from "@/lib/process";
import { type Relay, type Service, startRelay, withReadable } from "@/lib/sandbox";
import { checkCachesOf, renewCache } from "./check-cache";
import { jobEnv } from "./command";
import { type ProjectContext, sandboxFor } from "./project-context";
import { closeJob, openJob } from "./record";
import { withServices } from "./services";

export interface OpenSandbox {
  /** Its `$TMPDIR`, which Chief can read too. What is in it was written by the checkout's code, links included. */
  scratch: string;
  /** Aborts when a service dies or the work is stopped. `use` must then return. */
  signal: AbortSignal;
  /** Runs a shell command in the checkout, where it reaches every service. */
  run(command: string, timeoutMs?: number): Promise<JobResult>;
  /** A connection to a service's port, from outside the sandbox. */
  connect(port: number): Promise<Socket>;
}

interface Wanted {
  /** Names the job in the run's records. */
  what: string;
  /** Started after the project's own. Each gets its port as `$PORT`. */
  services?: Service[];
  /** More that can be read there, such as a program of Chief's. */
  read?: string[];
}

/**
 * Opens a sandbox with the check's rights on a checkout that is set up, with the project's `env` and services. `use` is
 * called once all are ready, and everything in the sandbox is ended when it returns.
 *
 * Throws a `ServiceError`, whose `service` is the one given, if one does not start or dies; and `NoSandbox`. On macOS, and
 * with `sandbox: false`, a second call waits for the ports of the first, so do not nest them.
 */
export function withSandbox<T>(
  given: ProjectContext,
  worktree: Worktree,
  { what, services: extra = [], read = [] }: Wanted,
  use: (sandbox: OpenSandbox) => Promise<T>,
): Promise<T> {
  const { chief, settings } = given;
  const services = [...settings.services, ...extra];
  return withServices(given, { services, worktree, confined: settings.sandbox }, async (ctx, host) => {
    const caches = checkCachesOf(ctx, worktree);
    if (settings.sandbox) await renewCache(caches, caches.check, worktree);
    const sandbox = settings.sandbox ? await sandboxFor(ctx, worktree, true, caches.check) : null;
    const { id, logFile, scratch } = openJob(ctx, { what });
    const own = { CI: "true", TMPDIR: scratch, ...sandbox?.env, ...jobEnv(ctx) };
    const job = { id, cwd: worktree.dir, env: { ...allowedEnv(chief.env), ...own } };
    const end = () => chief.executor.cancel(id);
    ctx.signal.addEventListener("abort", end);
    let relay: Relay | undefined;
    try {
      ctx.signal.throwIfAborted();
      const started = await startRelay(job, sandbox && withReadable(sandbox.confinement, read), {
        env: settings.env,
        services: host,
      });
      relay = started;
      return await use({
        scratch,
        signal: ctx.signal,
        run: (command, timeoutMs = ctx.timeoutMs) =>
          runIn(started, { ...ctx, timeoutMs }, markedCommand(id, command), worktree.dir, logFile),
        connect: (port) => host?.connect(port) ?? Promise.reject(new Error("The sandbox has no services.")),
      });
    } finally {
      ctx.signal.removeEventListener("abort", end);
      await relay?.close();
      await end();
      await closeJob(chief, id, { ending: "stopped" });
    }
  });
}

function runIn(relay: Relay, ctx: ProjectContext, command: string, cwd: string, logFile: string): Promise<JobResult> {
  if (!relay.alive) return Promise.resolve({ ending: { kind: "cancelled" }, output: "", denials: [] });
  const log = openLog(logFile, ctx.secrets);
  const stream = log.stream();
  const decoder = new TextDecoder();
  let stopped: JobEnding | undefined;
  return new Promise((resolve) => {
    const kill = relay.run(command, cwd, {
      output: (bytes) => void stream.push(decoder.decode(bytes, { stream: true })),
      exit(code, denials) {
        clearTimeout(timer);
        stream.end();
        const ending = ctx.signal.aborted ? { kind: "cancelled" as const } : (stopped ?? { kind: "exit", code });
        resolve({ ending, output: log.close(), denials });
      },
    });
    const timer = setTimeout(() => {
      stopped = { kind: "timeout" };
      kill();
    }, ctx.timeoutMs);
  });
}

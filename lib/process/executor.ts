import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { PassThrough, type Readable } from "node:stream";
import { cannotStart, launchUnconfined } from "./launch";
import { watchLimits } from "./limits";
import { lineSplitter } from "./lines";
import { openLog } from "./log";
import { maskSecrets } from "./mask";
import { jobTree } from "./tree";
import type { Executor, Job, JobEnding, JobResult, Launch, Pipes, RunningJob } from "./types";

/** How long output may still arrive after the job's end. Only a process that lives on keeps a pipe open for longer. */
const DRAIN_MS = 200;

function drain(closed: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    // After a busy spell timers run before reads, so the pipes get one more turn.
    const timer = setTimeout(() => setImmediate(resolve), DRAIN_MS);
    closed.then(() => resolve(clearTimeout(timer)));
  });
}

/** A daemon that writes to a closed pipe dies of it. `cat` reads on after Chief has gone, and ends with the daemon. */
function drainInBackground(pipe: Readable) {
  if (pipe.destroyed || pipe.readableEnded) return;
  spawn("/bin/cat", { stdio: [pipe, "ignore", "ignore"], cwd: "/", detached: true })
    .on("error", () => {})
    .unref();
}

function exitOf(job: Job, child: ChildProcessWithoutNullStreams): Promise<JobEnding> {
  return new Promise((resolve) => {
    child.on("error", (error) => resolve(cannotStart(job, error)));
    child.on("exit", (code, signal) =>
      resolve(code === null ? { kind: "signal", signal: `${signal}` } : { kind: "exit", code }),
    );
  });
}

function unstarted(why: Promise<JobEnding>): RunningJob {
  return { result: why.then((ending) => ({ ending, output: "", denials: [] })), cancel() {} };
}

type Sink = { push(chunk: string): void; end(): void };

/** Starts the talk with a program. The function returned waits until all that the program sent has been heard. */
function startTalk(child: ChildProcessWithoutNullStreams, talk: (pipes: Pipes) => Promise<void>, log: Sink) {
  // A stream of its own, which keeps what is unread when the pipe is destroyed.
  const stdout = new PassThrough();
  child.stdout.on("error", () => {}).pipe(stdout);
  // The talk may end first, and a program that cannot write cannot wind up.
  stdout.on("error", () => {}).on("close", () => child.stdout.resume());
  const talking = talk({ stdin: child.stdin, stdout, print: (line) => log.push(`${line}\n`) });
  return async () => {
    stdout.end();
    await talking;
    log.end();
  };
}

function supervise(job: Job, { child, conclude }: Launch, onLine?: (line: string) => void): RunningJob {
  const exited = exitOf(job, child);
  if (child.pid === undefined) return unstarted(exited);
  const closed = new Promise<void>((resolve) => child.on("close", () => resolve()));
  const { promise: stopped, resolve: stop } = Promise.withResolvers<JobEnding>();
  const limits = watchLimits(job, (kind) => stop({ kind }));
  const log = openLog(job.logFile, job.secrets);

  const read = (pipe: Readable, sink: Sink) => {
    pipe.setEncoding("utf8").on("data", sink.push).on("data", limits.onOutput).on("error", sink.end);
    return sink;
  };
  // A program need not read its input.
  child.stdin.on("error", () => {});
  const sinks: Sink[] = [];
  let endTalk: (() => Promise<void>) | undefined;
  if (typeof job.stdin === "function") {
    child.stdout.on("data", limits.onOutput);
    endTalk = startTalk(child, job.stdin, log.stream());
  } else {
    sinks.push(read(child.stdout, log.stream()));
    child.stdin.end(job.stdin);
  }
  sinks.push(read(child.stderr, log.stream()));
  if (onLine) sinks.push(read(child.stdout, lineSplitter(onLine)));

  const finish = async (): Promise<JobResult> => {
    const first = await Promise.race([exited, stopped]);
    limits.stop();
    await job.beforeSignal?.(first);
    const keep = job.keepLeftovers && first.kind === "exit";
    const byItself = first.kind === "exit" || first.kind === "signal";
    if (!keep) await jobTree(job.id, child.pid).end(byItself ? "SIGTERM" : "SIGINT");
    await drain(closed);
    if (keep) for (const pipe of [child.stdout, child.stderr]) drainInBackground(pipe);
    for (const pipe of child.stdio) pipe?.destroy();
    await endTalk?.();
    for (const sink of sinks) sink.end();
    const output = log.close();
    const { ending, denials } = conclude(first, output);
    // A host name can carry a secret as well as any output.
    return { ending, output, denials: denials.filter(({ value }) => maskSecrets(value, job.secrets) === value) };
  };
  return { result: finish(), cancel: () => stop({ kind: "cancelled" }) };
}

const running = new Map<string, RunningJob>();

/** Runs jobs on this machine, each in a session of its own with no terminal. */
export const localExecutor: Executor = {
  start(job, onLine) {
    try {
      const started = supervise(job, (job.launch ?? launchUnconfined)(job), onLine);
      running.set(job.id, started);
      return { ...started, result: started.result.finally(() => running.delete(job.id)) };
    } catch (error) {
      return unstarted(Promise.resolve(cannotStart(job, error)));
    }
  },
  inspect: (id) => jobTree(id).list(),
  async cancel(id) {
    const job = running.get(id);
    job?.cancel();
    await (job?.result ?? jobTree(id).end("SIGINT"));
  },
};

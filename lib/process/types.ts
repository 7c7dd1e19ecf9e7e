import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Readable, Writable } from "node:stream";

/** The pipes of a program that is talked to. Its stdout is not logged: what goes to `print` is, in its place. */
export interface Pipes {
  stdin: Writable;
  stdout: Readable;
  print(line: string): void;
}

export interface Job {
  /** Recorded before the job starts and carried by all its processes, so that they can be found after a crash. */
  id: string;
  argv: string[];
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
  /** A text, or a function that talks to the program. That must settle once `stdout` has ended, and not reject. */
  stdin?: string | ((pipes: Pipes) => Promise<void>);
  /** Output goes here, masked and capped. */
  logFile: string;
  /** Masked in the log and in the result. */
  secrets: string[];
  /** Limits count time awake only. */
  timeoutMs: number;
  silenceMs?: number;
  /** After the main process exits by itself, what it started keeps running: a deploy may start a daemon. */
  keepLeftovers?: boolean;
  /** Starts it in a sandbox. Without this the job runs unconfined. */
  launch?(job: Job): Launch;
  /** Awaited once it has ended or is to be stopped, before any of its processes gets a signal. It must not reject. */
  beforeSignal?(ending: JobEnding): Promise<void> | undefined;
}

/** A started job, with or without a sandbox around it. */
export interface Launch {
  child: ChildProcessWithoutNullStreams;
  /** How the job ended, given how `child` did and the last of the output. */
  conclude(ending: JobEnding, output: string): { ending: JobEnding; denials: Denial[] };
}

export type JobEnding =
  | { kind: "exit"; code: number }
  | { kind: "signal"; signal: string }
  | { kind: "timeout" }
  | { kind: "silence" }
  | { kind: "cancelled" }
  /** No such program, or no working sandbox: nothing ran. `message` says how to fix it. */
  | { kind: "not-started"; message: string };

/** Something the sandbox refused, in the shape of the one project setting that would allow it. */
export interface Denial {
  setting: "network" | "allowRead" | "allowWrite";
  value: string;
  /** The path is a socket, which gives whatever the program behind it can do. */
  socket?: true;
  /** The file's folder, where that could be granted in its place. */
  folder?: string;
}

export interface JobResult {
  ending: JobEnding;
  /** The last few kilobytes of stdout and stderr, masked. */
  output: string;
  denials: Denial[];
}

export interface RunningJob {
  /** Settles once every process of the job is gone. */
  result: Promise<JobResult>;
  cancel(): void;
}

export interface Executor {
  /** `onLine` gets each line of stdout, unmasked. */
  start(job: Job, onLine?: (line: string) => void): RunningJob;
  /** The ids of the job's live processes, also of a job that an earlier dispatcher started. */
  inspect(id: string): Promise<number[]>;
  /** Ends them all and waits until they are gone. */
  cancel(id: string): Promise<void>;
}

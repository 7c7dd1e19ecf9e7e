import type * as z from "zod";
import type { AgentConfig } from "@/lib/config";
import type { OwnerSetup } from "@/lib/instructions";
import type { Denial } from "@/lib/process";
import type { Confinement, ProjectExtras } from "@/lib/sandbox";

/** One call of an agent. */
export interface AgentCall<Result = unknown> {
  /** The executor's job id. */
  id: string;
  agent: AgentConfig;
  role: string;
  /** What it must return. */
  result: z.ZodType<Result>;
  /** Whether it may change the worktree. */
  writes: boolean;
  /** CHIEF_ORDER, CHIEF_PROJECT and CHIEF_RUN. */
  about: { order: string; project: string; run: string };
  prompt: string;
  setup: OwnerSetup;
  /** Hosts whose pages it may read. */
  docs: string[];
  cwd: string;
  /** An existing private folder. Every role may read and write it. */
  scratch: string;
  /** Private to one run and agent, and kept between its calls: where a CLI may store its conversation. */
  sessionDir: string;
  /** Null for an agent with `sandbox: false`. For a read-only role, `write` does not hold `cwd`. */
  confinement: Confinement | null;
  /** The allow-listed part of the owner's environment, with the agent's `env` and `passEnv` applied. */
  env: Record<string, string>;
  /** The project's variables and services, for the agent's commands. A CLI itself never gets those variables. */
  extras?: ProjectExtras;
  /** The conversation to go on with. If the agent no longer has it, the call starts a new one. */
  resume?: string;
  /** Said in place of the prompt to a resumed conversation that has it already. */
  followUp?: string;
  capUsd: number;
  /** Whether the call may go on as a subscription's paid extra usage. */
  overage?: boolean;
  timeoutMs: number;
  silenceMs: number;
  logFile: string;
  secrets: string[];
}

export type AgentEnding<Result> =
  /** The result fits the role's schema. */
  | { kind: "result"; result: Result }
  /** `cause` is short and the same for the same fault: "exit 1", "no result", "unreadable result", "API error". */
  | { kind: "crash"; cause: string; detail: string }
  | { kind: "timeout"; limit: "wall-clock" | "silence" }
  | { kind: "cancelled" }
  /** The call reached `capUsd` or its turn limit, and can be resumed. */
  | { kind: "capped" }
  /**
   * A usage limit. `resetsAt` is in epoch milliseconds, or null if the agent does not say.
   * `overage`: the model would have gone on for money, and Chief stopped the call.
   */
  | { kind: "usage-limit"; resetsAt: number | null; overage?: true }
  /** The model is overloaded, failing or unreachable. That is temporary, and says nothing about the work. */
  | { kind: "outage"; detail: string }
  /** Not logged in, or billing refused. */
  | { kind: "login"; detail: string }
  /** The program or the sandbox is missing, so nothing ran. `detail` says how to fix it. */
  | { kind: "not-started"; detail: string };

/** A subscription's usage window. `resetsAt` is in epoch milliseconds. */
export interface Quota {
  utilization: number;
  resetsAt: number;
}

export interface AgentReport<Result> {
  ending: AgentEnding<Result>;
  /** As the agent reports it; null where it does not. */
  costUsd: number | null;
  /** Whether `costUsd` includes the earlier calls of the resumed conversation. */
  costIsCumulative: boolean;
  /** The conversation that a later call can resume. */
  session: string | null;
  /** Empty unless the agent runs on a subscription. */
  quotas: Quota[];
  /** Set if any of the call was paid for as extra usage. */
  overage: { resetsAt: number | null } | null;
  denials: Denial[];
  refusedEdits: RefusedEdit[];
}

/** An edit in the worktree that the agent's own CLI did not let it make, directly or by a command. */
export type RefusedEdit = (FileEdit | { command: string }) & {
  /** Set by the run. `ignored`: no commit would hold the file. `failed`: the owner allowed it, and it could not be made. */
  state?: "ignored" | "failed";
};

export interface FileEdit {
  /** Relative to the worktree. */
  path: string;
  /** The whole file, unless `replaces` says what this takes the place of. */
  text: string;
  replaces?: { text: string; all: boolean };
}

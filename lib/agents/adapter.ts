import type { JobResult, Pipes } from "@/lib/process";
import type { Confinement } from "@/lib/sandbox";
import type { AgentCall, AgentEnding, AgentReport } from "./types";

/** A report whose result has not been checked against the role's schema yet. */
export type RawReport = Partial<AgentReport<unknown>> & {
  ending: AgentEnding<unknown>;
  /** A result that the model gave before a cap or a limit ended the call. */
  given?: unknown;
};

/** The model replied; the agent has given its final result; or the call must be stopped, at its cap or at paid extra usage. */
export type StreamSignal = "replied" | "finished" | "capped" | "overage" | undefined;

/** One start of an agent's program. */
export interface Invocation {
  argv: string[];
  env: Record<string, string>;
  /** The prompt, or a function that talks to the program and signals as `onEvent` does. */
  stdin: string | ((pipes: Pipes, signal: (signal: StreamSignal) => void) => Promise<void>);
  /** Where the program starts, if not in the worktree. */
  cwd?: string;
  /** For the whole process. Absent where only the program's commands are confined. */
  confinement?: Confinement;
  /** Gets each JSON line of stdout. */
  onEvent?(event: unknown): StreamSignal;
  /** What the agent said. The caller overrides `ending` if the job was stopped first. */
  report(job: JobResult): Promise<RawReport> | RawReport;
  /** Whether the start failed only because the conversation to resume is gone. */
  lostSession?(job: JobResult): boolean;
}

/** Has something closed when the call ends, however it does. */
export type RegisterCleanup = (close: () => Promise<void>) => void;

/** `program` is the agent's executable, by its full path where it was found. */
export type Adapter = (call: AgentCall, program: string, onCleanup: RegisterCleanup) => Promise<Invocation>;

/** An adapter's word that there is no login to start the program with. */
export class NotLoggedIn extends Error {}

export function orderEnv({ role, about }: AgentCall): Record<string, string> {
  return { CHIEF_ROLE: role, CHIEF_ORDER: about.order, CHIEF_PROJECT: about.project, CHIEF_RUN: about.run };
}

export function crash(cause: string, detail: string): AgentEnding<never> {
  return { kind: "crash", cause, detail };
}

/** A crash for any end but exit 0. */
export function badExit({ ending, output }: JobResult, detail = output): AgentEnding<never> | null {
  if (ending.kind === "signal") return crash(`killed by ${ending.signal}`, detail);
  return ending.kind === "exit" && ending.code !== 0 ? crash(`exit ${ending.code}`, detail) : null;
}

/** What a model API's error means, by its HTTP status. `passing`: the CLI's own account is that it will pass. */
export function apiError(status: number | null | undefined, detail: string, passing = false): AgentEnding<never> {
  if (status === 401 || status === 402) return { kind: "login", detail };
  const outage = passing || status === 408 || status === 429 || (status ?? 0) >= 500;
  return outage ? { kind: "outage", detail } : crash("API error", detail);
}

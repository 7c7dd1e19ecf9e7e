import { parseJson } from "@/lib/process/json";
import type { Ending, Executor, JobResult } from "@/lib/process/types";
import { SECOND } from "@/lib/text/duration";
import type { Invocation, RawReport } from "./adapter";
import type { AgentCall, AgentEnding } from "./types";

/** A CLI now and then hangs after its final result. The result stands, and the process is ended. */
const AFTER_RESULT = 10 * SECOND;

function stoppedBy(ending: Ending): AgentEnding<never> | null {
  switch (ending.kind) {
    case "timeout":
      return { kind: "timeout", limit: "wall-clock" };
    case "silence":
      return { kind: "timeout", limit: "silence" };
    case "cancelled":
      return ending;
    case "not-started":
      return { kind: "not-started", detail: ending.message };
    case "exit":
    case "signal":
      return null;
  }
}

/** Runs the agent's program as a job. */
export async function invoke(
  executor: Executor,
  call: AgentCall,
  { argv, env, stdin, confinement, hear, report }: Invocation,
  signal: AbortSignal,
): Promise<{ job: JobResult; report: RawReport }> {
  const { id, cwd, logFile, secrets, timeoutMs, silenceMs, scratch, about } = call;
  const chief = { CHIEF_ROLE: call.role, CHIEF_ORDER: about.order, CHIEF_PROJECT: about.project, CHIEF_RUN: about.run };
  const sandbox = call.agent.sandbox && confinement ? { confinement, scratch } : undefined;
  let afterResult: NodeJS.Timeout | undefined;
  let hung = false;
  const endHung = () => {
    hung = true;
    running.cancel();
  };
  const onLine = (line: string) => {
    if (!line.startsWith("{") || hear?.(parseJson(line)) !== "finished") return;
    afterResult ??= setTimeout(endHung, Math.min(AFTER_RESULT, silenceMs / 2));
  };
  const running = executor.start(
    { id, argv, cwd, env: { ...call.env, ...env, ...chief }, stdin, logFile, secrets, timeoutMs, silenceMs, sandbox },
    hear && onLine,
  );
  signal.addEventListener("abort", running.cancel);
  const ran = await running.result.finally(() => {
    clearTimeout(afterResult);
    signal.removeEventListener("abort", running.cancel);
  });
  const job: JobResult =
    hung && ran.ending.kind === "cancelled" && !signal.aborted ? { ...ran, ending: { kind: "exit", code: 0 } } : ran;
  const said = await report(job);
  const denials = [...job.denials, ...(said.denials ?? [])];
  const costUsd = job.ending.kind === "not-started" ? 0 : said.costUsd;
  return { job, report: { ...said, ending: stoppedBy(job.ending) ?? said.ending, costUsd, denials } };
}

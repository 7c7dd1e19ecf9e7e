import { type Executor, type Job, type JobEnding, type JobResult, type Pipes, parseJson } from "@/lib/process";
import { launchJob } from "@/lib/sandbox";
import { SECOND } from "@/lib/text";
import { type Invocation, orderEnv, type RawReport, type StreamSignal } from "./adapter";
import { parseTranscriptLine } from "./transcript-entries";
import type { AgentCall, AgentEnding } from "./types";

/** A CLI now and then hangs after its final result. The result stands, and the process is ended. */
const AFTER_RESULT = 10 * SECOND;

function stoppedBy(ending: JobEnding): AgentEnding<never> | null {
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

type EndedFor = "hanging" | "capped" | "overage" | undefined;

function endingOf(reason: EndedFor, job: JobResult, agentReport: RawReport): AgentEnding<unknown> {
  if (reason === "capped") return { kind: "capped" };
  if (reason === "overage")
    return { kind: "usage-limit", resetsAt: agentReport.overage?.resetsAt ?? null, overage: true };
  const stopped = stoppedBy(job.ending);
  // The time may have gone into the CLI's own retries.
  return !stopped || (stopped.kind === "timeout" && agentReport.ending.kind === "outage")
    ? agentReport.ending
    : stopped;
}

/** The end of an event stream, for the owner to read. Its first event is usually cut in two. */
function readableTail(output: string): string {
  const entries = output.split("\n").flatMap(parseTranscriptLine);
  return entries
    .filter(({ kind, text }, index) => index > 0 || kind !== "output" || !text.endsWith("}"))
    .map(({ text }) => text)
    .join("\n");
}

/** Runs the agent's program as a job. */
export async function invoke(
  executor: Executor,
  call: AgentCall,
  { argv, env, stdin, cwd = call.cwd, confinement, onEvent, report }: Invocation,
  signal: AbortSignal,
  onReply: () => void,
): Promise<{ job: JobResult; report: RawReport }> {
  const { id, logFile, secrets, timeoutMs, silenceMs } = call;
  // A CLI whose commands alone are confined has the services in their sandbox.
  const services = confinement || !call.confinement ? call.extras?.services : undefined;
  const launch = (job: Job) => launchJob(job, confinement ?? null, services);
  let afterResult: NodeJS.Timeout | undefined;
  let endedFor: EndedFor;
  const endFor = (reason: EndedFor) => {
    endedFor ??= reason;
    running.cancel();
  };
  const onSignal = (streamSignal: StreamSignal) => {
    if (streamSignal === "replied") onReply();
    if (streamSignal === "capped" || (streamSignal === "overage" && !call.overage)) endFor(streamSignal);
    if (streamSignal === "finished")
      afterResult ??= setTimeout(endFor, Math.min(AFTER_RESULT, silenceMs / 2), "hanging");
  };
  const onLine = (line: string) => onSignal(line.startsWith("{") ? onEvent?.(parseJson(line)) : undefined);
  const input = typeof stdin === "string" ? stdin : (pipes: Pipes) => stdin(pipes, onSignal);
  const beforeSignal = ({ kind }: JobEnding) =>
    kind === "exit" || kind === "signal" || endedFor === "hanging" ? call.extras?.services?.agentEnded() : undefined;
  const wholeEnv = { ...call.env, ...env, ...orderEnv(call) };
  const running = executor.start(
    { id, argv, cwd, env: wholeEnv, stdin: input, logFile, secrets, timeoutMs, silenceMs, launch, beforeSignal },
    onEvent && onLine,
  );
  signal.addEventListener("abort", running.cancel);
  if (signal.aborted) running.cancel();
  const ran = await running.result.finally(() => {
    clearTimeout(afterResult);
    signal.removeEventListener("abort", running.cancel);
  });
  const reason = ran.ending.kind === "cancelled" && !signal.aborted ? endedFor : undefined;
  const job: JobResult = reason === "hanging" ? { ...ran, ending: { kind: "exit", code: 0 } } : ran;
  const logsEvents = onEvent || typeof stdin !== "string";
  const agentReport = await report(logsEvents ? { ...job, output: readableTail(job.output) } : job);
  const ending = endingOf(reason, job, agentReport);
  const given = agentReport.ending.kind === "result" ? agentReport.ending.result : agentReport.given;
  // A talk is logged as JSON, in which paths are misread. Its adapter reads them from the plain text.
  const denials = job.denials.filter(({ setting }) => typeof stdin === "string" || setting === "network");
  const costUsd = ending.kind === "not-started" ? 0 : agentReport.costUsd;
  return {
    job,
    report: { ...agentReport, ending, given, costUsd, denials: [...denials, ...(agentReport.denials ?? [])] },
  };
}

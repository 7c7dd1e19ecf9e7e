import { type Ending, type Executor, type Job, type JobResult, parseJson } from "@/lib/process";
import { launchConfined } from "@/lib/sandbox";
import { SECOND } from "@/lib/text";
import { aboutEnv, type Invocation, type RawReport } from "./adapter";
import { entriesOf } from "./transcript-entries";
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

type EndedFor = "hanging" | "capped" | "overage" | undefined;

function endingOf(reason: EndedFor, job: JobResult, said: RawReport): AgentEnding<unknown> {
  if (reason === "capped") return { kind: "capped" };
  if (reason === "overage") return { kind: "usage-limit", resetsAt: said.overage?.resetsAt ?? null, overage: true };
  const stopped = stoppedBy(job.ending);
  // The time may have gone into the CLI's own retries.
  return !stopped || (stopped.kind === "timeout" && said.ending.kind === "outage") ? said.ending : stopped;
}

/** The end of an event stream, for the owner to read. Its first event is usually cut in two. */
function inWords(output: string): string {
  const entries = output.split("\n").flatMap(entriesOf);
  return entries
    .filter(({ kind, text }, index) => index > 0 || kind !== "output" || !text.endsWith("}"))
    .map(({ text }) => text)
    .join("\n");
}

/** Runs the agent's program as a job. */
export async function invoke(
  executor: Executor,
  call: AgentCall,
  { argv, env, stdin, cwd = call.cwd, confinement, hear, report }: Invocation,
  signal: AbortSignal,
  onReply: () => void,
): Promise<{ job: JobResult; report: RawReport }> {
  const { id, logFile, secrets, timeoutMs, silenceMs } = call;
  const launch = confinement && ((job: Job) => launchConfined(job, confinement));
  let afterResult: NodeJS.Timeout | undefined;
  let endedFor: EndedFor;
  const endFor = (reason: EndedFor) => {
    endedFor ??= reason;
    running.cancel();
  };
  const onLine = (line: string) => {
    const heard = line.startsWith("{") ? hear?.(parseJson(line)) : undefined;
    if (heard === "replied") onReply();
    if (heard === "capped" || (heard === "overage" && !call.overage)) endFor(heard);
    if (heard === "finished") afterResult ??= setTimeout(endFor, Math.min(AFTER_RESULT, silenceMs / 2), "hanging");
  };
  const wholeEnv = { ...call.env, ...env, ...aboutEnv(call) };
  const running = executor.start(
    { id, argv, cwd, env: wholeEnv, stdin, logFile, secrets, timeoutMs, silenceMs, launch },
    hear && onLine,
  );
  signal.addEventListener("abort", running.cancel);
  if (signal.aborted) running.cancel();
  const ran = await running.result.finally(() => {
    clearTimeout(afterResult);
    signal.removeEventListener("abort", running.cancel);
  });
  const reason = ran.ending.kind === "cancelled" && !signal.aborted ? endedFor : undefined;
  const job: JobResult = reason === "hanging" ? { ...ran, ending: { kind: "exit", code: 0 } } : ran;
  const said = await report(hear ? { ...job, output: inWords(job.output) } : job);
  const ending = endingOf(reason, job, said);
  const given = said.ending.kind === "result" ? said.ending.result : said.given;
  const costUsd = ending.kind === "not-started" ? 0 : said.costUsd;
  return { job, report: { ...said, ending, given, costUsd, denials: [...job.denials, ...(said.denials ?? [])] } };
}

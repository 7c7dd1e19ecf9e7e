import * as z from "zod";
import type { JobResult } from "@/lib/process";
import { apiError, badExit, crash, type RawReport, type StreamSignal } from "./adapter";
import { eventOf } from "./event-of";
import { resultFromText } from "./result-file";
import type { AgentEnding } from "./types";

const item = z.discriminatedUnion("type", [
  z.object({ type: z.literal("agent_message"), text: z.string() }),
  z.object({
    type: z.literal("command_execution"),
    command: z.string(),
    aggregated_output: z.string(),
    exit_code: z.number().nullish(),
  }),
  z.object({ type: z.literal("file_change"), changes: z.array(z.object({ path: z.string() })) }),
  z.object({ type: z.literal("error"), message: z.string() }),
]);

/** The parts of `codex exec --json` that Chief reads. */
export const codexEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: z.string() }),
  z.object({ type: z.literal("turn.started") }),
  z.object({ type: z.enum(["item.started", "item.updated", "item.completed"]), item: item.nullable().catch(null) }),
  z.object({ type: z.literal("turn.completed") }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

const PASSING =
  /^(stream disconnected|Connection failed|Error while reading the server response|request timed out|rate limit exceeded|We.re currently experiencing high demand|Selected model is at capacity)/;

/** Codex gives a cause only in words. These are its own, from the event that ends the turn, never the model's. */
function failure(message: string): AgentEnding<never> {
  if (/^You.ve hit your usage limit/.test(message)) return { kind: "usage-limit", resetsAt: null };
  if (/^(Quota exceeded|Your access token could not be refreshed)/.test(message))
    return { kind: "login", detail: message };
  return apiError(Number(/status:? (\d{3})/.exec(message)?.[1]), message, PASSING.test(message));
}

/** Follows one run of the CLI. */
export function codexListener() {
  let session: string | null = null;
  let lastMessage = "";
  let ending: AgentEnding<unknown> | undefined;

  const onEvent = (line: unknown): StreamSignal => {
    const event = eventOf(codexEvent, line);
    if (event?.type === "thread.started") session = event.thread_id;
    else if (event?.type === "turn.completed") ending = resultFromText(lastMessage);
    else if (event?.type === "turn.failed") ending = failure(event.error.message);
    else if (event?.type === "item.completed" && event.item?.type === "agent_message") lastMessage = event.item.text;
    if (ending) return "finished";
    return event && "item" in event && event.item?.type !== "error" ? "replied" : undefined;
  };

  const endingOf = (job: JobResult) =>
    ending && ending.kind !== "result" ? ending : (badExit(job) ?? ending ?? crash("no result", job.output));

  return {
    onEvent,
    began: () => session !== null,
    report: (job: JobResult): RawReport => ({ ending: endingOf(job), session }),
  };
}

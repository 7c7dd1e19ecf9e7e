import * as z from "zod";
import type { JobResult } from "@/lib/process";
import { apiError, badExit, crash, type RawReport, type StreamSignal } from "./adapter";
import { eventOf } from "./event-of";
import { cost } from "./result-file";
import type { AgentEnding, AgentReport, Quota } from "./types";

const textParts = z.array(z.object({ text: z.string().optional() }));
const block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  tool_use_id: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
  is_error: z.boolean().optional(),
  content: z.union([z.string(), textParts.transform((parts) => parts.map(({ text }) => text).join("\n"))]).optional(),
});
const message = z.object({ content: z.array(block).catch([]) });
const window = z.object({ utilization: z.number(), resetsAt: z.number() });

const resultEvent = z.object({
  type: z.literal("result"),
  subtype: z.string().optional(),
  is_error: z.boolean(),
  terminal_reason: z.string().nullish(),
  result: z.string().nullish(),
  api_error_status: z.number().nullish().catch(null),
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  total_cost_usd: cost.nullable().catch(null),
});

/** The parts of Claude Code's `stream-json` that Chief reads. */
export const claudeEvent = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("system"),
    subtype: z.string(),
    session_id: z.string().optional(),
    error: z.unknown().optional(),
  }),
  z.object({ type: z.literal("assistant"), message, error: z.string().nullish() }),
  z.object({ type: z.literal("user"), message }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({
      status: z.string(),
      resetsAt: z.number().nullish(),
      isUsingOverage: z.boolean().catch(false),
      unifiedWindows: z.record(z.string(), window.nullable().catch(null)).catch({}),
    }),
  }),
  resultEvent,
]);

const PASSING_FAULTS: unknown[] = ["server_error", "overloaded", "rate_limit"];

/** The CLI reports this as a failed login, and tells it from one only in its own words. */
const REFRESH_LOCK = /another Claude Code process is (refreshing it|holding the refresh lock)/;

const READING_TOOLS: unknown[] = ["Read", "Grep", "Glob"];

/** Follows the model's tool calls for a result in its last reply. The CLI drops one that comes with a cap. */
function trackFinalResult() {
  let given: { id?: string; result: unknown } | undefined;
  const unfinished = new Set<string | undefined>();
  return {
    onEvent(blocks: z.infer<typeof block>[]) {
      for (const { type, id, name, input, tool_use_id, is_error } of blocks) {
        if (type === "tool_result") {
          unfinished.delete(tool_use_id);
          if (is_error && tool_use_id === given?.id) given = undefined;
        } else if (type === "tool_use" && name === "StructuredOutput") given = { id, result: input };
        else if (type === "tool_use" && !READING_TOOLS.includes(name)) {
          unfinished.add(id);
          given = undefined;
        }
      }
    },
    // "Done" does not hold beside an edit that was never made.
    result: () => (unfinished.size ? undefined : given?.result),
  };
}

/** Follows one run of the CLI. Causes come from its events' fields, never from words in the conversation. */
export function claudeListener() {
  let session: string | null = null;
  let final: z.infer<typeof resultEvent> | undefined;
  let fault: string | null | undefined;
  let limitedUntil: number | null = null;
  let quotas: Quota[] = [];
  let overage: AgentReport<unknown>["overage"] = null;
  let retrying = false;
  const given = trackFinalResult();

  const onEvent = (line: unknown): StreamSignal => {
    const event = eventOf(claudeEvent, line);
    if (event?.type === "system" && event.subtype === "init") session = event.session_id ?? null;
    else if (event?.type === "system" && event.subtype === "api_retry")
      retrying = event.error !== "authentication_failed";
    else if (event?.type === "assistant") {
      fault = event.error;
      retrying = false;
      given.onEvent(event.message.content);
      if (!fault) return "replied";
    } else if (event?.type === "user") {
      given.onEvent(event.message.content);
    } else if (event?.type === "rate_limit_event") {
      const { status, resetsAt, isUsingOverage, unifiedWindows } = event.rate_limit_info;
      limitedUntil = status === "rejected" && resetsAt && !isUsingOverage ? resetsAt * 1000 : null;
      const windows = Object.values(unifiedWindows).filter((each) => each !== null);
      if (windows.length > 0) quotas = windows.map((each) => ({ ...each, resetsAt: each.resetsAt * 1000 }));
      if (isUsingOverage) {
        overage = { resetsAt: resetsAt ? resetsAt * 1000 : null };
        return "overage";
      }
    } else if (event?.type === "result") {
      final = event;
      return "finished";
    }
    return undefined;
  };

  const endingOf = (job: JobResult): AgentEnding<unknown> => {
    const detail = final?.result || final?.errors.join("\n") || job.output;
    if (!final && retrying && job.ending.kind !== "exit" && job.ending.kind !== "signal")
      return { kind: "outage", detail: "The call was still retrying a failed request when its time ran out." };
    if ((fault || session === null) && REFRESH_LOCK.test(detail)) return { kind: "outage", detail };
    if (fault === "authentication_failed" || fault === "billing_error") return { kind: "login", detail };
    if (fault === "rate_limit" && limitedUntil) return { kind: "usage-limit", resetsAt: limitedUntil };
    if (fault === "unknown" || PASSING_FAULTS.includes(fault))
      return apiError(final?.api_error_status, detail, fault !== "unknown");
    if (fault) return crash(fault.replaceAll("_", " "), detail);
    if (final?.subtype === "error_max_budget_usd" || final?.subtype === "error_max_turns") return { kind: "capped" };
    const completed = final?.is_error === false && final.terminal_reason === "completed";
    const result = completed ? (final?.structured_output ?? undefined) : undefined;
    return badExit(job, detail) ?? (result === undefined ? crash("no result", detail) : { kind: "result", result });
  };

  return {
    onEvent,
    began: () => session !== null,
    report: (job: JobResult): RawReport => ({
      ending: endingOf(job),
      costUsd: final?.total_cost_usd ?? null,
      session,
      quotas,
      overage,
      given: given.result(),
    }),
  };
}

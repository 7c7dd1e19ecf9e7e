import * as z from "zod";
import { addDenials, toolDenials } from "@/lib/process/denials";
import type { Confinement, Denial, JobResult } from "@/lib/process/types";
import { badExit, crash, type RawReport } from "./adapter";
import { cost } from "./result-file";
import type { AgentEnding, Quota } from "./types";

const textParts = z.array(z.object({ text: z.string().optional() }));
const block = z.object({
  type: z.string(),
  text: z.string().optional(),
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
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  total_cost_usd: cost.nullable().catch(null),
});

/** The parts of Claude Code's `stream-json` that Chief reads. */
export const claudeEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("system"), subtype: z.string(), session_id: z.string().optional() }),
  z.object({ type: z.literal("assistant"), message, error: z.string().nullish() }),
  z.object({ type: z.literal("user"), message }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({
      status: z.string(),
      resetsAt: z.number().nullish(),
      unifiedWindows: z.record(z.string(), window.nullable().catch(null)).catch({}),
    }),
  }),
  resultEvent,
]);

/** Follows one run of the CLI. Causes come from its events' fields, never from words in the conversation. */
export function claudeListener(confinement: Confinement | null) {
  let session: string | null = null;
  let final: z.infer<typeof resultEvent> | undefined;
  let fault: string | null | undefined;
  let limitedUntil: number | null = null;
  let quotas: Quota[] = [];
  const denials: Denial[] = [];

  const hear = (line: unknown): "finished" | undefined => {
    const event = claudeEvent.safeParse(line).data;
    if (event?.type === "system" && event.subtype === "init") session = event.session_id ?? null;
    else if (event?.type === "assistant") fault = event.error;
    else if (event?.type === "user" && confinement) {
      const output = event.message.content.map(({ content }) => content).join("\n");
      addDenials(denials, toolDenials(output, confinement));
    } else if (event?.type === "rate_limit_event") {
      const { status, resetsAt, unifiedWindows } = event.rate_limit_info;
      limitedUntil = status === "rejected" && resetsAt ? resetsAt * 1000 : null;
      const windows = Object.values(unifiedWindows).filter((each) => each !== null);
      if (windows.length > 0) quotas = windows.map((each) => ({ ...each, resetsAt: each.resetsAt * 1000 }));
    } else if (event?.type === "result") {
      final = event;
      return "finished";
    }
    return undefined;
  };

  const endingOf = (job: JobResult): AgentEnding<unknown> => {
    const detail = final?.result || final?.errors.join("\n") || job.output;
    if (fault === "authentication_failed" || fault === "billing_error") return { kind: "login", detail };
    if (fault === "rate_limit" && limitedUntil) return { kind: "usage-limit", resetsAt: limitedUntil };
    if (fault) return crash(fault === "unknown" ? "API error" : fault.replaceAll("_", " "), detail);
    if (final?.subtype === "error_max_budget_usd" || final?.subtype === "error_max_turns") return { kind: "capped" };
    const completed = final?.is_error === false && final.terminal_reason === "completed";
    const result = completed ? (final?.structured_output ?? undefined) : undefined;
    return badExit(job, detail) ?? (result === undefined ? crash("no result", detail) : { kind: "result", result });
  };

  return {
    hear,
    began: () => session !== null,
    report: (job: JobResult): RawReport => ({
      ending: endingOf(job),
      costUsd: final?.total_cost_usd ?? null,
      session,
      quotas,
      denials,
    }),
  };
}

import * as z from "zod";
import { unreachableLine } from "@/lib/text";
import { apiError, type StreamSignal } from "./adapter";
import { eventOf } from "./event-of";
import { cost } from "./result-file";
import type { AgentEnding } from "./types";

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), sessionID: z.string(), ...shape });

const state = z.object({
  input: z.unknown(),
  output: z.string().optional(),
  error: z.string().optional(),
  metadata: z.object({ exit: z.number().nullish() }).optional(),
});
const fault = z.object({
  message: z.string().optional(),
  statusCode: z.number().optional(),
  isRetryable: z.boolean().optional(),
});

/** The parts of `opencode run --format json` that Chief reads. */
export const opencodeEvent = z.discriminatedUnion("type", [
  event("step_start", {}),
  event("step_finish", { part: z.object({ reason: z.string().optional(), cost: cost.catch(0) }) }),
  event("text", { part: z.object({ text: z.string() }) }),
  event("tool_use", { part: z.object({ tool: z.string(), state }) }),
  event("error", { error: z.object({ name: z.string(), data: fault.catch({}) }) }),
]);

/** Follows one run of the CLI. */
export function opencodeListener(capUsd: number) {
  const collected = {
    session: null as string | null,
    spent: 0,
    failure: null as AgentEnding<never> | null,
  };

  const onEvent = (line: unknown): StreamSignal => {
    const event = eventOf(opencodeEvent, line);
    if (!event) return undefined;
    collected.session = event.sessionID;
    if (event.type === "error") {
      const { name, data } = event.error;
      const { statusCode, isRetryable, message = name } = data;
      const passing =
        isRetryable || (statusCode === undefined && Boolean(unreachableLine(message) || /overloaded/i.test(message)));
      collected.failure = apiError(name === "ProviderAuthError" ? 401 : statusCode, message, passing);
    }
    if (event.type === "text" || event.type === "tool_use") return "replied";
    if (event.type !== "step_finish") return undefined;
    collected.spent += event.part.cost;
    if (event.part.reason === "stop") return "finished";
    return collected.spent >= capUsd ? "capped" : undefined;
  };
  return { onEvent, collected };
}

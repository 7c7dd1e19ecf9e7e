import { RequestError, type StopReason } from "@agentclientprotocol/sdk";
import { unreachableLine } from "@/lib/text";
import { apiError, crash } from "../adapter";
import type { AgentEnding } from "../types";
import { NotOffered } from "./choices";

const AUTH_REQUIRED = -32000;

export const needsLogin = (error: unknown) => error instanceof RequestError && error.code === AUTH_REQUIRED;

/** Null for a turn that ended as it should. */
export function endingOfTurn(reason: StopReason): AgentEnding<never> | null {
  if (reason === "end_turn") return null;
  if (reason === "max_turn_requests") return { kind: "capped" };
  return crash("no result", `The agent ended its turn early, with the reason "${reason}".`);
}

/** Null if the connection closed: how the process ended then says more. */
export function endingOfError(error: unknown): AgentEnding<never> | null {
  if (error instanceof NotOffered) return { kind: "not-started", detail: error.message };
  if (!(error instanceof RequestError)) return null;
  const { code, message, data } = error;
  const detail = data === undefined ? message : `${message}\n${JSON.stringify(data)}`;
  // The protocol has a code for a login and none for an outage. Some agents send the HTTP status as the code.
  const status = code >= 400 && code < 600 ? code : undefined;
  const passing = !status && Boolean(unreachableLine(detail) || /overloaded|rate.?limit/i.test(detail));
  return apiError(needsLogin(error) && !passing ? 401 : status, detail, passing);
}

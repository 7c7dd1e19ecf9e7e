import { resolve } from "node:path";
import type {
  PermissionOptionKind,
  RequestPermissionOutcome,
  RequestPermissionRequest,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { isWithin } from "@/lib/home";
import type { AgentCall } from "../types";

type Policy = Pick<AgentCall, "writes" | "cwd" | "scratch" | "confinement">;

/** The sandbox is what holds. A refusal here only tells the model sooner, and covers what no sandbox sees. */
function isAllowed({ kind, locations, content }: ToolCallUpdate, { writes, cwd, scratch }: Policy): boolean {
  // The vendor's server may do the fetching, from any host. Commands reach the hosts that were granted.
  if (kind === "fetch") return false;
  if (writes || !(kind === "edit" || kind === "delete" || kind === "move")) return true;
  const diffs = (content ?? []).filter((part) => part.type === "diff");
  const paths = [...(locations ?? []), ...diffs].map(({ path }) => resolve(cwd, path));
  return paths.length > 0 && paths.every((path) => isWithin(path, scratch));
}

/** Options are chosen by kind, as each agent has ids of its own. */
export function answerPermission(
  { toolCall, options }: Pick<RequestPermissionRequest, "toolCall" | "options">,
  policy: Policy,
): RequestPermissionOutcome {
  const answer = isAllowed(toolCall, policy) ? "allow" : "reject";
  // Without a sandbox, "always" would be saved in the owner's settings.
  const kinds: PermissionOptionKind[] = policy.confinement
    ? [`${answer}_once`, `${answer}_always`]
    : [`${answer}_once`];
  const [option] = kinds.flatMap((kind) => options.filter((each) => each.kind === kind));
  return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
}

/** The answers to the requests on which Cursor blocks. Neither answer is the owner's. */
export function cursorAnswers({ writes }: Policy): Record<string, { outcome: string; reason?: string }> {
  return {
    "cursor/ask_question": {
      outcome: "skipped",
      reason: "Nobody is watching. Decide yourself, or ask the owner in your result if its schema allows a question.",
    },
    "cursor/create_plan": writes
      ? { outcome: "accepted" }
      : { outcome: "rejected", reason: "You may only read, so carry out no plan. Write your result." },
  };
}

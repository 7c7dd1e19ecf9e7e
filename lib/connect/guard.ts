import { isAbsolute } from "node:path";
import { guardShellCommand } from "./guard-shell";
import { type GuardedArea, guardedAreasIn, type HookContext } from "./guarded-areas";

export const GUARDED_TOOLS = ["Bash", "Edit", "MultiEdit", "NotebookEdit", "Write", "Read", "Grep", "Glob"];

const PROPOSE = 'To put work on the list, run `chief add "title"` or use the chief MCP server.';

const REFUSALS: Record<GuardedArea, string> = {
  ledger: `Chief is the only writer of its ledger. ${PROPOSE}`,
  mailbox: `Chief's mailbox is not edited by hand. ${PROPOSE}`,
  config: `Only the owner changes Chief's config, so ask them. ${PROPOSE}`,
  state: `Chief's state is closed to agents, and this call would reach it. \`chief list\` and \`chief show\` read the queue. ${PROPOSE}`,
};

/** Why one of Claude Code's tool calls is refused, or null. It runs before every call, so it loads none of Chief. */
export function guardToolCall(tool: string, input: Record<string, unknown>, hookContext: HookContext): string | null {
  const area = areaReached(tool, (key) => (typeof input[key] === "string" ? input[key] : ""), hookContext);
  return area ? REFUSALS[area] : null;
}

function areaReached(tool: string, given: (key: string) => string, hookContext: HookContext): GuardedArea | undefined {
  const guardedAreas = guardedAreasIn(hookContext.root);
  const inState = (path: string) => guardedAreas.of(path, hookContext) === "state";
  const folder = given("path") || ".";
  switch (tool) {
    case "Bash":
      return guardShellCommand(given("command"), guardedAreas, hookContext);
    case "Read":
      return inState(given("file_path")) ? "state" : undefined;
    case "Grep":
      return inState(folder) || guardedAreas.holdsHome(folder, hookContext) ? "state" : undefined;
    case "Glob": {
      const pattern = given("pattern");
      const whole = isAbsolute(pattern) || pattern.startsWith("~") ? pattern : `${folder}/${pattern}`;
      return inState(whole) ? "state" : undefined;
    }
    default:
      return guardedAreas.of(given("file_path") || given("notebook_path"), hookContext);
  }
}

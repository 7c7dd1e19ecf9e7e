import { isAbsolute } from "node:path";
import { judgeShell } from "./judge-shell";
import { type Place, placesIn, type Surroundings } from "./places";

export const GUARDED_TOOLS = ["Bash", "Edit", "MultiEdit", "NotebookEdit", "Write", "Read", "Grep", "Glob"];

const PROPOSE = 'To put work on the list, run `chief add "title"` or use the chief MCP server.';

const REFUSALS: Record<Place, string> = {
  ledger: `Chief is the only writer of its ledger. ${PROPOSE}`,
  mailbox: `Chief's mailbox is not edited by hand. ${PROPOSE}`,
  config: `Only the owner changes Chief's config, so ask them. ${PROPOSE}`,
  state: `Chief's state is closed to agents, and this call would reach it. \`chief list\` and \`chief show\` read the queue. ${PROPOSE}`,
};

/** Why one of Claude Code's tool calls is refused, or null. It runs before every call, so it loads none of Chief. */
export function judgeToolCall(tool: string, input: Record<string, unknown>, around: Surroundings): string | null {
  const place = placeReached(tool, (key) => (typeof input[key] === "string" ? input[key] : ""), around);
  return place ? REFUSALS[place] : null;
}

function placeReached(tool: string, given: (key: string) => string, around: Surroundings): Place | undefined {
  const places = placesIn(around.root);
  const inState = (path: string) => places.of(path, around) === "state";
  const folder = given("path") || ".";
  switch (tool) {
    case "Bash":
      return judgeShell(given("command"), places, around);
    case "Read":
      return inState(given("file_path")) ? "state" : undefined;
    case "Grep":
      return inState(folder) || places.holdsHome(folder, around) ? "state" : undefined;
    case "Glob": {
      const pattern = given("pattern");
      const whole = isAbsolute(pattern) || pattern.startsWith("~") ? pattern : `${folder}/${pattern}`;
      return inState(whole) ? "state" : undefined;
    }
    default:
      return places.of(given("file_path") || given("notebook_path"), around);
  }
}

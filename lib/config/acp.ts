import { basename } from "node:path";

/** The programs of type `acp` that Chief knows, with the command that makes each speak the protocol. */
export const ACP_COMMANDS = { cursor: ["agent", "acp"], gemini: ["gemini", "--acp"] };

export type AcpCliName = keyof typeof ACP_COMMANDS;

/** Which of them an agent runs, whatever the agent is called. */
export function acpCliOf({ type, bin, command }: { type: string; bin?: string; command: string[] }): AcpCliName | null {
  if (type !== "acp") return null;
  const programs = [bin, command[0]].map((program) => basename(program ?? ""));
  if (programs.includes("gemini")) return "gemini";
  const isCursor = programs.includes("agent") || programs.includes("cursor-agent");
  return isCursor && command.includes("acp") ? "cursor" : null;
}

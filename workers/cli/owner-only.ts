import { ChiefError } from "@/lib/errors";

const AGENT_VARIABLES = [
  ...[
    "CHIEF_RUN",
    "CHIEF_ROLE",
    "CHIEF_JOB",
    "CLAUDECODE",
    "CLAUDE_CODE_ENTRYPOINT",
    "CODEX_SANDBOX",
    "CODEX_THREAD_ID",
  ],
  ...["CODEX_SANDBOX_NETWORK_DISABLED", "OPENCODE", "GEMINI_CLI", "CURSOR_AGENT", "AI_AGENT"],
];

/** Keeps an agent from running a command that grants or restores something. Only the sandbox enforces that. */
export function refuseInsideAgent(command: string): void {
  const variable = AGENT_VARIABLES.find((name) => process.env[name]);
  if (!variable) return;
  throw new ChiefError(
    "refused",
    `\`chief ${command}\` is for the owner, and this is an agent's shell (${variable} is set). Nothing was changed. To propose work, use \`chief add\`.`,
  );
}

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PLUGIN } from "@/lib/instructions";
import { quoteWord } from "@/lib/sandbox";
import type { AgentCall } from "./types";

/** Marks the start of an MCP server. No command of the model's can set a variable of the prefix, which is outside. */
export const MCP_FOLDER = "CHIEF_MCP_FOLDER";

/** Their working folders would be outside the sandbox. */
const ISOLATED_SUBAGENTS = ["Agent(isolation:*)"];

/**
 * The owner's set-up in the CLI's terms. Its own discovery stays off: it would read the worktree, and the scratch folder.
 * So the instructions go into the system prompt, where the CLI also follows no import.
 */
export async function claudeSetup({ setup, docs, role, sessionDir }: AgentCall) {
  const { text, folder, hasSkills, hasSubagents, model, effort, access } = setup;
  const write = async (name: string, content: string) => {
    const file = join(sessionDir, `${role}.${name}`);
    await writeFile(file, content, { mode: 0o600 });
    return file;
  };
  const servers = Object.entries(setup.mcp).map(([name, server]) => {
    const env = { ...(server.env as object), [MCP_FOLDER]: sessionDir };
    return [name, server.command ? { ...server, env } : server] as const;
  });
  const instructions = text && (await write("instructions.md", text));
  const mcp =
    servers.length > 0 && (await write("mcp.json", JSON.stringify({ mcpServers: Object.fromEntries(servers) })));
  const delegates = hasSkills || hasSubagents;
  return {
    tools: [...(delegates ? ["Skill", "Agent"] : []), ...(docs.length ? ["WebFetch"] : [])],
    argv: [
      ...(instructions ? ["--append-system-prompt-file", instructions] : []),
      ...(delegates ? ["--append-subagent-system-prompt-file", instructions] : []),
      ...(folder ? ["--add-dir", folder] : []),
      ...(folder && delegates ? ["--plugin-dir", folder] : []),
      ...(mcp ? ["--mcp-config", mcp] : []),
      ...(model ? ["--model", model] : []),
      ...(effort ? ["--effort", effort] : []),
    ],
    settings: {
      disableSkillShellExecution: true,
      disableBundledSkills: true,
      skipWebFetchPreflight: true,
      // It runs outside the sandbox, so not in the worktree, where it could find the builder's code.
      apiKeyHelper: access.keyHelper && `cd ${quoteWord(sessionDir)} || exit 1\n${access.keyHelper}`,
    },
    allow: [`Skill(${PLUGIN}:*)`, ...servers.map(([name]) => `mcp__${name.replace(/[^\w-]/g, "_")}`)],
    deny: ISOLATED_SUBAGENTS,
  };
}

import { statSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import type { AgentConfig } from "@/lib/config/schema";
import { isWithin, realPath } from "@/lib/process/paths";
import type { Confinement } from "@/lib/process/types";

const PACKAGES = { claude: "@anthropic-ai/claude-code", codex: "@openai/codex", opencode: "opencode-ai" };

export function programName(agent: AgentConfig): string {
  return agent.bin ?? (agent.type === "command" ? (agent.command[0] ?? "") : agent.type);
}

export function installFix(agent: AgentConfig): string {
  if (agent.type === "command" || agent.bin)
    return `Install ${programName(agent)}, or correct its path in config.yaml.`;
  return `Run: npm install -g ${PACKAGES[agent.type]}`;
}

export function updateFix(agent: AgentConfig): string {
  if (agent.type === "command" || agent.bin) return `Update ${programName(agent)}.`;
  return `Update it as you installed it, or run: npm install -g ${PACKAGES[agent.type]}@latest`;
}

function isFile(path: string): boolean {
  try {
    return isAbsolute(path) && statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * The files that a command line names. An installed package gets its `node_modules`. A script does not get its folder,
 * which may be a working copy with the owner's secrets in it.
 */
export function programFiles(argv: string[]): string[] {
  const files = argv.filter(isFile).flatMap((file) => [file, realPath(file)]);
  return files.map((file) => /^.*?\/node_modules(?=\/)/.exec(file)?.[0] ?? file);
}

/** Opens them in case they lie in a hidden folder. */
export function withProgram(confinement: Confinement, agent: AgentConfig, argv: string[]): Confinement {
  const hidden = programFiles(argv).filter((path) =>
    confinement.hide.some((folder) => isWithin(dirname(path), folder)),
  );
  return {
    ...confinement,
    read: [...new Set([...confinement.read, ...hidden, ...agent.allowRead])],
    network: [...new Set([...confinement.network, ...agent.network])],
  };
}

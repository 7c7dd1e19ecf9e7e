import { existsSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { AgentConfig } from "@/lib/config";
import { isWithin, realPath } from "@/lib/home";
import { type Confinement, isHidden, programFiles, withReadable } from "@/lib/sandbox";
import { knownCli } from "./acp/clis";

const PACKAGES = { claude: "@anthropic-ai/claude-code", codex: "@openai/codex", opencode: "opencode-ai" };

export function programName(agent: AgentConfig): string {
  return agent.bin ?? (agent.type === "command" || agent.type === "acp" ? (agent.command[0] ?? "") : agent.type);
}

export function installFix(agent: AgentConfig): string {
  const cli = knownCli(agent);
  if (cli && !programName(agent).includes("/")) return cli.installFix;
  if (agent.type === "command" || agent.type === "acp" || agent.bin)
    return `Install ${programName(agent)}, or correct its path in config.yaml.`;
  return `Run: npm install -g ${PACKAGES[agent.type]}`;
}

export function updateFix(agent: AgentConfig): string {
  if (agent.type === "command" || agent.type === "acp" || agent.bin) return `Update ${programName(agent)}.`;
  return `Update it as you installed it, or run: npm install -g ${PACKAGES[agent.type]}@latest`;
}

/**
 * The policy for an agent's own program: what its command line names by a full path, and its own grants.
 * A script does not get its folder, which may be a working copy with the owner's secrets in it.
 */
export function withProgram(confinement: Confinement, agent: AgentConfig, argv: string[]): Confinement {
  const { user, hide } = confinement;
  const named = argv.filter((word) => isAbsolute(word) && existsSync(word));
  const files = named.flatMap((path) => {
    if (statSync(path).isFile()) return programFiles(path, user).filter(existsSync);
    return hide.some((hidden) => isWithin(hidden, realPath(path))) ? [] : path;
  });
  const hidden = files.filter((path) => [path, realPath(path)].some((name) => isHidden(name, confinement)));
  return {
    ...withReadable(confinement, [...hidden, ...agent.allowRead]),
    network: [...new Set([...confinement.network, ...agent.network])],
  };
}

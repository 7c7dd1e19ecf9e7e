import { join } from "node:path";
import type { AgentConfig } from "@/lib/config";
import type { Env } from "@/lib/home";

export type Places = ReturnType<typeof placesOf>;

export const geminiFolder = (user: string, env: Env) => join(env.GEMINI_CLI_HOME || user, ".gemini");

/** Where an agent's CLI looks by day. Relative paths are in the repo. Of two with one name, the earlier wins. */
export function placesOf(type: AgentConfig["type"], user: string, env: Env) {
  const claude = env.CLAUDE_CONFIG_DIR || join(user, ".claude");
  const codex = env.CODEX_HOME || join(user, ".codex");
  const opencode = join(env.XDG_CONFIG_HOME || join(user, ".config"), "opencode");
  const gemini = geminiFolder(user, env);
  const claudeSkills = [join(claude, "skills"), ".claude/skills"];
  const sharedSkills = [".agents/skills", join(user, ".agents/skills")];
  const claudeSubagents = [".claude/agents", join(claude, "agents")];
  const inOpencode = (name: string) =>
    [".opencode", opencode].flatMap((folder) => [join(folder, `${name}s`), join(folder, name)]);
  const own = {
    claude: { skills: claudeSkills, subagents: claudeSubagents },
    codex: {
      skills: [".codex/skills", ...sharedSkills, join(codex, "skills")],
      subagents: [".codex/agents", join(codex, "agents")],
    },
    opencode: { skills: [...inOpencode("skill"), ...claudeSkills, ...sharedSkills], subagents: inOpencode("agent") },
    acp: {
      skills: [".gemini/skills", join(gemini, "skills"), ".cursor/skills", ...sharedSkills, ...claudeSkills],
      subagents: claudeSubagents,
    },
    command: { skills: [...claudeSkills, ...sharedSkills], subagents: claudeSubagents },
  }[type];
  const commands = type === "claude" || type === "command" ? [join(claude, "commands"), ".claude/commands"] : [];
  return { claude, codex, opencode, gemini, commands, ...own };
}

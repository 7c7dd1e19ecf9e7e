import { randomUUID } from "node:crypto";
import { devNull, tmpdir } from "node:os";
import * as z from "zod";
import type { AgentConfig } from "@/lib/config/schema";
import type { Env } from "@/lib/home/paths";
import { allowedEnv } from "@/lib/process/env";
import { localExecutor } from "@/lib/process/executor";
import { parseJson } from "@/lib/process/json";
import { findProgram } from "@/lib/process/paths";
import { SECOND } from "@/lib/text/duration";
import { installFix, programName } from "./program";

export interface AgentStatus {
  installed: boolean;
  /** Whether a login exists, not whether it still works. Null where the agent cannot say. */
  loggedIn: boolean | null;
  version: string | null;
  fix: string | null;
}

type Run = (...args: string[]) => Promise<{ code: number | null; output: string }>;

const claudeLogin = z.object({ loggedIn: z.boolean() });

const LOGINS = {
  claude: {
    fix: "claude auth login",
    async ask(run: Run) {
      const { output } = await run("auth", "status");
      return claudeLogin.safeParse(parseJson(/\{.*\}/s.exec(output)?.[0] ?? "")).data?.loggedIn ?? null;
    },
  },
  codex: {
    fix: "codex login",
    async ask(run: Run, env: Env) {
      if (env.OPENAI_BASE_URL || env.CODEX_API_KEY) return null;
      // Calls do not read the owner's config.toml, so a login that it moves to the keyring would not be found.
      const { code } = await run("-c", 'cli_auth_credentials_store="file"', "login", "status");
      return code === null ? null : code === 0;
    },
  },
  opencode: {
    fix: "opencode auth login",
    // Having no stored login proves nothing: a provider may need none, or have its key in OpenCode's config.
    ask: async (run: Run) => /\b[1-9]\d* credentials?\b/.test((await run("auth", "list")).output) || null,
  },
};

/** Asks the agent's program, with the environment that its calls get. No model is called. */
export async function agentStatus(agent: AgentConfig, ownerEnv: Env): Promise<AgentStatus> {
  const env = allowedEnv(ownerEnv, agent);
  const program = findProgram(programName(agent), env.PATH);
  const missing = { installed: false, loggedIn: null, version: null, fix: installFix(agent) };
  if (!program) return missing;
  // Any argument could set an unknown program to work.
  if (agent.type === "command") return { installed: true, loggedIn: null, version: null, fix: null };

  const run: Run = async (...args) => {
    const job = { id: `status-${randomUUID()}`, argv: [program, ...args], cwd: tmpdir(), env, logFile: devNull };
    const { ending, output } = await localExecutor.start({ ...job, secrets: [], timeoutMs: 30 * SECOND }).result;
    return { code: ending.kind === "exit" ? ending.code : null, output };
  };
  const { code, output } = await run("--version");
  if (code !== 0) return missing;
  const { ask, fix } = LOGINS[agent.type];
  const loggedIn = await ask(run, env);
  const version = /\d+\.\d+\.\d+/.exec(output)?.[0] ?? null;
  return { installed: true, loggedIn, version, fix: loggedIn === false ? `Run: ${fix}` : null };
}

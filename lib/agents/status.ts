import { randomUUID } from "node:crypto";
import { mkdtemp } from "node:fs/promises";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { type AgentConfig, acpCliOf } from "@/lib/config";
import { type Env, removeTree } from "@/lib/home";
import { claudeAccess } from "@/lib/instructions";
import { allowedEnv, findProgram, localExecutor, parseJson } from "@/lib/process";
import { SECOND } from "@/lib/text";
import type { AcpCli } from "./acp/cli";
import { knownCli } from "./acp/clis";
import { makeClaudeHome } from "./claude-home";
import { installFix, programName, updateFix } from "./program";

export interface AgentStatus {
  installed: boolean;
  /** Whether Chief's calls find a login, not whether it still works. Null where the agent cannot say. */
  loggedIn: boolean | null;
  version: string | null;
  /** The oldest version that Chief can call, if this one is older. */
  needs?: string;
  fix: string | null;
}

type Run = (args: string[], env?: Record<string, string>) => Promise<{ code: number | null; output: string }>;
type Login = Pick<AgentStatus, "loggedIn" | "fix">;
type Cli = Exclude<AgentConfig["type"], "command" | "acp">;

/**
 * Claude Code has `--permission-prompts` from this version on. The other two are confined through settings that an
 * older release may refuse or ignore, so theirs is the release line that Chief is tested with.
 */
const OLDEST: Record<Cli, string> = { claude: "2.1.259", codex: "0.177.0", opencode: "1.19.0" };

const UNKNOWN: Login = { loggedIn: null, fix: null };
const LOGGED_IN: Login = { loggedIn: true, fix: null };
const claudeLogin = z.object({ loggedIn: z.boolean() });

const LOGINS: Record<Cli, (run: Run, env: Env, agent: AgentConfig) => Promise<Login>> = {
  async claude(run, env, agent) {
    if (claudeAccess(agent, env.HOME ?? "/", env).keyHelper) return LOGGED_IN;
    // As in a call, where the CLI neither reads nor changes the owner's settings.
    const folder = await mkdtemp(join(tmpdir(), "chief-claude-"));
    const { output } = await makeClaudeHome(folder, env)
      .then((home) => run(["--setting-sources", "", "auth", "status"], home))
      .finally(() => removeTree(folder));
    const loggedIn = claudeLogin.safeParse(parseJson(/\{.*\}/s.exec(output)?.[0] ?? "")).data?.loggedIn;
    if (loggedIn !== false) return loggedIn ? LOGGED_IN : UNKNOWN;
    return { loggedIn, fix: "Run: claude auth login" };
  },
  async codex(run, env) {
    if (env.OPENAI_BASE_URL || env.CODEX_API_KEY) return UNKNOWN;
    // Calls do not read the owner's config.toml, so a login that it moves to the keyring would not be found.
    const { code } = await run(["-c", 'cli_auth_credentials_store="file"', "login", "status"]);
    if (code === null) return UNKNOWN;
    return code === 0 ? LOGGED_IN : { loggedIn: false, fix: "Run: codex login" };
  },
  // Having no stored login proves nothing: a provider may need none, or have its key in OpenCode's config.
  async opencode(run, _env, { model }) {
    const { output } = await run(["auth", "list"]);
    const provider = model?.split("/")[0]?.toLowerCase() ?? "";
    const forItsModel = output
      .toLowerCase()
      .split("\n")
      .some((line) => !line.includes("auth.json") && line.includes(provider));
    return forItsModel && /\b[1-9]\d* credentials?\b/.test(output) ? LOGGED_IN : UNKNOWN;
  },
};

function runner(program: string, usual: Record<string, string>): Run {
  return async (args, more) => {
    const env = { ...usual, ...more };
    const job = { id: `status-${randomUUID()}`, argv: [program, ...args], cwd: tmpdir(), env, logFile: devNull };
    const { ending, output } = await localExecutor.start({ ...job, secrets: [], timeoutMs: 30 * SECOND }).result;
    return { code: ending.kind === "exit" ? ending.code : null, output };
  };
}

/** Null if the program does not start. */
async function readVersion(
  oldest: string | undefined,
  run: Run,
): Promise<Pick<AgentStatus, "version" | "needs"> | null> {
  const { code, output } = await run(["--version"]);
  if (code !== 0) return null;
  const version = /\d+\.\d+\.\d+/.exec(output)?.[0] ?? null;
  const old = version && oldest && version.localeCompare(oldest, "en", { numeric: true }) < 0;
  return old ? { version, needs: oldest } : { version };
}

/** The CLI gets a home of its own for this, as it writes there whatever it is asked. */
async function readAcpVersion(cli: AcpCli, program: string, env: Record<string, string>) {
  const home = await mkdtemp(join(tmpdir(), "chief-acp-"));
  return readVersion(cli.oldest, runner(program, { ...env, ...cli.homeEnv(home) })).finally(() => removeTree(home));
}

function acpLogin(cli: AcpCli, env: Env, agent: AgentConfig): Login {
  if (cli.login(env).found) return LOGGED_IN;
  // Without a sandbox it also reaches the keychain.
  return agent.sandbox ? { loggedIn: false, fix: cli.loginFix } : UNKNOWN;
}

/** Asks the agent's program, with the environment that its calls get. No model is called. */
export async function agentStatus(agent: AgentConfig, ownerEnv: Env): Promise<AgentStatus> {
  const env = allowedEnv(ownerEnv, agent);
  const program = findProgram(programName(agent), env.PATH);
  const missing = { installed: false, loggedIn: null, version: null, fix: installFix(agent) };
  if (!program) return missing;
  const cli = knownCli(agent);
  if (cli) {
    const found = await readAcpVersion(cli, program, env);
    if (!found) return missing;
    const login = found.needs ? { loggedIn: null, fix: updateFix(agent) } : acpLogin(cli, env, agent);
    return { installed: true, ...found, ...login };
  }
  // Any argument could set an unknown program to work.
  if (agent.type === "command" || agent.type === "acp") return { installed: true, version: null, ...UNKNOWN };

  const run = runner(program, { ...env, ...claudeAccess(agent, env.HOME ?? "/", env).env });
  const found = await readVersion(OLDEST[agent.type], run);
  if (!found) return missing;
  // An old Claude Code has no `auth` command, and would take the words for a prompt.
  if (found.needs) return { installed: true, loggedIn: null, ...found, fix: updateFix(agent) };
  return { installed: true, ...found, ...(await LOGINS[agent.type](run, env, agent)) };
}

/** Says so, with the fix, if the agent's program is too old to be called. */
export async function tooOld(agent: AgentConfig, program: string, env: Record<string, string>): Promise<string | null> {
  if (agent.type === "command") return null;
  const cli = knownCli(agent);
  const found =
    agent.type === "acp"
      ? cli?.oldest && (await readAcpVersion(cli, program, env))
      : await readVersion(OLDEST[agent.type], runner(program, env));
  const { version, needs } = found || {};
  return needs
    ? `${acpCliOf(agent) ?? agent.type} ${version} is too old: Chief needs ${needs} or later. ${updateFix(agent)}`
    : null;
}

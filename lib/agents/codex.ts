import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type ConfinedShell, programFiles, quoteWord, withReadable } from "@/lib/sandbox";
import type { Adapter } from "./adapter";
import { codexListener } from "./codex-events";
import { codexMcp } from "./codex-mcp";
import { codexProfile } from "./codex-profile";
import { worktreeSkillsOff } from "./codex-skills";
import { resultSchema } from "./result-schema";
import { openAgentShell, shellFolderOf, unconfinedVariables } from "./shell";
import type { AgentCall } from "./types";

/** Each of these acts outside the sandbox, or would hold the call open. */
const FEATURES_OFF = [
  "plugins",
  "apps",
  "hooks",
  "shell_snapshot",
  "browser_use",
  "computer_use",
  "unbounded_connection_retries",
  "skill_mcp_dependency_install",
];

const LOGIN_VARIABLES = ["OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN"];

/**
 * Codex cannot be given another shell, so its own sandbox stays on, and a start-up file has bash and zsh hand each
 * command from there to Chief's. That is where servers last, and where granted ports answer.
 */
async function confinedSettings(call: AgentCall, program: string, home: string, shell: ConfinedShell) {
  const folder = shellFolderOf(call);
  const startUp = join(folder, ".zshenv");
  const command = `"\${BASH_EXECUTION_STRING:-$ZSH_EXECUTION_STRING}"`;
  await writeFile(startUp, `[ -z ${command} ] || exec ${quoteWord(shell.program)} ${command}\n`);
  const own = shell.confinement;
  // Its sandbox runs its own binary, and programs that it keeps beside its login.
  const programs = [program, process.execPath].flatMap((file) => programFiles(file, own.user));
  const needed = [...programs, join(home, "packages"), join(home, "tmp", "arg0"), folder, shell.socket];
  const confinement = { ...withReadable(own, needed), write: [...own.write, call.scratch] };
  return {
    "shell_environment_policy.set": { TMPDIR: call.scratch, BASH_ENV: startUp, ZDOTDIR: folder },
    default_permissions: "chief",
    "permissions.chief": codexProfile(confinement, shell.socket),
    // Without the proxy, a profile's list of hosts restricts nothing.
    "features.network_proxy": true,
  };
}

async function unconfinedSettings(call: AgentCall) {
  const variables = await unconfinedVariables(call);
  const startUp = variables && { BASH_ENV: variables.file, ZDOTDIR: variables.folder };
  const mode = call.writes ? "danger-full-access" : "read-only";
  return { "shell_environment_policy.set": { TMPDIR: call.scratch, ...startUp }, sandbox_mode: mode };
}

/** The owner's config.toml is not read, so another endpoint is named in the environment. */
function provider({ OPENAI_BASE_URL, OPENAI_API_KEY }: AgentCall["env"]) {
  if (!OPENAI_BASE_URL) return {};
  const key = OPENAI_API_KEY ? { env_key: "OPENAI_API_KEY" } : {};
  const custom = { name: "custom", base_url: OPENAI_BASE_URL, wire_api: "responses", stream_max_retries: 1, ...key };
  return { model_provider: "custom", "model_providers.custom": custom };
}

/** The CLI runs unconfined, with its own login, and confines the model's commands and edits. */
export const codexAgent: Adapter = async (call, program, onCleanup) => {
  const schemaFile = join(call.sessionDir, `${call.role}.schema.json`);
  await mkdir(call.sessionDir, { recursive: true });
  await writeFile(schemaFile, JSON.stringify(resultSchema(call.result, { strict: true })));
  const home = call.env.CODEX_HOME ?? join(call.env.HOME ?? "/", ".codex");
  const login = { folder: home, variables: new RegExp(`^(${LOGIN_VARIABLES.join("|")})$`) };
  const shell = await openAgentShell(call, onCleanup, { login });
  const permissions = shell ? await confinedSettings(call, program, home, shell) : await unconfinedSettings(call);
  const mcp = await codexMcp(call);
  const { model, effort } = call.setup;
  const settings = {
    approval_policy: "never",
    web_search: "disabled",
    // A login shell would put the system's PATH before the owner's.
    allow_login_shell: false,
    "analytics.enabled": false,
    "shell_environment_policy.exclude": [...LOGIN_VARIABLES, ...Object.keys(mcp.env)],
    ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
    // Its own search would find the worktree's instructions and skills, which the builder may have written.
    project_doc_max_bytes: 0,
    "skills.include_instructions": false,
    "skills.config": worktreeSkillsOff(call.cwd),
    // A subagent's file can name servers and a sandbox of its own.
    "agents.enabled": false,
    mcp_servers: mcp.servers,
    ...(effort && { model_reasoning_effort: effort }),
    ...permissions,
    ...provider(call.env),
  };
  const listener = codexListener();
  return {
    argv: [
      ...[program, "exec", ...(call.resume ? ["resume", call.resume] : []), "--json", "--output-schema", schemaFile],
      // A `sandbox_mode` in the owner's config would silently replace the profile, and a rule can lift the sandbox.
      ...["--ignore-user-config", "--ignore-rules"],
      // A version that does not know a setting must refuse it, not run without it.
      "--strict-config",
      ...Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${toml(value)}`]),
      ...(model ? ["--model", model] : []),
      "-",
    ],
    env: { TMPDIR: call.sessionDir, ...mcp.env },
    stdin: `${call.prompt}\n\nYour last message is your result, as JSON.\n`,
    onEvent: listener.onEvent,
    report: (job) => ({ ...listener.report(job), denials: shell?.denials }),
    lostSession: ({ ending }) => ending.kind === "exit" && !listener.began(),
  };
};

/** A value as inline TOML, whose strings, numbers and switches are spelled as in JSON. */
export function toml(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(toml)}]`;
  return `{${Object.entries(value).map(([key, each]) => `${JSON.stringify(key)}=${toml(each)}`)}}`;
}

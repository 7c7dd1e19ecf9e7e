import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { realPath } from "@/lib/process/paths";
import type { Confinement } from "@/lib/process/types";
import type { Adapter } from "./adapter";
import { codexListener } from "./codex-events";
import { codexProfile } from "./codex-profile";
import { loopbackFile } from "./loopback";
import { programFiles, withProgram } from "./program";
import { resultSchema } from "./result-schema";
import { toml } from "./toml";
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
];

function confinementOf({ agent, env, confinement, scratch }: AgentCall, program: string): Confinement {
  const own = withProgram(confinement, agent, [program]);
  const home = realPath(env.CODEX_HOME ?? join(env.HOME ?? "/", ".codex"));
  // Its sandbox runs its own binary, which may lie in the unlisted temp folder, and programs that it keeps beside its login.
  const read = [...own.read, ...programFiles([program]), join(home, "packages"), join(home, "tmp", "arg0")];
  return { ...own, hide: [...own.hide, home], read, write: [...own.write, scratch] };
}

function permissions(call: AgentCall, confinement: Confinement | null) {
  if (!confinement) return { sandbox_mode: call.role === "builder" ? "danger-full-access" : "read-only" };
  return {
    default_permissions: "chief",
    "permissions.chief": codexProfile(confinement),
    // Without the proxy, a profile's list of hosts restricts nothing.
    "features.network_proxy": true,
  };
}

/** The owner's config.toml is not read, so another endpoint is named in the environment. */
function provider({ OPENAI_BASE_URL, OPENAI_API_KEY }: AgentCall["env"]) {
  if (!OPENAI_BASE_URL) return {};
  const key = OPENAI_API_KEY ? { env_key: "OPENAI_API_KEY" } : {};
  const custom = { name: "custom", base_url: OPENAI_BASE_URL, wire_api: "responses", stream_max_retries: 1, ...key };
  return { model_provider: "custom", "model_providers.custom": custom };
}

/** The CLI runs unconfined, with its own login, and confines the model's commands and edits. */
export const codexAgent: Adapter = async (call, program) => {
  const confinement = call.agent.sandbox ? confinementOf(call, program) : null;
  const schemaFile = join(call.sessionDir, `${call.role}.schema.json`);
  await mkdir(call.sessionDir, { recursive: true });
  await writeFile(schemaFile, JSON.stringify(resultSchema(call.role, { strict: true })));
  const loopback = confinement && (await loopbackFile(call, confinement));
  if (loopback) confinement.read.push(loopback);
  const settings = {
    approval_policy: "never",
    web_search: "disabled",
    // A login shell would put the system's PATH before the owner's.
    allow_login_shell: false,
    "analytics.enabled": false,
    "shell_environment_policy.set": { TMPDIR: call.scratch, ...(loopback && { BASH_ENV: loopback }) },
    "shell_environment_policy.exclude": ["OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN"],
    ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
    ...permissions(call, confinement),
    ...provider(call.env),
  };
  const listener = codexListener(confinement);
  return {
    argv: [
      ...[program, "exec", ...(call.resume ? ["resume", call.resume] : []), "--json", "--output-schema", schemaFile],
      // A `sandbox_mode` in the owner's config would silently replace the profile, and a rule can lift the sandbox.
      ...["--ignore-user-config", "--ignore-rules"],
      // A version that does not know a setting must refuse it, not run without it.
      "--strict-config",
      ...Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${toml(value)}`]),
      ...(call.agent.model ? ["--model", call.agent.model] : []),
      "-",
    ],
    env: { TMPDIR: call.sessionDir },
    stdin: `${call.prompt}\n\nYour last message is your result, as JSON.\n`,
    hear: listener.hear,
    report: listener.report,
    lostSession: ({ ending }) => ending.kind === "exit" && !listener.began(),
  };
};

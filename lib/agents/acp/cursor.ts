import { dirname, join } from "node:path";
import * as z from "zod";
import { type Env, realPath } from "@/lib/home";
import { parseJson } from "@/lib/process";
import { unreachableLine } from "@/lib/text";
import type { AgentCall } from "../types";
import { type AcpCli, copiesOf, type Login, readOwnersFile } from "./cli";

const userOf = (env: Env) => env.HOME ?? "/";
const isMac = () => process.platform === "darwin";

function login(env: Env): Login {
  const [user, name] = [userOf(env), isMac() ? ".cursor/auth.json" : ".config/cursor/auth.json"];
  const stored = !isMac() && env.XDG_CONFIG_HOME ? join(env.XDG_CONFIG_HOME, "cursor/auth.json") : join(user, name);
  const hasKey = Boolean(env.CURSOR_API_KEY || env.CURSOR_AUTH_TOKEN);
  const files = hasKey ? {} : copiesOf({ [name]: stored });
  return { found: hasKey || name in files, files, env: {}, hosts: ["*.cursor.sh"] };
}

const fields = z.record(z.string(), z.unknown()).catch({});

function settings({ env }: AgentCall) {
  const moved = !isMac() && env.XDG_CONFIG_HOME && join(env.XDG_CONFIG_HOME, "cursor");
  const folder = env.CURSOR_CONFIG_DIR || moved || join(userOf(env), ".cursor");
  const owners = fields.parse(parseJson(readOwnersFile(join(folder, "cli-config.json")) ?? ""));
  const values = {
    ...{ version: 1, editor: { vimMode: false }, permissions: { allow: [], deny: [] } },
    // These name the owner's account and model.
    ...owners,
    // One sandbox cannot start inside another.
    sandbox: { ...fields.parse(owners.sandbox), mode: "disabled" },
    // This and NODE_USE_ENV_PROXY are what Cursor asks for behind a proxy, such as the sandbox's.
    network: { ...fields.parse(owners.network), useHttp1ForAgent: true },
  };
  return {
    files: { ".cursor/cli-config.json": JSON.stringify(values) },
    // The keychain is out of the sandbox's reach.
    env: { AGENT_CLI_CREDENTIAL_STORE: "file", NODE_USE_ENV_PROXY: "1", XDG_CONFIG_HOME: join(userOf(env), ".config") },
  };
}

const ACCOUNT_REFUSED = /^\n\n(Please sign in|Upgrade your plan|Add a payment method) to continue$/;
const SERVER_FAILED = /\[(unavailable|resource_exhausted|deadline_exceeded)\]/;

export const cursor: AcpCli = {
  login,
  get loginFix() {
    const store = isMac() ? "AGENT_CLI_CREDENTIAL_STORE=file " : "";
    return `Run \`${store}agent login\`, or name CURSOR_API_KEY in the agent's \`passEnv\`.`;
  },
  installFix: "Install Cursor's CLI from https://cursor.com/cli",
  homeEnv: (home) => ({ CURSOR_CONFIG_DIR: join(home, ".cursor") }),
  conversations: [".cursor/acp-sessions", ".cursor/chats"],
  settings,
  env: () => ({ NO_OPEN_BROWSER: "1" }),
  install(program) {
    // The program is a script, with its own Node beside it.
    const folder = dirname(realPath(program));
    return dirname(folder).endsWith("/cursor-agent/versions") ? [folder] : [];
  },
  authMethod: "cursor_login",
  // Cursor ends a turn that its server refused like any other, with the error as a last piece of text.
  async explain(ending, lastWords) {
    if (ending.kind !== "crash" || ending.cause !== "no result") return ending;
    const detail = lastWords.trim();
    if (ACCOUNT_REFUSED.test(lastWords)) return { kind: "login", detail };
    const passing = lastWords.startsWith("\n\nError: ") && (SERVER_FAILED.test(detail) || unreachableLine(detail));
    return passing ? { kind: "outage", detail } : ending;
  },
};

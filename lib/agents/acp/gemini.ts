import { join } from "node:path";
import { parseEnv } from "node:util";
import JSON5 from "json5";
import * as z from "zod";
import { orNull } from "@/lib/errors";
import type { Env } from "@/lib/home";
import { geminiFolder } from "@/lib/instructions";
import { pickEnv } from "@/lib/process";
import { unreachableLine } from "@/lib/text";
import { readAgentFile } from "../agent-file";
import type { AgentCall } from "../types";
import { type AcpCli, copiesOf, type Login, readOwnersFile } from "./cli";

const VARIABLES = ["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"];

const ownerSettings = z
  .object({
    security: z
      .object({ auth: z.object({ selectedType: z.string() }) })
      .optional()
      .catch(undefined),
    general: z.object({ maxAttempts: z.int().optional() }).catch({}),
  })
  .catch({ general: {} });

const folderOf = (env: Env) => geminiFolder(env.HOME ?? "/", env);

function readSettings(env: Env) {
  return ownerSettings.parse(orNull(() => JSON5.parse(readOwnersFile(join(folderOf(env), "settings.json")) ?? "")));
}

/** A login that the agent's own variables name comes before the one chosen by day. */
function authType(env: Env): string {
  if (env.GOOGLE_GENAI_USE_VERTEXAI === "true") return "vertex-ai";
  if (env.GEMINI_API_KEY) return "gemini-api-key";
  const byBrowser = readOwnersFile(join(folderOf(env), "oauth_creds.json"));
  return readSettings(env).security?.auth.selectedType ?? (byBrowser ? "oauth-personal" : "gemini-api-key");
}

function hostOf(url: string | undefined, usual: string): string {
  return (url && orNull(() => new URL(url).host)) || usual;
}

function login(own: Env): Login {
  const folder = folderOf(own);
  const copies = (...names: string[]) =>
    copiesOf(Object.fromEntries(names.map((name) => [`.gemini/${name}`, join(folder, name)])));
  const dotenv = parseEnv(readOwnersFile(join(folder, ".env")) ?? readOwnersFile(join(folder, "../.env")) ?? "");
  const all: Env = { ...dotenv, ...own };
  const project = pickEnv(all, ["GOOGLE_CLOUD_PROJECT"]);
  switch (authType(own)) {
    case "oauth-personal": {
      // Google keeps a refresh token valid when it is used, so renewing the copy does not end the owner's login.
      const files = copies("oauth_creds.json", "google_accounts.json");
      const hosts = ["oauth2.googleapis.com", hostOf(own.CODE_ASSIST_ENDPOINT, "cloudcode-pa.googleapis.com")];
      return { found: ".gemini/oauth_creds.json" in files, files, env: project, hosts };
    }
    case "vertex-ai": {
      const regional = all.GOOGLE_CLOUD_LOCATION ? [`${all.GOOGLE_CLOUD_LOCATION}-aiplatform.googleapis.com`] : [];
      const hosts = ["oauth2.googleapis.com", "aiplatform.googleapis.com", ...regional];
      const found = Boolean(all.GOOGLE_API_KEY || own.GOOGLE_APPLICATION_CREDENTIALS);
      return { found, files: {}, env: pickEnv(all, VARIABLES.slice(1)), hosts };
    }
    default: {
      const env = pickEnv(all, ["GEMINI_API_KEY"]);
      const files = env.GEMINI_API_KEY ? {} : copies("gemini-credentials.json");
      const hosts = [hostOf(own.GOOGLE_GEMINI_BASE_URL, "generativelanguage.googleapis.com")];
      return { found: Boolean(env.GEMINI_API_KEY) || Object.keys(files).length > 0, files, env, hosts };
    }
  }
}

function settings({ env, scratch, setup }: AgentCall) {
  const values = {
    security: { auth: { selectedType: authType(env) } },
    general: {
      ...readSettings(env).general,
      ...{ enableAutoUpdate: false, enableAutoUpdateNotification: false, plan: { enabled: false } },
    },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    advanced: { ignoreLocalEnv: true },
    // Its file tools refuse other folders. These hold the result, attachments and the owner's skills.
    context: { includeDirectories: [scratch, setup.folder ?? []].flat() },
    // Google's servers would search and fetch, from any host, where no sandbox sees it.
    tools: { exclude: ["google_web_search", "web_fetch", "ask_user"] },
  };
  return {
    files: { ".gemini/settings.json": JSON.stringify(values) },
    env: { GEMINI_FORCE_FILE_STORAGE: "true" },
  };
}

const debugLogOf = ({ scratch }: AgentCall) => join(scratch, "gemini-debug.log");

export const gemini: AcpCli = {
  login,
  loginFix: "Run gemini and sign in with Google, or name GEMINI_API_KEY in the agent's `passEnv`.",
  installFix: "Run: npm install -g @google/gemini-cli@latest",
  oldest: "0.72.0",
  homeEnv: (home) => ({ GEMINI_CLI_HOME: home }),
  conversations: [".gemini/tmp"],
  settings,
  env: (call) => ({
    // In a folder that it does not trust, it loads no settings, hooks, servers or instructions, which an order may have written.
    GEMINI_CLI_TRUST_WORKSPACE: "false",
    GEMINI_CLI_NO_RELAUNCH: "true",
    GEMINI_DEBUG_LOG_FILE: debugLogOf(call),
    // In a terminal of its own it wraps output at 80 columns, and a secret that is cut in two is not masked.
    GEMINI_PTY_INFO: "child_process",
    NO_BROWSER: "true",
  }),
  usesBashOnPath: true,
  loginPrompt: /Please visit the following URL to authorize/,
  async explain(ending, _lastWords, call) {
    // Google answers a wrong key with a 400.
    if (ending.kind === "crash" && /API_KEY_INVALID|API key (not valid|expired)/.test(ending.detail))
      return { kind: "login", detail: ending.detail };
    if (ending.kind !== "login") return ending;
    // It asks for a new login also when it could not reach Google to check the old one. Only its debug log tells.
    const log = await readAgentFile(debugLogOf(call), "The debug log").catch(() => "");
    const reason = /Cached credentials are not valid: ?(.*)/.exec(log)?.[1];
    // Google gives a reason when it refuses. The sandbox's proxy gives none for a host that it cannot reach.
    if (reason === undefined || (reason && !unreachableLine(reason))) return ending;
    return { kind: "outage", detail: `Gemini CLI could not reach Google to check its login. ${reason}` };
  },
};

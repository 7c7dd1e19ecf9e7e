import { randomUUID } from "node:crypto";
import { lstat, mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { filesystemPolicy, networkPolicy } from "@/lib/process/policy";
import type { Confinement } from "@/lib/process/types";
import type { Adapter } from "./adapter";
import { claudeListener } from "./claude-events";
import { loopbackFile } from "./loopback";
import { withProgram } from "./program";
import { resultSchema } from "./result-schema";
import type { AgentCall } from "./types";

const MOST_TURNS = 200;
const LOGIN_VARIABLES = [
  "CLAUDE_CODE_OAUTH_TOKEN",
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "ANTHROPIC_CUSTOM_HEADERS",
];

// Only Bash is pre-approved. The file tools then work in the folders given and are refused everywhere else.
const BUILDING = [
  "--permission-mode",
  "acceptEdits",
  "--tools",
  "Bash,Read,Edit,Write,Grep,Glob",
  "--allowedTools",
  "Bash",
];
const READING = ["--restricted", "--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob"];

function sandboxSettings(call: AgentCall, confinement: Confinement) {
  return {
    permissions: { deny: confinement.readOnly.map((path) => `Edit(/${path})`) },
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      filesystem: filesystemPolicy(confinement, call.env.HOME),
      network: networkPolicy(confinement, call.scratch),
      credentials: { envVars: LOGIN_VARIABLES.map((name) => ({ name, mode: "deny" })) },
    },
  };
}

/**
 * On Linux the CLI's sandbox holds an empty `config.lock` in the repo's git folder during each command. Left by a kill,
 * it would fail the owner's `git config` from then on. A lock of git's own is writable.
 */
export async function releaseConfigLock(gitDir: string) {
  const lock = join(gitDir, "config.lock");
  const stats = await lstat(lock).catch(() => null);
  if (stats?.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0) await rm(lock, { force: true });
}

/** The CLI runs unconfined, with its own login, and confines the tools that the model uses. */
export const claudeAgent: Adapter = async (call, program) => {
  const { agent, env, sessionDir } = call;
  const own = withProgram(call.confinement, agent, [program]);
  const hide = env.CLAUDE_CONFIG_DIR ? [...own.hide, env.CLAUDE_CONFIG_DIR] : own.hide;
  const confinement = agent.sandbox ? { ...own, hide, write: [...own.write, call.scratch] } : null;
  // The CLI trusts these files, so they stay out of the scratch folder, where the model writes.
  const settings = join(sessionDir, `${call.role}.settings.json`);
  await mkdir(join(sessionDir, "tmp"), { recursive: true });
  await writeFile(settings, JSON.stringify(confinement ? sandboxSettings(call, confinement) : {}));
  // Given a path too long for a socket, the CLI falls back to a temp folder that it shares with the owner's sessions.
  const temp = join("/tmp", `chief-${randomUUID().slice(0, 8)}`);
  await symlink(join(sessionDir, "tmp"), temp);
  const loopback = confinement && (await loopbackFile(call, confinement));
  const listener = claudeListener(confinement);
  return {
    argv: [
      ...[program, "-p", "--output-format", "stream-json", "--verbose", "--permission-prompts", "none"],
      ...(call.resume ? ["--resume", call.resume] : ["--session-id", randomUUID()]),
      ...(call.role === "builder" ? BUILDING : READING),
      // Without these the repo's hooks and MCP servers would run, unconfined.
      ...["--setting-sources", "", "--strict-mcp-config"],
      ...["--add-dir", call.scratch, "--settings", settings],
      ...["--max-turns", `${MOST_TURNS}`, "--max-budget-usd", `${call.capUsd}`],
      ...["--json-schema", JSON.stringify(resultSchema(call.role))],
      ...(agent.model ? ["--model", agent.model] : []),
    ],
    env: {
      CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? "3",
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      // Otherwise the CLI itself reads any file that the prompt names after an @, and hands it to the model.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
      CLAUDE_CODE_TMPDIR: temp,
      ...(loopback && { CLAUDE_ENV_FILE: loopback }),
    },
    // A prompt that starts with a slash would be taken as a command.
    stdin: `Your task:\n\n${call.prompt}\n\nEnd by giving your result to the StructuredOutput tool.\n`,
    hear: listener.hear,
    report: (job) => ({ ...listener.report(job), costIsCumulative: call.resume !== undefined }),
    lostSession: ({ ending }) => ending.kind === "exit" && !listener.began(),
    async cleanUp() {
      await rm(temp, { force: true });
      await Promise.all(call.confinement.readOnly.map(releaseConfigLock));
    },
  };
};

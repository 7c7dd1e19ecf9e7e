import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "@/lib/process";
import { type Adapter, badExit } from "./adapter";
import { opencodeListener } from "./opencode-events";
import { resultByFile } from "./result-file";
import { openAgentShell, shellFolderOf, unconfinedVariables } from "./shell";
import type { AgentCall } from "./types";

const LOGIN_VARIABLE = /^OPENCODE_|_API_KEY$|^AWS_BEARER_TOKEN_BEDROCK$/;

const aboutTheShell = (worktree: string) =>
  `The repo is ${worktree}, and every command starts there, whatever working directory you were told. ` +
  "Your only tool is the shell: read, search and edit files with it, use cd in place of workdir, and $TMPDIR for temporary files.";

/** The file tools run inside the CLI, where no sandbox holds them, so a confined model gets the shell alone. */
function permission({ agent, writes, setup }: AgentCall) {
  const servers = Object.keys(setup.mcp).map((name) => [`${name.replace(/[^\w-]/g, "_")}_*`, "allow"]);
  const shell = { "*": "deny", ...Object.fromEntries(servers), bash: "allow", external_directory: "allow" };
  if (agent.sandbox) return shell;
  return { ...shell, read: "allow", grep: "allow", glob: "allow", edit: writes ? "allow" : "deny" };
}

function config(call: AgentCall, shell: string | null, instructions: string[]) {
  const owners = z
    .record(z.string(), z.unknown())
    .catch({})
    .parse(parseJson(call.env.OPENCODE_CONFIG_CONTENT ?? ""));
  // The CLI starts every server in the owner's settings that is not switched off.
  const inline = z.record(z.string(), z.looseObject({})).catch({}).parse(owners.mcp);
  const servers = [...call.setup.otherMcp, ...Object.keys(call.setup.mcp)].map((name) => [
    name,
    { ...inline[name], enabled: Object.hasOwn(call.setup.mcp, name) },
  ]);
  return {
    ...owners,
    mcp: Object.fromEntries(servers),
    instructions: [...[owners.instructions ?? []].flat(), ...instructions],
    ...(shell && { shell }),
    // Each of these would run the project's tools, or git, outside the sandbox.
    ...{ lsp: false, formatter: false, snapshot: false },
    share: "disabled",
    agent: { chief: { mode: "primary", permission: permission(call) } },
  };
}

/**
 * The CLI runs unconfined, with its own login, and is given a shell that confines every command. ACP would not do: there
 * 1.19.5 reports a refused login and an outage alike, tells its cost too late for a cap, and shows its commands its key.
 */
export const opencodeAgent: Adapter = async (call, program, onCleanup) => {
  const { cwd, setup } = call;
  const instructions = setup.text ? [join(call.sessionDir, `${call.role}.instructions.md`)] : [];
  await Promise.all(instructions.map((file) => writeFile(file, setup.text)));
  const result = await resultByFile(call);
  const logins = join(call.env.XDG_DATA_HOME ?? join(call.env.HOME ?? "/", ".local/share"), "opencode");
  const login = { folder: logins, variables: LOGIN_VARIABLE };
  const sandbox = await openAgentShell(call, onCleanup, { login, env: result.env });
  const shell = sandbox?.program ?? null;
  // Started in the worktree, the CLI runs the plugins there unconfined, even when told to ignore the project's settings.
  const start = shell ? shellFolderOf(call) : cwd;
  const bash = shell ?? (await unconfinedVariables(call))?.bash ?? null;
  const { onEvent, collected } = opencodeListener(call.capUsd);
  return {
    argv: [
      ...[program, "run", "--format", "json", "--pure", "--agent", "chief", "--dir", start],
      // Without a title OpenCode asks a model for one.
      ...(call.resume ? ["--session", call.resume] : ["--title", call.about.order]),
      ...(setup.model ? ["--model", setup.model] : []),
      ...(setup.effort ? ["--variant", setup.effort] : []),
    ],
    env: {
      ...result.env,
      ...(bash && { SHELL: bash }),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config(call, bash, instructions)),
      OPENCODE_DISABLE_PROJECT_CONFIG: "1",
      OPENCODE_DISABLE_EXTERNAL_SKILLS: "1",
      OPENCODE_DISABLE_CLAUDE_CODE: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
    },
    stdin: shell ? `${result.prompt}\n${aboutTheShell(cwd)}\n` : result.prompt,
    cwd: start,
    onEvent,
    report: async (job) => ({
      ending: collected.failure ?? badExit(job) ?? (await result.read(job.output)),
      // OpenCode reports 0 for a model whose price it does not know.
      costUsd: collected.spent || null,
      session: collected.session,
      denials: sandbox?.denials,
    }),
    lostSession: ({ ending }) => ending.kind === "exit" && collected.session === null,
  };
};

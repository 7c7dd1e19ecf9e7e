import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { realPath } from "@/lib/home";
import { pickEnv } from "@/lib/process";
import {
  type ConfinedShell,
  type Confinement,
  makeFolders,
  openShell,
  quoteWord,
  type ShellOptions,
} from "@/lib/sandbox";
import { orderEnv, type RegisterCleanup } from "./adapter";
import { withProgram } from "./program";
import type { AgentCall } from "./types";

interface Cli extends Pick<ShellOptions, "adapt"> {
  /** The folder and the variables that hold its login. Its commands see neither. */
  login: { folder: string; variables: RegExp };
  env?: Record<string, string>;
}

export const shellFolderOf = ({ sessionDir, role }: AgentCall) => join(sessionDir, `${role}-shell`);

/** The run's policy as it holds for one CLI. */
function confinementOf(call: AgentCall, given: Confinement, loginFolder: string): Confinement {
  const own = withProgram(given, call.agent, []);
  return { ...own, hide: [...own.hide, realPath(loginFolder)] };
}

/** The sandbox for a CLI's commands, or null if it is to have none. Rejects if it cannot start, before the model is called. */
export async function openAgentShell(
  call: AgentCall,
  onCleanup: RegisterCleanup,
  { login, env, adapt }: Cli,
): Promise<ConfinedShell | null> {
  if (!call.confinement) return null;
  const names = Object.keys(call.env).filter((name) => !login.variables.test(name));
  const job = { id: call.id, cwd: call.cwd, env: { ...pickEnv(call.env, names), ...orderEnv(call), ...env } };
  const confinement = confinementOf(call, call.confinement, login.folder);
  const shell = await openShell(job, confinement, { folder: shellFolderOf(call), adapt, ...call.extras });
  onCleanup(shell.close);
  return shell;
}

/**
 * How commands that a CLI starts itself get the project's variables, which the CLI must not have: a start-up file that
 * sets them, and a bash that reads it, also as the first on a PATH. Null if there are none.
 */
export async function commandVariables({ id, extras }: AgentCall) {
  const variables = Object.entries(extras?.env ?? {});
  if (variables.length === 0) return null;
  const folder = makeFolders(id).system;
  const [file, bash] = [join(folder, ".zshenv"), join(folder, "bash")];
  const exports = variables.map(([name, value]) => `export ${name}=${quoteWord(value)}\n`);
  await writeFile(file, `unset BASH_ENV ZDOTDIR\n${exports.join("")}`, { mode: 0o600 });
  const entry = quoteWord(`${folder}:`);
  const leavePath = `case $PATH in *${entry}*) PATH=\${PATH%%${entry}*}\${PATH#*${entry}};; esac`;
  await writeFile(bash, `#!/bin/sh\n${leavePath}\n. ${quoteWord(file)}\nexec bash "$@"\n`, { mode: 0o700 });
  return { folder, file, bash };
}

/** In a sandbox, the relay gives each command the variables. */
export const unconfinedVariables = async (call: AgentCall) => (call.confinement ? null : commandVariables(call));

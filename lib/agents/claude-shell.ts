import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { foldersOf, quoteWord } from "@/lib/sandbox";
import type { RegisterCleanup } from "./adapter";
import { readAgentFile } from "./agent-file";
import { MCP_FOLDER } from "./claude-setup";
import { openAgentShell, shellFolderOf } from "./shell";
import type { AgentCall } from "./types";

const LOGIN_VARIABLES =
  /^(CLAUDE_CODE_OAUTH_.*|ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|AWS_BEARER_TOKEN_BEDROCK)$/;

/**
 * The shell with which the CLI starts the prefix, outside the sandbox. It reads no start-up file, and skips the CLI's
 * snapshot of the owner's: direnv and the like would run what the builder has put in the worktree.
 */
const PLAIN_BASH = `#!/bin/sh
for last; do :; done
case $last in *claude-code-snapshot-started*) exit 0 ;; esac
exec bash --norc -c "$last"
`;

/**
 * The CLI also starts MCP servers through the prefix. They are the owner's programs and run outside the sandbox, so
 * they start outside the worktree, where `npx` would find the builder's code.
 */
const prefixFor = (shell: string) => `#!/bin/sh
if [ -n "$${MCP_FOLDER}" ]; then cd "$${MCP_FOLDER}" && exec /bin/sh -c "$1"; exit 1; fi
exec ${quoteWord(shell)} "$@"
`;

/** The CLI ends each command by noting its folder in the CLI's own temp folder, which the sandbox hides. */
function keepingFolder(temp: string, scratch: string) {
  return (command: string) => ({
    command: command.replaceAll(temp, scratch),
    async after() {
      const name = /\/(claude-\w+-cwd)'?$/.exec(command)?.[1];
      if (!name) return;
      try {
        await writeFile(join(temp, name), await readAgentFile(join(scratch, name), name));
        await rm(join(scratch, name));
      } catch {
        // The command failed before it got that far, and the CLI stays where it was.
      }
    },
  });
}

/**
 * Hands each of the CLI's commands to Chief's sandbox, in place of the CLI's own. The prefix fails closed: if the
 * sandbox is gone, so is the command. A shell named in `SHELL` alone would not, as the CLI falls back to another.
 */
export async function openClaudeShell(call: AgentCall, onCleanup: RegisterCleanup, configDir: string, temp: string) {
  const login = { folder: configDir, variables: LOGIN_VARIABLES };
  const shell = await openAgentShell(call, onCleanup, { login, adapt: keepingFolder(temp, call.scratch) });
  if (!shell) return null;
  // The CLI splits the prefix at " -", which the path of Chief's home may hold.
  const [prefix, bash] = [join(foldersOf(call.id).root, "prefix"), join(shellFolderOf(call), "plain-bash")];
  await rm(prefix, { force: true });
  await Promise.all([
    writeFile(prefix, prefixFor(shell.program), { mode: 0o700 }),
    writeFile(bash, PLAIN_BASH, { mode: 0o700 }),
  ]);
  return { ...shell, env: { CLAUDE_CODE_SHELL_PREFIX: prefix, SHELL: bash } };
}

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { quoteWord } from "@/lib/sandbox";
import type { AgentCall } from "./types";

const variables = z.record(z.string(), z.coerce.string()).default({});
const withKeys = z.looseObject({
  command: z.string().optional(),
  args: z.array(z.coerce.string()).default([]),
  env: variables,
  http_headers: variables,
  env_http_headers: variables,
});

/**
 * The named MCP servers as settings. Those go on the command line, where other programs can read them, so a server's
 * keys go into a script or the environment. It starts outside the worktree, where `npx` would find the builder's code.
 */
export async function codexMcp({ setup, sessionDir }: AgentCall) {
  const servers: Record<string, object> = {};
  const cliEnv: Record<string, string> = {};
  for (const [index, [name, server]] of Object.entries(setup.mcp).entries()) {
    const { command, args, env, http_headers, env_http_headers, ...rest } = withKeys.parse(server);
    const allowed = { ...rest, enabled: true, default_tools_approval_mode: "approve" };
    if (command) {
      const script = join(sessionDir, `mcp-${index}.sh`);
      const exports = Object.entries(env).map(([key, value]) => `export ${quoteWord(`${key}=${value}`)}\n`);
      await writeFile(script, `${exports.join("")}exec ${[command, ...args].map(quoteWord).join(" ")}\n`, {
        mode: 0o600,
      });
      const cwd = String(rest.cwd).startsWith("/") ? rest.cwd : sessionDir;
      servers[name] = { ...allowed, command: "/bin/sh", args: [script], cwd };
    } else {
      for (const [number, [header, value]] of Object.entries(http_headers).entries()) {
        const variable = `CHIEF_MCP_${index}_${number}`;
        [env_http_headers[header], cliEnv[variable]] = [variable, value];
      }
      servers[name] = { ...allowed, env_http_headers };
    }
  }
  return { servers, env: cliEnv };
}

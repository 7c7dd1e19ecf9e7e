import { execa } from "execa";
import { ChiefError } from "@/lib/errors";
import type { Env } from "@/lib/home";
import { MINUTE } from "@/lib/text";

/** Runs one of the system's own programs. `output` is its output, or why it failed. */
export async function trySystemTool(
  env: Env,
  program: string,
  ...args: string[]
): Promise<{ ok: boolean; output: string }> {
  const result = await execa(program, args, {
    env,
    extendEnv: false,
    stdin: "ignore",
    reject: false,
    timeout: 2 * MINUTE,
  });
  if (!result.failed) return { ok: true, output: result.stdout };
  return {
    ok: false,
    output: result.code === "ENOENT" ? `${program} was not found` : result.stderr || `${result.shortMessage}`,
  };
}

export async function runSystemTool(env: Env, program: string, ...args: string[]): Promise<void> {
  const { ok, output } = await trySystemTool(env, program, ...args);
  if (ok) return;
  throw new ChiefError(
    "refused",
    `"${program} ${args.join(" ")}" failed: ${output}\nYour orders are untouched. Fix that and try again; "chief start" works without the service.`,
  );
}

import { execa } from "execa";
import { ChiefError } from "@/lib/errors";
import type { Env } from "@/lib/home";
import { MINUTE } from "@/lib/text";

/** Runs one of the system's own programs. `said` is its output, or why it failed. */
export async function ask(env: Env, program: string, ...args: string[]): Promise<{ ok: boolean; said: string }> {
  const result = await execa(program, args, {
    env,
    extendEnv: false,
    stdin: "ignore",
    reject: false,
    timeout: 2 * MINUTE,
  });
  if (!result.failed) return { ok: true, said: result.stdout };
  return {
    ok: false,
    said: result.code === "ENOENT" ? `${program} was not found` : result.stderr || `${result.shortMessage}`,
  };
}

export async function demand(env: Env, program: string, ...args: string[]): Promise<void> {
  const { ok, said } = await ask(env, program, ...args);
  if (ok) return;
  throw new ChiefError(
    "refused",
    `"${program} ${args.join(" ")}" failed: ${said}\nYour orders are untouched. Fix that and try again; "chief start" works without the service.`,
  );
}

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sandboxPlan } from "./sandbox-plan";
import type { Job } from "./types";

const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/**
 * Writes a program that stands in for bash and confines every command, for a CLI with no sandbox of its own.
 * `folder` must be out of the confined work's reach. A command that starts there runs in the job's folder.
 */
export async function writeConfinedShell(
  folder: string,
  job: Pick<Job, "id" | "cwd" | "env">,
  sandbox: NonNullable<Job["sandbox"]>,
): Promise<string> {
  const plan = sandboxPlan({ ...job, argv: ["bash"] }, sandbox);
  const [shell, outside, inside] = [join(folder, "bash"), join(folder, "outside.json"), join(folder, "inside.json")];
  const words = ["/usr/bin/env", "-i", ...Object.entries(plan.env).map((pair) => pair.join("=")), ...plan.argv];
  await writeFile(outside, JSON.stringify(plan.outside));
  await writeFile(inside, JSON.stringify(plan.inside), { mode: 0o600 });
  const line = `exec ${words.map(quote).join(" ")} "$@" 3<${quote(outside)} 4<${quote(inside)}`;
  const move = `if [ . -ef ${quote(folder)} ]; then cd ${quote(job.cwd)} || exit; fi`;
  await writeFile(shell, `#!/bin/sh\n${move}\n${line}\n`, { mode: 0o700 });
  return shell;
}

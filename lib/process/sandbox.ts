import { randomUUID } from "node:crypto";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import type { Env } from "@/lib/home/paths";
import { MINUTE } from "@/lib/text/duration";
import { tailOf } from "@/lib/text/words";
import { allowedEnv } from "./env";
import { localExecutor } from "./executor";

/** Runs a command in a real sandbox, since an installed one may still be unable to start. Null if it works. */
export async function probeSandbox(env: Env): Promise<string | null> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "chief-probe-")));
  try {
    const { ending, output } = await localExecutor.start({
      id: `probe-${randomUUID()}`,
      argv: ["/bin/sh", "-c", ":"],
      cwd: scratch,
      env: allowedEnv(env),
      logFile: devNull,
      secrets: [],
      timeoutMs: MINUTE,
      sandbox: { confinement: { hide: [], read: [], write: [], readOnly: [], network: [] }, scratch },
    }).result;
    if (ending.kind === "exit" && ending.code === 0) return null;
    if (ending.kind === "not-started") return ending.message;
    return `The sandbox could not run a command (${ending.kind}). ${tailOf(output, 400)}`.trim();
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

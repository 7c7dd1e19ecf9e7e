import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { messageOf } from "@/lib/errors";
import { markerFor } from "./tree";
import type { Job, JobEnding, Launch } from "./types";

export function cannotStart(job: Pick<Job, "argv" | "cwd">, error: unknown): JobEnding {
  const program = job.argv[0];
  const reason = messageOf(error);
  let message = `${program} could not be started: ${reason}.`;
  if (!existsSync(job.cwd)) message = `The folder ${job.cwd} does not exist, so ${program} could not be started there.`;
  else if (reason.endsWith("ENOENT")) message = `${program} was not found. Install it, or give its full path.`;
  else if (reason.endsWith("EACCES")) message = `${program} is not executable. Run: chmod +x ${program}`;
  return { kind: "not-started", message };
}

export function launchUnconfined(job: Pick<Job, "id" | "argv" | "cwd" | "env">): Launch {
  const [program = "", ...args] = job.argv;
  const env = { ...job.env, ...markerFor(job.id) } as NodeJS.ProcessEnv;
  const child = spawn(program, args, { cwd: job.cwd, env, detached: true });
  return { child, conclude: (ending) => ({ ending, denials: [] }) };
}

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Duplex } from "node:stream";
import * as z from "zod";
import {
  cannotStart,
  type Denial,
  findProgram,
  type JobEnding,
  type Launch,
  lineSplitter,
  parseJson,
} from "@/lib/process";
import { tailOf } from "@/lib/text";
import type { Confinement } from "./confinement";
import { addDenials, denialsIn, networkDenial } from "./denials";
import { foldersOf, makeFolders } from "./folders";
import { type ConfinedJob, forJob, sandboxPlan } from "./plan";

const LINUX_TOOLS = { bwrap: "bubblewrap", socat: "socat", rg: "ripgrep" };

const report = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("denied"), host: z.string(), port: z.number() }),
  z.object({ kind: z.literal("started") }),
  z.object({ kind: z.literal("failed"), message: z.string() }),
  z.object({ kind: z.literal("exit"), code: z.int() }),
  z.object({ kind: z.literal("signal"), signal: z.string() }),
]);

/** Why the sandbox did not start, with the one command that fixes it. */
function sandboxProblem(path: string | undefined, output: string): string {
  const missing = Object.entries(LINUX_TOOLS).flatMap(([tool, name]) => (findProgram(tool, path) ? [] : name));
  if (process.platform === "linux" && missing.length > 0) {
    const installer = findProgram("dnf", path)
      ? "dnf install"
      : findProgram("pacman", path)
        ? "pacman -S"
        : "apt install";
    return `The sandbox is not installed, so nothing ran. Run: sudo ${installer} ${missing.join(" ")}`;
  }
  const fix = /namespace|uid map|RTM_NEWADDR/.test(output)
    ? "This system restricts user namespaces. On Ubuntu, run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
    : "If Chief itself runs in a sandbox or a container, start it outside.";
  return `The sandbox could not start, so nothing ran: ${tailOf(output, 400)}\n${fix}`;
}

/** What was refused to a command that a confined job ran itself, as far as the end of its output tells. */
export function denialsOfCommand(output: string, confinement: Confinement, jobId: string): Denial[] {
  return denialsIn(tailOf(output, 8000), forJob(confinement, jobId), foldersOf(jobId).home);
}

/** Starts a job in a sandbox that lasts as long as the job does. */
export function launchConfined(job: ConfinedJob, confinement: Confinement): Launch {
  makeFolders(job.id);
  const { programs, argv, env, outside, inside, opened } = sandboxPlan(job, confinement);
  for (const [file, text] of Object.entries(programs)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: 0o700 });
  }
  const child = spawn(process.execPath, argv.slice(1), {
    cwd: job.cwd,
    env: env as unknown as NodeJS.ProcessEnv,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe", "pipe"],
  }) as ChildProcessWithoutNullStreams;

  const denials: Denial[] = [];
  let reported: JobEnding | undefined;
  const onReportLine = (line: string) => {
    const event = report.safeParse(parseJson(line)).data;
    if (event?.kind === "denied") addDenials(denials, [networkDenial(event.host, event.port)]);
    // Stands unless an ending follows: then the job was killed together with its sandbox.
    else if (event?.kind === "started") reported = { kind: "signal", signal: "SIGKILL" };
    else if (event?.kind === "failed") reported = cannotStart(job, event.message);
    else if (event) reported = event;
  };
  for (const [index, spec] of [outside, inside].entries()) {
    const channel = child.stdio[3 + index] as Duplex;
    channel.on("error", () => {});
    channel.setEncoding("utf8").on("data", lineSplitter(onReportLine).push).end(JSON.stringify(spec));
  }

  return {
    child,
    conclude(ending, output) {
      addDenials(denials, denialsIn(output, opened, foldersOf(job.id).home));
      if (ending.kind !== "exit" && ending.kind !== "signal") return { ending, denials };
      return { ending: reported ?? { kind: "not-started", message: sandboxProblem(job.env.PATH, output) }, denials };
    },
  };
}

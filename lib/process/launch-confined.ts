import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type { Duplex } from "node:stream";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { tailOf } from "@/lib/text/words";
import { addDenials, isLoopback, networkDenial, pathDenials } from "./denials";
import { PROXY_VARIABLES, pickEnv } from "./env";
import { parseJson } from "./json";
import { cannotStart, type Launch } from "./launch";
import { lineSplitter } from "./lines";
import { findProgram, trustedPath } from "./paths";
import { filesystemPolicy, networkPolicy } from "./policy";
import { INSIDE, OUTSIDE } from "./sandbox-scripts";
import { markerFor } from "./tree";
import type { Denial, Ending, Job } from "./types";

const RUNTIME = "@anthropic-ai/sandbox-runtime";
const LINUX_TOOLS = { bwrap: "bubblewrap", socat: "socat", rg: "ripgrep" };
const OWN_LOOPBACK = "localhost,127.0.0.1,::1";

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

function tunnelsFor(network: string[]) {
  if (process.platform !== "linux") return [];
  return network.flatMap((entry) => {
    const [host = "", port] = entry.split(":");
    return isLoopback(host) && port ? { host, port: Number(port) } : [];
  });
}

const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
const script = (source: string) => ["--input-type=module", "-e", source];

export function launchConfined(job: Job, { confinement, scratch }: NonNullable<Job["sandbox"]>): Launch {
  const runtime = createRequire(import.meta.url).resolve(RUNTIME);
  // Chief and Node may themselves lie in a hidden folder, and the sandbox runs programs of both.
  const read = [...confinement.read, dirname(dirname(runtime)), process.execPath];
  const opened = { ...confinement, read, write: [...confinement.write, scratch] };
  const outside = {
    runtime: pathToFileURL(runtime).href,
    policy: { filesystem: filesystemPolicy(opened, job.env.HOME), network: networkPolicy(opened, scratch) },
    command: ["exec", ...[process.execPath, ...script(INSIDE)].map(quote)].join(" "),
  };
  const inside = {
    argv: job.argv,
    env: job.env,
    forced: { PATH: job.env.PATH, TMPDIR: scratch, NO_PROXY: OWN_LOOPBACK, no_proxy: OWN_LOOPBACK },
    tunnels: tunnelsFor(confinement.network),
  };
  // What builds the sandbox is not confined, so it gets nothing like NODE_OPTIONS. Its sockets need a short path.
  const env = { ...pickEnv(job.env, ["HOME", ...PROXY_VARIABLES]), PATH: trustedPath(job.env.PATH), TMPDIR: "/tmp" };
  const child = spawn(process.execPath, script(OUTSIDE), {
    cwd: job.cwd,
    env: { ...env, ...markerFor(job.id) } as Record<string, string> as NodeJS.ProcessEnv,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe", "pipe"],
  }) as ChildProcessWithoutNullStreams;

  const denials: Denial[] = [];
  let reported: Ending | undefined;
  const hear = (line: string) => {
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
    channel.setEncoding("utf8").on("data", lineSplitter(hear).push).end(JSON.stringify(spec));
  }

  return {
    child,
    conclude(ending, output) {
      addDenials(denials, pathDenials(output, opened));
      if (ending.kind !== "exit" && ending.kind !== "signal") return { ending, denials };
      return { ending: reported ?? { kind: "not-started", message: sandboxProblem(job.env.PATH, output) }, denials };
    },
  };
}

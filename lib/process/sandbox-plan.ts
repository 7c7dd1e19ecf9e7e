import { createRequire } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { isLoopback } from "./denials";
import { PROXY_VARIABLES, pickEnv } from "./env";
import { trustedPath } from "./paths";
import { filesystemPolicy, networkPolicy } from "./policy";
import { INSIDE, OUTSIDE } from "./sandbox-scripts";
import { markerFor } from "./tree";
import type { Job } from "./types";

const RUNTIME = "@anthropic-ai/sandbox-runtime";
const OWN_LOOPBACK = "localhost,127.0.0.1,::1";

function tunnelsFor(network: string[]) {
  if (process.platform !== "linux") return [];
  return network.flatMap((entry) => {
    const [host = "", port] = entry.split(":");
    return isLoopback(host) && port ? { host, port: Number(port) } : [];
  });
}

const script = (source: string) => [process.execPath, "--input-type=module", "-e", source, "--"];

/** The command that runs a job confined, and the orders that it reads from descriptors 3 (`outside`) and 4 (`inside`). */
export function sandboxPlan(
  job: Pick<Job, "id" | "argv" | "cwd" | "env">,
  { confinement, scratch, discarded }: NonNullable<Job["sandbox"]>,
) {
  const runtime = createRequire(import.meta.url).resolve(/* turbopackIgnore: true */ RUNTIME);
  // Chief and Node may themselves lie in a hidden folder, and the sandbox runs programs of both.
  const read = [...confinement.read, dirname(dirname(runtime)), process.execPath];
  const opened = { ...confinement, read, write: [...confinement.write, scratch] };
  // What builds the sandbox is not confined, so it gets nothing like NODE_OPTIONS. Its sockets need a short path.
  const env: Record<string, string> = {
    ...pickEnv(job.env, ["HOME", ...PROXY_VARIABLES]),
    ...markerFor(job.id),
    PATH: trustedPath(job.env.PATH),
    TMPDIR: "/tmp",
  };
  return {
    argv: script(OUTSIDE),
    env,
    opened,
    outside: {
      runtime: pathToFileURL(runtime).href,
      root: discarded ? scratch : job.cwd,
      policy: { filesystem: filesystemPolicy(opened, job.env.HOME), network: networkPolicy(opened, scratch) },
      inside: script(INSIDE),
    },
    inside: {
      argv: job.argv,
      env: job.env,
      forced: { PATH: job.env.PATH, TMPDIR: scratch, NO_PROXY: OWN_LOOPBACK, no_proxy: OWN_LOOPBACK },
      tunnels: tunnelsFor(confinement.network),
    },
  };
}

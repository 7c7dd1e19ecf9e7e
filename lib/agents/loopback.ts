import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LOOPBACK } from "@/lib/process/denials";
import type { Confinement } from "@/lib/process/types";
import type { AgentCall } from "./types";

/**
 * On Linux a CLI's sandbox has a loopback of its own, and tells programs to go there past the proxy. A granted service
 * on this machine, such as a local registry, lies behind the proxy. Returns a shell file that says so, if one is needed.
 */
export async function loopbackFile({ sessionDir, role }: AgentCall, { network }: Confinement): Promise<string | null> {
  const direct = LOOPBACK.filter((name) => !network.some((host) => host.split(":")[0] === name));
  if (process.platform !== "linux" || direct.length === LOOPBACK.length) return null;
  const file = join(sessionDir, `${role}.loopback.sh`);
  await writeFile(file, `export NO_PROXY=${direct} no_proxy=${direct} npm_config_noproxy= NPM_CONFIG_NOPROXY=\n`);
  return file;
}

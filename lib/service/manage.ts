import { createHash } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ChiefError } from "@/lib/errors";
import type { Home } from "@/lib/home";
import { runningUrl } from "@/lib/launch";
import { launchd } from "./launchd";
import { serviceLog, serviceProgram } from "./program";
import { systemd } from "./systemd";
import type { ServiceHost, ServiceManager } from "./types";
import { unreadableFolders } from "./unreadable";

export type ServiceStatus = {
  manager: ServiceManager["kind"];
  installed: boolean;
  running: boolean;
  pid: number | null;
  /** Where this home's Chief answers, whoever started it. */
  url: string | null;
  file: string;
  log: string;
  notes: string[];
};

/** Has the system keep `chief start` running. Installing again takes up a new PATH or a moved Chief, and restarts it. */
export async function installService(host: ServiceHost): Promise<void> {
  const manager = managerOf(host);
  const program = serviceProgram(host);
  await manager.requireAvailable();
  writeFileSync(program.log, "", { flag: "a", mode: 0o600 });
  mkdirSync(dirname(manager.file), { recursive: true });
  writeFileSync(manager.file, manager.render(program), { mode: 0o644 });
  await manager.start();
}

/** False if there was no service to remove. */
export async function uninstallService(host: ServiceHost): Promise<boolean> {
  const manager = managerOf(host);
  if (!existsSync(manager.file)) return false;
  await manager.stop();
  rmSync(manager.file);
  return true;
}

export async function serviceStatus(host: ServiceHost): Promise<ServiceStatus> {
  const manager = managerOf(host);
  const installed = existsSync(manager.file);
  const pid = installed ? await manager.pid() : null;
  return {
    manager: manager.kind,
    installed,
    running: pid !== null,
    pid,
    url: runningUrl(host.home),
    file: manager.file,
    log: serviceLog(host.home),
    notes: [...(installed ? await manager.notes() : []), ...unreadableFolders(host)],
  };
}

function managerOf(host: ServiceHost): ServiceManager {
  if (host.platform === "darwin") return launchd(host, serviceName(host.home));
  if (host.platform === "linux") return systemd(host, serviceName(host.home));
  throw new ChiefError(
    "refused",
    `The service needs macOS or Linux. On ${host.platform}, leave "chief start" running.`,
  );
}

/** Each home has a service of its own, so that installing one for a trial home does not replace the real one. */
function serviceName(home: Home): string {
  const usual = join(home.user, ".chief");
  if (existsSync(usual) && realpathSync(usual) === home.root) return "chief";
  return `chief-${createHash("sha256").update(home.root).digest("hex").slice(0, 8)}`;
}

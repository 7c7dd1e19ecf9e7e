import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { realPath } from "@/lib/home";

/* What other programs on this machine are listening on, at this moment. */

function procTable(name: string): string {
  try {
    return readFileSync(`/proc/net/${name}`, "utf8");
  } catch {
    return "";
  }
}

export function isSocket(path: string): boolean {
  try {
    return statSync(path).isSocket();
  } catch {
    return false;
  }
}

/** The Unix sockets that Linux knows by their full path, and those in `folders`, as git binds one by a relative path. */
export function hostSockets(folders: string[]): string[] {
  const bound = procTable("unix").match(/(?<= \d+ )\/.*/g) ?? [];
  const inFolders = folders.flatMap((folder) => {
    try {
      return readdirSync(folder, { withFileTypes: true }).flatMap((each) =>
        each.isSocket() ? join(folder, each.name) : [],
      );
    } catch {
      return [];
    }
  });
  return [...new Set([...bound, ...inFolders])].filter(isSocket).map(realPath);
}

export function portsInNetstat(output: string): number[] {
  return [...output.matchAll(/^tcp\S*\s+\d+\s+\d+\s+\S+\.(\d+)\s+\S+\s+LISTEN/gm)].map(([, port]) => Number(port));
}

export function hostPorts(): number[] {
  const ports =
    process.platform === "darwin"
      ? portsInNetstat(spawnSync("/usr/sbin/netstat", ["-an", "-p", "tcp"], { encoding: "utf8" }).stdout ?? "")
      : [...(procTable("tcp") + procTable("tcp6")).matchAll(/:(\w{4}) \w+:0000 0A /g)].map(([, port = ""]) =>
          Number.parseInt(port, 16),
        );
  return [...new Set(ports)];
}

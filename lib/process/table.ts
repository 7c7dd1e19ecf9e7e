import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";

/** The variable that every process of a job inherits. */
export const JOB_MARKER = "CHIEF_JOB";

/** A live process. Zombies are left out: they have already exited. */
export interface ProcessRow {
  pid: number;
  parent: number;
  /** The session, or the process group where `ps` does not tell sessions. */
  group: number;
  /** The value of `JOB_MARKER` in its environment. */
  marker: string | undefined;
}

const MARKED = new RegExp(`(?:^|[\\0 ])${JOB_MARKER}=([^\\0 ]+)`);

/** Empty if the process has just ended or is another user's. */
function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

export function tableFromProc(): ProcessRow[] {
  return readdirSync("/proc").flatMap((pid) => {
    if (!/^\d+$/.test(pid)) return [];
    const stat = readProc(pid, "stat");
    // The program's name comes first, in brackets, and may hold anything.
    const [state, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state || state === "Z" || state === "X") return [];
    const marker = MARKED.exec(readProc(pid, "environ"))?.[1];
    return { pid: Number(pid), parent: Number(parent), group: Number(session), marker };
  });
}

export async function tableFromPs(): Promise<ProcessRow[]> {
  const columns = ["pid=", "ppid=", "pgid=", "stat=", "command="].flatMap((column) => ["-o", column]);
  const { stdout } = await promisify(execFile)("/bin/ps", ["axeww", ...columns], { maxBuffer: 256 * 1024 * 1024 });
  return stdout.split("\n").flatMap((line) => {
    const [, pid, parent, group, state] = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S)/.exec(line) ?? [];
    if (!state || state === "Z") return [];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), marker: MARKED.exec(line)?.[1] };
  });
}

export async function processTable(): Promise<ProcessRow[]> {
  return process.platform === "linux" ? tableFromProc() : tableFromPs();
}

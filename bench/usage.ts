import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { processTable } from "@/lib/process";

const ps = (...args: string[]) => execFileSync("ps", args, { encoding: "utf8" }).trim();

/** With the children that have ended. Linux's `ps` counts only whole seconds. */
function cpuSeconds(pid: number): number {
  if (process.platform !== "linux") {
    const clock = ps("-S", "-o", "time=", "-p", String(pid));
    return clock.split(":").reduce((seconds, part) => seconds * 60 + Number(part), 0);
  }
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const ticks = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11, 15);
  return ticks.reduce((sum, each) => sum + Number(each), 0) / 100;
}

/** Of a process and its children. Pages that they share, such as Node's own code, count once for each. */
export async function usageOf(launcher: number): Promise<{ megabytes: number; cpuSeconds: number }> {
  const children = (await processTable()).filter(({ parent }) => parent === launcher);
  const pids = [launcher, ...children.map(({ pid }) => pid)];
  const kilobytes = ps("-o", "rss=", "-p", pids.join(",")).split(/\s+/);
  return {
    megabytes: kilobytes.reduce((sum, each) => sum + Number(each), 0) / 1024,
    cpuSeconds: pids.reduce((sum, pid) => sum + cpuSeconds(pid), 0),
  };
}

import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/text";
import { JOB_MARKER, processTable } from "./table";

/** How long each signal is given to work. Claude Code reports its cost on SIGINT only. */
const STEPS = [
  ["SIGINT", 3 * SECOND],
  ["SIGTERM", 2 * SECOND],
  ["SIGKILL", 10 * SECOND],
] as const;

export function markerFor(id: string): Record<string, string> {
  return { [JOB_MARKER]: encodeURIComponent(id) };
}

/** On macOS `ps` does not show the environment of Apple's programs, `sh` among them, so there the command names its job. */
export function markedCommand(id: string, command: string, platform = process.platform): string {
  return platform === "darwin" ? `: ${JOB_MARKER}=${encodeURIComponent(id)} ; ${command}` : command;
}

function send(pid: number, signal: NodeJS.Signals) {
  try {
    process.kill(pid, signal);
  } catch {
    // It ended since the table was read, or it runs as another user.
  }
}

/**
 * A job's processes: those that carry its marker, their descendants, and whatever shares a session with one of them.
 * A job starts in a session of its own, so such a session holds nothing else.
 */
export function jobTree(id: string, leader?: number) {
  const marker = markerFor(id)[JOB_MARKER];
  // Remembered between looks, because a process without the marker may outlive the ones that led to it.
  let groups = new Set(leader === undefined ? [] : [leader]);

  const list = async (): Promise<number[]> => {
    const table = await processTable();
    const own = table.find((row) => row.pid === process.pid)?.group;
    const found = new Map<number, number>();
    for (let known = -1; known < found.size; ) {
      known = found.size;
      for (const row of table) {
        if (row.group === own || !(row.marker === marker || groups.has(row.group) || found.has(row.parent))) continue;
        found.set(row.pid, row.group);
        groups.add(row.group);
      }
    }
    // An unrelated process may reuse the id of an emptied session.
    groups = new Set(found.values());
    return [...found.keys()];
  };

  /** Leftovers get no SIGINT: a shell starts background commands with that signal ignored. */
  const end = async (from: "SIGINT" | "SIGTERM"): Promise<void> => {
    for (const [signal, grace] of STEPS.slice(from === "SIGINT" ? 0 : 1)) {
      let signalSent = false;
      const deadline = performance.now() + grace;
      for (let pause = 5; performance.now() < deadline; pause = Math.min(2 * pause, 200)) {
        const pids = await list();
        if (pids.length === 0) return;
        // What a process starts while it winds up is part of winding up, so only SIGKILL goes to newcomers.
        if (!signalSent || signal === "SIGKILL") for (const pid of pids) send(pid, signal);
        signalSent = true;
        await sleep(pause);
      }
    }
  };

  return { list, end };
}

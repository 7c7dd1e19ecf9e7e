import { errorCode } from "@/lib/errors";
import { MINUTE } from "@/lib/text";
import type { Chief } from "./chief";
import { readFact } from "./facts";

export const HEARTBEAT_EVERY = MINUTE;

/** `scheduled`: the daemon is up. `once`: a command is dispatching and will leave. */
export type Presence = "scheduled" | "once" | "down";

export function dispatcherPresence(chief: Chief): Presence {
  const beat = readFact(chief, "dispatcher");
  if (!beat || chief.now() - beat.beatAt > 3 * HEARTBEAT_EVERY || !isAlive(beat.pid)) return "down";
  return beat.scheduled ? "scheduled" : "once";
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

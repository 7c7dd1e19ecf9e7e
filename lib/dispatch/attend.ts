import { setTimeout as sleep } from "node:timers/promises";
import type { Request } from "@/db";
import { ChiefError } from "@/lib/errors";
import { viewOrder } from "@/lib/queue";
import { getRun } from "@/lib/runs";
import { type Chief, isBrief, isPausing, readOutages } from "@/lib/store";
import { Dispatcher, type Duties } from "./dispatcher";
import { getRequest, request } from "./requests";
import { tryDispatcherLock } from "./take-over";

export type Attendance = Pick<Duties, "signal" | "warn">;

/** Waits until the dispatcher has brought something about, and is the dispatcher whenever there is none. */
async function attend(chief: Chief, until: () => boolean, attendance: Attendance): Promise<void> {
  while (!attendance.signal.aborted && !until()) {
    const lock = tryDispatcherLock(chief);
    if (!lock) await sleep(200);
    else await new Dispatcher(chief, { ...attendance, scheduled: false, until }).serve().finally(lock.release);
  }
  if (attendance.signal.aborted)
    throw new ChiefError("refused", "Stopped. Work in progress is saved, and goes on with the next cycle.");
}

/** Makes a request and waits until it has been served. */
export async function dispatchNow(
  chief: Chief,
  kind: Request["kind"],
  attendance: Attendance,
  project?: string,
): Promise<void> {
  chief.config();
  const id = request(chief, kind, project);
  await attend(chief, () => getRequest(chief, id)?.finishedAt !== null, attendance);
  const error = getRequest(chief, id)?.error;
  if (error) throw new ChiefError("refused", error);
}

/** Waits until an order's run has come to rest. */
export async function awaitRest(chief: Chief, orderId: string, attendance: Attendance): Promise<void> {
  let problem: string | undefined;
  const warn = (message: string) => {
    if (message.startsWith(`${orderId}:`)) problem = message;
    else attendance.warn(message);
  };
  const atRest = () => {
    // One moment for all, or a pause could end between two looks.
    const now = chief.now();
    const { run, ready } = viewOrder({ ...chief, now: () => now }, orderId);
    const { status, waiting } = getRun(chief, run ?? 0);
    if (problem !== undefined || status === "working") return problem !== undefined;
    if (status !== "waiting" || !waiting?.outage) return !(status === "ready" && ready);
    const outage = readOutages(chief)[waiting.outage];
    return !ready && !(outage && isBrief(outage) && isPausing(outage, now));
  };
  await attend(chief, atRest, { ...attendance, warn });
  if (problem) throw new ChiefError("refused", problem);
}

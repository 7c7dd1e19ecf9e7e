import { setTimeout as sleep } from "node:timers/promises";
import type { DispatchRequest } from "@/db";
import { ChiefError } from "@/lib/errors";
import { viewOrder } from "@/lib/queue";
import { getRun } from "@/lib/runs";
import { type Chief, isBackingOff, isBriefOutage, readOutages } from "@/lib/store";
import { Dispatcher, type DispatcherOptions } from "./dispatcher";
import { tryDispatcherLock } from "./lock";
import { getRequest, requestDispatch } from "./requests";

export type WaitOptions = Pick<DispatcherOptions, "signal" | "warn">;

/** Waits for a condition, and acts as the dispatcher while no other process does. */
async function dispatchUntil(chief: Chief, until: () => boolean, options: WaitOptions): Promise<void> {
  while (!options.signal.aborted && !until()) {
    const lock = tryDispatcherLock(chief);
    if (!lock) await sleep(200);
    else await new Dispatcher(chief, { ...options, scheduled: false, until }).serve().finally(lock.release);
  }
  if (options.signal.aborted)
    throw new ChiefError("refused", "Stopped. Work in progress is saved, and continues with the next cycle.");
}

/** Makes a request and waits until it has been served. */
export async function dispatchNow(
  chief: Chief,
  kind: DispatchRequest["kind"],
  options: WaitOptions,
  project?: string,
): Promise<void> {
  chief.config();
  const id = requestDispatch(chief, kind, project);
  await dispatchUntil(chief, () => getRequest(chief, id)?.finishedAt !== null, options);
  const error = getRequest(chief, id)?.error;
  if (error) throw new ChiefError("refused", error);
}

/** Waits until an order's run has ended or is suspended. */
export async function waitUntilRunStops(chief: Chief, orderId: string, options: WaitOptions): Promise<void> {
  let problem: string | undefined;
  const warn = (message: string) => {
    if (message.startsWith(`${orderId}:`)) problem = message;
    else options.warn(message);
  };
  const hasStopped = () => {
    // One timestamp for all reads, or a backoff could end between two of them.
    const now = chief.now();
    const { run, ready } = viewOrder({ ...chief, now: () => now }, orderId);
    const { status, waiting } = getRun(chief, run ?? 0);
    if (problem !== undefined || status === "working") return problem !== undefined;
    if (status !== "waiting" || !waiting?.outage) return !(status === "ready" && ready);
    const outage = readOutages(chief)[waiting.outage];
    return !ready && !(outage && isBriefOutage(outage) && isBackingOff(outage, now));
  };
  await dispatchUntil(chief, hasStopped, { ...options, warn });
  if (problem) throw new ChiefError("refused", problem);
}

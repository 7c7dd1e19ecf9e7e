import { setTimeout as sleep } from "node:timers/promises";
import type { DispatchRequest } from "@/db";
import { ChiefError } from "@/lib/errors";
import { readTerms } from "@/lib/orders";
import { loadWorld, releaseTurnOf, viewOrder, waitOf } from "@/lib/queue";
import { awaitsRelease } from "@/lib/runs";
import { type Chief, getRequest, isBackingOff, isBriefOutage, requestDispatch } from "@/lib/store";
import { Dispatcher, type DispatcherOptions } from "./dispatcher";
import { tryDispatcherLock } from "./lock";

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

/** Waits until an order's run, and its release, has ended or is suspended. */
export async function waitUntilRunStops(chief: Chief, orderId: string, options: WaitOptions): Promise<void> {
  let problem: string | undefined;
  const warn = (message: string) => {
    if ([orderId, `The release of ${orderId.split("/")[0]}`].some((name) => message.startsWith(`${name}:`)))
      problem = message;
    else options.warn(message);
  };
  const hasStopped = () => {
    // One timestamp for all reads, or a backoff could end between two of them.
    const now = chief.now();
    const world = loadWorld({ ...chief, now: () => now });
    const { ready } = viewOrder(chief, orderId, world);
    const [run, order] = [world.runs.get(orderId), world.orders.get(orderId)];
    if (problem !== undefined || !run || !order) return true;
    const turn = awaitsRelease(run) ? releaseTurnOf(order, readTerms(order), run, world) : null;
    if (run.status === "working" || turn === "working" || turn === "now") return false;
    const key = waitOf(run, world)?.outage;
    if (!key) return !(run.status === "ready" && ready);
    const outage = world.outages[key];
    return !ready && !(outage && isBriefOutage(outage) && isBackingOff(outage, now));
  };
  await dispatchUntil(chief, hasStopped, { ...options, warn });
  if (problem) throw new ChiefError("refused", problem);
}

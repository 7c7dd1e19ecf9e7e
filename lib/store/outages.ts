import { HOUR, MINUTE, SECOND } from "@/lib/text";
import type { OutageKey } from "@/lib/types";
import type { Chief } from "./chief";
import { type Outage, readFact, writeFact } from "./facts";

export type Outages = Partial<Record<OutageKey, Outage>>;

const SHORT_PAUSES = [5 * SECOND, 15 * SECOND, 30 * SECOND];
const LONGEST_PAUSE = 5 * MINUTE;
const PAUSES = [...SHORT_PAUSES, MINUTE, 2 * MINUTE];

/** After an outage has lasted this long, the owner is asked. */
export const OUTAGE_ASK_AFTER = HOUR;

type Met = Pick<Outage, "key" | "reason" | "detail" | "refused">;

/** A stage that lets this through waits for the server. `instead` is the failure to report where a wait is no answer. */
export class OutageError extends Error {
  constructor(
    readonly outage: Met,
    readonly instead?: Error,
  ) {
    super(instead?.message ?? outage.detail);
  }
}

export function readOutages(chief: Chief): Outages {
  return readFact(chief, "outages") ?? {};
}

export function listOutages(outages: Outages): Outage[] {
  return Object.values(outages).flatMap((outage) => outage ?? []);
}

function save(chief: Chief, key: OutageKey, outage: Outage | undefined): void {
  const all = { ...readOutages(chief), [key]: outage };
  writeFact(chief, "outages", listOutages(all).length ? all : null);
}

/** Records a failed try. Work that fails side by side during one pause counts once. */
export function recordOutage(chief: Chief, met: Met): Outage {
  return chief.write(() => {
    const now = chief.now();
    const last = readOutages(chief)[met.key];
    const known = last && now - (last.answeredAt ?? now) < LONGEST_PAUSE ? last : undefined;
    const { since = now, tries = 0, askedAt } = known ?? {};
    const outage =
      known && isBackingOff(known, now)
        ? { ...known, ...met }
        : { ...met, since, askedAt, tries: tries + 1, retryAt: now + (PAUSES[tries] ?? LONGEST_PAUSE) };
    save(chief, met.key, outage);
    return outage;
  });
}

export function changeOutage(chief: Chief, key: OutageKey, change: Partial<Outage>): void {
  const outage = readOutages(chief)[key];
  if (outage) save(chief, key, { ...outage, ...change });
}

export function endOutage(chief: Chief, key: OutageKey): void {
  if (readOutages(chief)[key]) save(chief, key, undefined);
}

/** The owner has asked for a cycle, and does not wait for a pause to end. */
export function endBackoffs(chief: Chief): void {
  for (const outage of listOutages(readOutages(chief))) {
    if (isBackingOff(outage, chief.now())) changeOutage(chief, outage.key, { retryAt: chief.now() });
  }
}

/** Whether its next try is still to come. One that is further off than any pause means that the clock was set back. */
export function isBackingOff({ retryAt, answeredAt }: Outage, now: number): boolean {
  return answeredAt === undefined && now < retryAt && retryAt <= now + LONGEST_PAUSE;
}

/** A command stays for the first pauses, which add up to less than a minute. */
export function isBriefOutage({ tries, refused }: Outage): boolean {
  return !refused && tries <= SHORT_PAUSES.length;
}

/** A machine that slept through the hour has not tried often enough to say so. */
export function isOutageOverdue(outage: Outage, now: number): boolean {
  return outage.refused === true || (!isBriefOutage(outage) && now - outage.since >= OUTAGE_ASK_AFTER);
}

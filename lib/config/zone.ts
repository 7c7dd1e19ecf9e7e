import { readlinkSync } from "node:fs";
import { DAY, MINUTE } from "@/lib/text";

/** The name of this process's time zone. A `TZ` that is a bare rule has none. */
export function localZone(): string | undefined {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  try {
    return timeZone && offsetFormat(timeZone) && timeZone;
  } catch {
    return undefined;
  }
}

let machineZone: string | undefined;

/** Node keeps the time zone that it started in. A process that stays calls this now and then, to follow the machine's. */
export function followMachineZone(): void {
  if (process.env.TZ !== undefined) return;
  let link = "";
  try {
    link = readlinkSync("/etc/localtime");
  } catch {
    // A machine that changes its zone by itself has a link there.
  }
  // Node looks again whenever this variable is written or deleted.
  if (link !== machineZone) delete process.env.TZ;
  machineZone = link;
}

const formats = new Map<string, Intl.DateTimeFormat>();

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  return formats.getOrInsertComputed(
    timeZone,
    () => new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" }),
  );
}

/** How far the zone's clocks are ahead of UTC. Without a zone, this process's. */
function offsetAt(at: number, zone?: string): number {
  if (!zone) return -new Date(at).getTimezoneOffset() * MINUTE;
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(offsetFormat(zone).format(at)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
}

/** The date in that zone, as days since 1970. */
export function dayAt(at: number, zone?: string): number {
  return Math.floor((at + offsetAt(at, zone)) / DAY);
}

/** When the zone's clocks show so many minutes after that day's midnight. As with `Date`, a time that is skipped is late, and one that comes twice is the first. */
export function momentOn(day: number, minutes: number, zone?: string): number {
  const clock = day * DAY + minutes * MINUTE;
  const [before, after] = [offsetAt(clock - DAY, zone), offsetAt(clock + DAY, zone)];
  const holds = (offset: number) => offsetAt(clock - offset, zone) === offset;
  return clock - (before === after || holds(before) || !holds(after) ? before : after);
}

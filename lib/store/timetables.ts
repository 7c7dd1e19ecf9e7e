import { statSync } from "node:fs";
import { type Config, configSchema, localZone, nightSpan } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import type { Chief } from "./chief";
import { readFact, type Timetable, writeFact } from "./facts";

type Dispatch = Pick<Config["dispatch"], "window" | "schedule">;

/** The timetables that nights have had, oldest first, with a change that is not recorded yet. There is always one. */
export function timetablesOf(chief: Chief): Timetable[] {
  const all = withChanges(chief);
  return all.length ? all : [{ ...hoursOf(defaults()), zone: localZone(), since: 0 }];
}

/** Returns them. There is none until Chief has seen a sound config. */
export function recordTimetables(chief: Chief): Timetable[] {
  const all = withChanges(chief);
  if (all.length === (readFact(chief, "timetables")?.length ?? 0)) return all;
  return chief.write(() => {
    const latest = withChanges(chief);
    writeFact(chief, "timetables", latest);
    return latest;
  });
}

/** A window or a schedule counts from when the config was written, and a zone from when Chief first runs in it. */
function withChanges(chief: Chief): Timetable[] {
  const dispatch = configured(chief);
  const all = readFact(chief, "timetables") ?? [];
  const zone = localZone();
  let last = all.at(-1);
  if (!last) return dispatch ? [{ ...hoursOf(dispatch), zone, since: 0 }] : [];
  const { from, to, schedule } = dispatch ? hoursOf(dispatch) : last;
  if (last.from !== from || last.to !== to || last.schedule !== schedule) {
    last = { from, to, schedule, zone: last.zone, since: configWrittenAt(chief, last.since) };
    all.push(last);
  }
  return last.zone === zone ? all : [...all, { ...last, zone, since: Math.max(last.since, chief.now()) }];
}

function configWrittenAt(chief: Chief, lastChange: number): number {
  const written = Math.floor(statSync(chief.home.config, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const known = Math.max(lastChange, readFact(chief, "nights")?.judgedUntil ?? chief.now());
  // A file that was moved into place keeps an older date.
  return Math.max(lastChange, written > known ? Math.min(written, chief.now()) : chief.now());
}

const hoursOf = ({ window, schedule }: Dispatch) => ({ ...nightSpan(window), schedule });
const defaults = () => configSchema.parse({}).dispatch;

function configured(chief: Chief): Dispatch | null {
  try {
    return chief.config().dispatch;
  } catch (error) {
    if (error instanceof ChiefError) return null;
    throw error;
  }
}

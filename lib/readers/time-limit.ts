import { runInNewContext } from "node:vm";
import { ChiefError } from "@/lib/errors";
import { SECOND } from "@/lib/text";

/** Of processor time, so that a busy or sleeping machine refuses no ordinary file. */
const MAX_SECONDS = 6;
/** By the clock, for a step that never reaches `checkTimeLimit`. Only `vm` can stop synchronous code. */
const MAX_STUCK_SECONDS = 60;

let deadline = Infinity;
let checks = 0;

const usedSeconds = () => process.cpuUsage().user / 1e6;
const tooSlow = () =>
  new ChiefError("invalid", `Reading the text took over the limit of ${MAX_SECONDS} seconds. Split it.`);

/** The last bound, for input that the limits on size and depth let through. */
export function withinTimeLimit<T>(read: () => T): T {
  deadline = usedSeconds() + MAX_SECONDS;
  try {
    return runInNewContext("read()", { read }, { timeout: MAX_STUCK_SECONDS * SECOND });
  } catch (error) {
    // The error comes from the other context, so it is no instance of Error here.
    throw Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? tooSlow() : error;
  } finally {
    deadline = Infinity;
  }
}

/** For a step that is repeated with the length of the text. A quick one need not look every time. */
export function checkTimeLimit(every = 1): void {
  if (++checks % every === 0 && usedSeconds() > deadline) throw tooSlow();
}

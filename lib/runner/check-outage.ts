import { stripVTControlCharacters } from "node:util";
import type { ProjectContext } from "@/lib/jobs";
import type { JobResult } from "@/lib/process";
import { isBriefOutage, OUTAGE_ASK_AFTER, type Outage, OutageError, readOutages } from "@/lib/store";
import { MINUTE, saysNoConnection, tailOf, unreachableLine } from "@/lib/text";

/** Ends before an outage is asked about: a red main's question has the output, and more ways out. */
const PATIENCE = OUTAGE_ASK_AFTER - 15 * MINUTE;

export function checkOutageOf({ chief, project }: ProjectContext): Outage | undefined {
  return readOutages(chief)[`check:${project}`];
}

/** Words alone prove nothing, as a fault in the code can print them too. Only a check of untouched main tells. */
export function mayBeOutage({ denials, output }: JobResult): boolean {
  return denials.length === 0 && unreachableLine(output) !== undefined;
}

const PASSED_TEST = /^\s*(ok \d|[✓✔√]|(--- )?PASS\b|# Subtest:|=== RUN)|(\bPASSED|\.\.\. ok)\b/;
const FAILED_ASSERTION =
  /Assertion(Failed)?Error|ERR_ASSERTION|^E\s+assert |assertion .*failed|expect\(received\)|^\s*expected:.*\n\s*(got|received|actual)\s*:/im;

/** A test's name or log may speak of a lost connection. Where an assertion fails too, main is more likely red. */
function blamesConnection(output: string): boolean {
  const lines = stripVTControlCharacters(output).split("\n");
  const rest = lines.filter((line) => !PASSED_TEST.test(line)).join("\n");
  return saysNoConnection(rest) && !FAILED_ASSERTION.test(rest);
}

/** Throws if a failed check of main has met an outage that is still worth a wait. `passedBefore`: on this very commit. */
export function throwIfOutage(ctx: ProjectContext, failed: JobResult, passedBefore: boolean): void {
  const { chief, project } = ctx;
  if (!mayBeOutage(failed) || !(passedBefore || blamesConnection(failed.output))) return;
  const known = checkOutageOf(ctx);
  if (known && !isBriefOutage(known) && chief.now() - known.since >= PATIENCE) return;
  const reason = `the check of ${project} cannot reach a server, also on untouched main`;
  throw new OutageError({ key: `check:${project}`, reason, detail: tailOf(failed.output) });
}

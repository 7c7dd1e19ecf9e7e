import { type Branch, getBranch } from "@/lib/git/branch";
import { fastForward, inTheWay, readOwnerCopy } from "@/lib/git/fast-forward";
import { dryFastForward, peekTip } from "@/lib/git/foresee";
import { contains } from "@/lib/git/history";
import { fetchTip, pushTarget } from "@/lib/git/remote";
import type { Workplace } from "@/lib/jobs/workplace";
import { divergedQuestion } from "./questions/git";
import type { Outcome } from "./types";

const REAL = { fetchTip, fastForward };
const DRY: typeof REAL = { fetchTip: peekTip, fastForward: dryFastForward };

/** Main, after it has caught up with its upstream by fast-forward; or why it could not. `dry` moves no ref. */
export async function catchUp(place: Workplace, dry = false): Promise<Branch | Outcome> {
  const { repo, settings } = place;
  const { fetchTip, fastForward } = dry ? DRY : REAL;
  const before = await getBranch(repo, place.main);
  const upstream = settings.push ? pushTarget(before) : before.upstream;
  if (!upstream) return before;
  const theirs = await fetchTip(repo, upstream, place.signal);
  // The owner may have committed, or switched branch, during the fetch.
  const main = await getBranch(repo, place.main);
  if (!theirs || (await contains(repo, main.tip, theirs))) return main;
  if (!(await contains(repo, theirs, main.tip)))
    return { kind: "ask", question: divergedQuestion(place, upstream.remote) };
  const blocked =
    (await inTheWay(repo, main, await readOwnerCopy(repo, main), theirs)) ?? (await fastForward(repo, main, theirs));
  return blocked ? { kind: "wait", on: "owner-copy", reason: blocked } : { ...main, tip: theirs };
}

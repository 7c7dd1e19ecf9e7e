import { type Finding, keyOf } from "./finding";
import { namesOf } from "./shorten";

/** A file that was deleted or an idea that was given up is over, but no work that is done. */
const GIVEN_UP = /^❌|[([](obsolete|dropped|cancell?ed|rejected|abandoned|superseded|descoped)[)\]]\P{L}*$/iu;

/**
 * How many of the marked parts are done, and which are open.
 * `hasUnmarked`: the file also lists finished work without marks, so the number of marks is not that of what is done.
 */
export function countOf(findings: Finding[], next: string[], hasUnmarked: boolean): string | undefined {
  const open = `Open: ${namesOf(next)}`;
  const marked = findings.filter(({ progress, text }) => (progress === "done" ? !GIVEN_UP.test(text) : progress));
  const parts = [...new Map(marked.map((part) => [keyOf(part.text), part])).values()];
  const done = parts.filter(({ progress }) => progress === "done").length;
  if (next.length === 0 && done > 0 && done < parts.length) return `${done} of ${parts.length} are marked as done.`;
  if (next.length === 0)
    return done > 1 && done === parts.length ? `The ${done} items that the file marks are done.` : undefined;
  if (done === 0) return open;
  if (next.length <= parts.length - done) return `${done} of ${parts.length} done. ${open}`;
  // Steps without a mark are work too, so the marks alone would give too high a share.
  return hasUnmarked ? open : `${done} done. ${open}`;
}

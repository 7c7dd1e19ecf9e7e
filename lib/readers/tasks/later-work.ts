import { progressOfHeading } from "../progress";
import { anyOf, labelOf, someOf, wordsOf } from "../words";

const LATER_WORK = anyOf(`
  future (\\S+ )?(\\S+s|work), (still )?(outstanding|remaining|pending|left)( (work|tasks|items))? (after|before|for) .+`);

/** Thoughts on the future, and lists that time has overtaken. */
const NO_WORK = someOf(`
  considerations, notes, thoughts, risks, concerns, implications, benefits, directions, goals, rules, questions, users, maintainers, contributors, sessions, agents,
  old, outdated, obsolete, stale, archived?, superseded, previous, done, completed?, not, never, rejected, dropped, out of scope`);

/** "Future games" or "Outstanding after the beta (in order)": work, whatever the rest of the heading calls it. */
export function namesLaterWork(heading: string): boolean {
  return LATER_WORK.test(labelOf(heading)) && !NO_WORK.test(wordsOf(heading)) && progressOfHeading(heading) !== "done";
}

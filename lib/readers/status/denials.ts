import { meansNothing } from "../progress";
import { anyOf, wordsOf } from "../words";

const LISTED = anyOf(
  "block(ers?|ing|ed|s), impediments, issues, problems, concerns, bugs, risks, items, tasks, questions, todos, work, steps, actions?, decisions",
);
const FILLER = anyOf(`
  is, are, us, me, we, i, there, that, of, know, to, do, be, or, and, the, this, at, for, in, so, far, yet, right, now, time, moment, present, currently,
  known, open, outstanding, further, more, other, else, additional, immediate, new, active, current, major, critical, hard, external, technical,
  planned, required, needed, pending, remain(s|ing)?, left, identified, release, progress, flight, development, project`);

const OF_A_KIND =
  /^\P{L}*none\b(?! of)|^\P{L}*(there (is|are) |currently )?no ((?!(for|on|to|of|about|with|from) )[\w/-]+,? ){0,4}(blockers?|blocking (issues|items|bugs|problems)|impediments)\b/iu;
const IS_NO_BLOCKER = /^\P{L}*(not a blocker|not blocking|non.?blocking)\)?( ?:| [-–—])/iu;
const ALL_ARE_OVER =
  /^all (\w+ ){0,2}(blockers|issues|questions) (are |were |have been )?(now )?(resolved|cleared|answered)$/;

/** "Nothing is blocking us" has only words about the list itself, while "No tests" names what is lacking. */
function denies(words: string): boolean {
  const [, negation, rest = ""] = /^(?:there (?:is|are) |currently )?(no|not|zero|none|nothing) (.+)/.exec(words) ?? [];
  const others = rest.split(" ");
  return (
    others.every((word) => LISTED.test(word) || FILLER.test(word)) &&
    (negation === "none" || negation === "nothing" || others.some((word) => LISTED.test(word)))
  );
}

export const saysItBlocksNothing = (text: string) => IS_NO_BLOCKER.test(text);

/** A count, or "None. DNS was fixed on Monday", but not "None, except DNS". */
export function namesNothing(text: string): boolean {
  if (/\b(but|except|apart from|other than|however)\b/i.test(text)) return false;
  if (/^[\d\s%()/+~]+$/.test(text) || OF_A_KIND.test(text)) return true;
  const opening = text.replace(/(?<=\p{L}{2})([.;!] | [-–—]+ ).*/u, "");
  return meansNothing(opening) || denies(wordsOf(opening)) || ALL_ARE_OVER.test(wordsOf(opening));
}

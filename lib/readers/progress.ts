import { isCommand } from "./commands";
import { means, mentions } from "./languages";
import type { Entry } from "./markdown/types";
import { anyOf, areOneTypoApart, labelOf, someOf, withoutRemark, wordsOf } from "./words";

export type Progress = "done" | "open";

const DONE = anyOf(
  "done, completed?, finished, shipped, closed, resolved, fixed, archived?, cancell?ed, dropped, rejected, abandoned, superseded, descoped, wont (do|fix)",
);
const FINISHED = anyOf(
  "(recently |already |whats |what is |what was )?(done|completed?|finished|shipped|closed|resolved|fixed)( (tasks|items|list|work|things|stuff|recently|today|this week|so far))?",
);
const OPEN = anyOf(`
  not (yet )?(started|begun|done|implemented|built|completed?|finished|ready|working|tested|deployed), to ?do, to be done, untested, waiting, in progress, wip, doing,
  ongoing, underway, started, pending, planned, planning, upcoming, next( (up|session|priority|steps?))?, queued, backlog, open, blocked, on hold, paused, deferred,
  partial(ly)?( \\w+)?, half done, ready to (plan|start|execute|begin|implement), incomplete, unfinished, missing, stub(bed)?, broken, failing, (in|needs) \\w+`);
const WORKS = anyOf(
  "implemented, built, merged, deployed, released, live, working, works, pass(ing|ed)?, verified, validated, accepted, delivered, landed, published, ready, stable, ok, yes",
);

const isDone = (words: string) => DONE.test(words) || means("done", words);
const isOpen = (words: string) =>
  OPEN.test(words) || means("next", words) || means("doing", words) || means("partial", words);

const STATE = someOf(`
  completed?, done, finished, shipped, ready, working, works, runs, running, live, deployed, released, implemented, functional, operational, stable,
  in (progress|development|testing), underway, paused, on hold, blocked, pass(es|ing|ed), green, beta, currently, so far, pending, merged, landed, resolved,
  ended, stopped, frozen, archived, abandoned, discontinued, deprecated`);

/** It says how far something is, by a word or a share. */
export function speaksOfState(text: string): boolean {
  const words = wordsOf(text);
  return (
    /\d ?%|(?<![\d/])\d{1,3}( ?\/ ?| of )\d{1,3}(?![\d/])/.test(text.slice(0, 300)) ||
    STATE.test(words) ||
    (["done", "works", "doing", "progress"] as const).some((meaning) => mentions(meaning, words))
  );
}

const NOTHING = anyOf(`
  (currently )?(none|nothing)( (yet|known|identified|reported|open|active|currently|so far|right now|for now|at (the moment|this time|present)|today|here|to do|blocking|pending|outstanding|in (progress|flight)))*,
  (there are |currently )?no( (known|current|active|open|major|critical|hard|technical|pending))*( (blockers?|(blocking )?issues|bugs|concerns|items|tasks|questions|todos)( or \\w+)?)?( (yet|currently|identified|known|remain(ing)?|so far|right now|for now|at (the moment|this time|present)))*,
  not blocked, n a, tbd, nil, empty, etc, and (much )?more, and so on`);

/** "None.", "n/a" or a dash: what people write to say that a list is empty. */
export function meansNothing(text: string): boolean {
  if (/^[\p{P}\p{S}\p{M}\s]*$/u.test(text)) return true;
  const words = labelOf(text);
  return !/\d/.test(text) && (NOTHING.test(words) || means("nothing", words));
}

const DONE_MARK = /[✅✔✓☑🟢]|\[x\]/iu;
const OPEN_MARK = /[⬜☐🔲◻⏳⌛🔄🚧🔜⏸❌🟡🟠🔴📋⚪⭕⚠]|\[ \]/u;

/** A heading that says "done", and nothing else. */
export function meansFinished(text: string): boolean {
  const words = labelOf(text);
  return FINISHED.test(words) || isDone(words) || /^[✅✔✓☑]\uFE0F?$/u.test(text);
}

const DONE_WORDS =
  "done complete completed finished fixed closed shipped resolved archived erledigt hecho feito terminado completado concluido готово сделано";
const withoutDoubles = (word: string) => word.replace(/(.)\1+/gu, "$1");

/** "DOEN", "Complited tasks" or "Done ones": a heading that `meansFinished` misses by little. */
export function nearlyMeansFinished(text: string): boolean {
  const words = labelOf(text).replace(
    /^(already|recently|all) | (tasks?|items|list|work|stuff|things|ones|features|bugs|issues|to ?dos?|so far)$/g,
    "",
  );
  if (meansFinished(text) || words === "fixes") return false;
  // A long word is still known by its consonants.
  const consonantsOf = (word: string) => withoutDoubles(word.replace(/[aeiouy]/g, ""));
  return DONE_WORDS.split(" ").some(
    (done) =>
      done[0] === words[0] &&
      (areOneTypoApart(withoutDoubles(words), withoutDoubles(done)) ||
        (done.length > 7 && done.endsWith("ed") && consonantsOf(words) === consonantsOf(done))),
  );
}

/** "🚧 = In progress", a line of a legend. */
export function namesOnlyAState(text: string): boolean {
  return (
    /^[^\p{L}\d]+[\p{L} ]+$/u.test(text) &&
    !/^\P{L}*(in|needs|partial\w*) (?!progress)/iu.test(text) &&
    isOpen(labelOf(text))
  );
}

/** What a table's cell, or the value of "Status:", says. Its first words count more than its emoji. */
export function progressOfValue(text: string): Progress | null {
  const share = /^[^\p{L}\d]*(\d+) ?(?:%|\/ ?(\d+)(?![\d/]))/u.exec(text);
  // "✅ 131/134 pass" is a result.
  if (share) return Number(share[1]) >= Number(share[2] ?? 100) || /[✅✔✓]/u.test(text) ? "done" : "open";
  const stated = withoutRemark(text.slice(0, 200));
  if (
    !DONE_MARK.test(text) &&
    /\w.* (pending|not yet|in progress|outstanding|remains?|to ?do|untested)\b/i.test(stated)
  )
    return "open";
  const words = labelOf(text.replace(/\bnext\.?js/i, "nextjs")).split(" ");
  for (const count of [3, 2, 1]) {
    const opening = words.slice(0, count).join(" ");
    if (isOpen(opening)) return DONE_MARK.test(text) && /^(in|needs) (?!progress)/.test(opening) ? "done" : "open";
    if (isDone(opening) || means("ruledOut", opening)) return "done";
    // "🚧 Ready" is ready to be begun.
    if (WORKS.test(opening) || means("works", opening))
      return /[⬜⏳🔄🚧🔜📋]/u.test(text) && !DONE_MARK.test(text) ? "open" : "done";
  }
  if (
    DONE_MARK.test(text) ||
    /^(skipped|removed|obsolete|n a|not needed|(code|feature) complete)\b/.test(words.join(" "))
  )
    return "done";
  return OPEN_MARK.test(text) || /^no$/i.test(text) ? "open" : null;
}

const DATE_WORDS = / (on|in|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*$/;
const SEPARATOR = /\s[-–—|→]+\s|[:：]\s|[()（）[\]]|\p{Extended_Pictographic}|[✓]/u;

/** The state that is written after a name: "Search (done)", "Phase 2 — in progress", "Export COMPLETE". */
export function progressAfterName(text: string): Progress | null {
  if (/(?<![\d.])\d\d?(\.\d+)? ?% (complete|done)/i.test(text.slice(-300))) return "open";
  if (/\(100 ?%( (complete|done))?\)\P{L}*$/iu.test(text.slice(-300))) return "done";
  const parts = text.slice(-300).split(SEPARATOR).map(labelOf).filter(Boolean);
  const shouted = /\p{Ll}.* (DONE|COMPLETED?|SHIPPED)\P{L}*$|\d [Cc]ompleted?(:|\P{L}*$)/u.test(text.slice(-100))
    ? ["done"]
    : [];
  const states = [...parts.slice(1), ...shouted].map((part) => part.replace(DATE_WORDS, ""));
  if (states.some((part) => isOpen(part) && !/^(in|needs) (?!progress|review|arbeit)|^planning/.test(part)))
    return "open";
  return states.some((part) => isDone(part)) ? "done" : null;
}

export function progressOfHeading(text: string): Progress | null {
  return (
    progressAfterName(text) ??
    (/[✅✔✓☑]|^~~.*~~$|\((released|implemented|merged)\b/iu.test(text)
      ? "done"
      : /[⬜⏳🚧]/u.test(text)
        ? "open"
        : null)
  );
}

const STRUCK =
  /^~~[^~]+~~(\.?$|\s*([-–—→:(✅]|\**(done|fixed|resolved|complete|shipped|no longer|not needed|obsolete|dropped)))|^~~[^~]{25,}~~|^~[^~\s][^~]{3,}[^~\s]~($|\s)/i;
const TICKED_FIRST =
  /^(\**\p{L}+ [\d.]+:\** )?\**\(?[✅✔✓☑☒]|^x \d{4}-|^\**(([A-Z]{3,8}[*:\s]+)?(?<!(NOT|HALF|PARTLY|ALMOST|MOSTLY|WHEN)\W+)DONE|SHIPPED|RESOLVED|FIXED)\b/u;
const TICKED_LAST =
  /\((RESOLVED|DONE|FIXED)\b|(\p{Ll}\P{L}+(DONE|FIXED)|[.\s]\s+Done\b( \(.*\))?|-- ?done)\P{L}*$|\{cm:|([✅✔✓]\uFE0F?( \d{4}-[\d-]{5})?| \[[xX]\]|@(done|cancell?ed)(\(.{0,30}\))?)[*.!]*$/u;

const ENDS_IN_DONE = /^[^:;,]{1,60}\p{L} done$/u;
const ONLY_SPEAKS_OF_DONE =
  /\b(be|is|are|gets?|as|to|not|if|when|once|until|after|almost|half|\w+ly|needs?|what\S*|things|work|mark\w*)\b/i;

/** A few words that brackets, bold, a dash or a colon set off from the rest of their line. */
const FIRST_TAG = /^[*[(]*(\p{L}{2,12})(?:\](?!\()|[):]|\*\*| [-–—] |[?!]$)/u;
const LAST_TAG = /.*(?: [-–—=>/]+ |[([（]|(?: \*\*|: )(?=[Dd]one))([^([（*]{2,30}?)[)\]）*.!]*$/;
const DONE_TAG = anyOf(
  "(done|completed|finished|shipped|fixed|resolved)( (in|on)( v)?)?, done by \\S+, ok, wont ?(fix|do), not needed( any ?more)?, no longer needed, obsolete, cancell?ed, dropped",
);

/** Ticked, struck through, or marked as done in words. */
export function isFinished({
  text: first,
  box,
  wrapped = [],
}: Pick<Entry, "text" | "box"> & { wrapped?: string[] }): boolean {
  const text = first.startsWith("~~") ? [first, ...wrapped].join(" ") : first;
  if (box === "ticked" || box === "dashed") return true;
  if (box === "open") return /^~~[^~]+~~$/.test(text);
  // "🟢" alone is as often a low priority.
  if (text.startsWith("🟢") && /\b(done|completed?|finished)\b/i.test(text.slice(4, 200))) return true;
  const [opening, ending] = [text.slice(0, 300), text.slice(-300)];
  const [head = "", tail = ""] = [FIRST_TAG.exec(opening)?.[1], LAST_TAG.exec(ending.slice(-60))?.[1]];
  return (
    STRUCK.test(text) ||
    TICKED_FIRST.test(opening) ||
    TICKED_LAST.test(ending) ||
    (ENDS_IN_DONE.test(ending) && !ONLY_SPEAKS_OF_DONE.test(ending) && !isCommand(text)) ||
    DONE_TAG.test(wordsOf(head)) ||
    DONE_TAG.test(wordsOf(tail).replace(/^complete$/, "done")) ||
    means("done", wordsOf(tail))
  );
}

/** "- [ ] Fax — DROPPED": the box was left as it is. */
export function saysItIsOver(text: string): boolean {
  return /(^|[-–—:([] ?|\*\*)(DROPPED|CANCELL?ED|SKIPPED|WON'?T ?(FIX|DO)|OBSOLETE|SUPERSEDED|DONE|N\/A)\b|[([](dropped|cancell?ed|skipped|obsolete|done)[)\]]|^~~[^~]+~~|(?<!\b(as|to|is|not|when))(?<=[a-z)]) DONE$/.test(
    text,
  );
}

/** An empty box, or an emoji that stands for one. */
export function isMarkedOpen(entry: Pick<Entry, "text" | "box">): boolean {
  return !isFinished(entry) && (entry.box !== null || /^\**[⬜☐🔲◻⏳⌛🔄🚧🔜]/u.test(entry.text));
}

/** A state that `progressOfValue` takes for open says so outright. "⚠️" or "80%" may as well be a result or a rating. */
export function saysItIsOpen(state: string): boolean {
  const words = wordsOf(state);
  return (
    /[⬜☐🔲◻⏳⌛🔄🚧🔜📋⚪⭕]|\[ \]|^\P{L}*\b0 ?%|^[-–—]?$/u.test(state) ||
    [3, 2, 1].some((count) => isOpen(words.split(" ").slice(0, count).join(" "))) ||
    /\b(pending|not yet|in progress|to ?do)\b/.test(words)
  );
}

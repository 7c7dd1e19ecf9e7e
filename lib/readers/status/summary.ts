import type { Section } from "../markdown/types";
import { meansFinished, speaksOfState } from "../progress";
import { someOf, wordCount, wordsOf } from "../words";
import { countOf } from "./counts";
import type { Finding } from "./finding";
import type { History } from "./log";
import type { Passage } from "./passages";
import { shortenWithOutcome } from "./shorten";
import { isOpening, STATED, weightOf } from "./weight";

export const MAX_SUMMARY = 400;
const MAX_PASSAGES = 3;
/** Below this weight a passage is shown only for want of any other. */
const TELLING = 3.5;
/** A status of fewer characters leaves room for weaker passages. */
const SHORT = 60;
const HALTED = /paused|hold|blocked|archived|abandoned/i;
const BETWEEN = " · ";

type Weighed = Passage & { weight: number };

/**
 * The two or three passages that say most about the present, and whether the file gives them as its state.
 * No one rule finds that passage in every file, and a second true statement does less harm than a missing one.
 */
export function summaryOf(
  passages: Passage[],
  history: History,
  findings: Finding[],
  open: string[],
): { text: string; stated: boolean } | null {
  const ranked = rank(passages, history);
  const word = ranked.find(({ weight, text, finished }) => weight >= STATED && !finished && saysLittle(text));
  const telling = ranked.filter((passage) => passage.weight >= TELLING && passage !== word && standsAlone(passage));
  const [best] = telling;
  // A list of what is finished would read as if all were.
  const isFair = !best?.finished || open.length === 0;
  const stated =
    best !== undefined && best.weight >= STATED && isFair && (best.form !== "field" || speaksOfState(best.text));
  const isPlain = best?.form === "prose" && best.home === null && best.depth === 0 && speaksOfState(best.text);
  const isUnderWay = best?.topic === "doing" && !findings.some(({ progress }) => progress === "done");
  const isSaid = stated || isPlain || isUnderWay || (word !== undefined && !isTrueOfAny(word.text));
  const hasUnmarked = passages.some(({ unmarked }) => unmarked);
  const count = isSaid ? undefined : countOf(findings, open, hasUnmarked);

  const least = !stated && !isPlain ? TELLING : stated && best.text.length < SHORT ? TELLING + 1 : STATED - 1;
  const others = telling.slice(1).filter(({ weight }) => weight >= least);
  // Where the file gives nothing as its state, how it opens is safer than a second passage from far down.
  const opening = stated || (word && !count) ? undefined : passages.find(isOpening);
  const isAside = best?.finished || best?.form === "heading" || (best?.form === "prose" && best.depth > 0);
  const own = (isAside ? [opening, best] : [best, opening]).flatMap((each) => each ?? []);
  const first = [...leadOver(best, passages, history), ...own];
  const chosen = distinct([...first, ...others], count || (word && !stated) ? MAX_PASSAGES - 1 : MAX_PASSAGES);
  const showsWord = word && (!stated || HALTED.test(word.text) || (open.length === 0 && meansFinished(word.text)));
  const texts = [...(showsWord ? [word] : []), ...chosen].map((passage, at, all) =>
    all.slice(0, at).some(({ home }) => home === passage.home) ? bare(passage) : shown(passage, history, open),
  );
  if (texts.length === 0 && !count) return ranked[0] ? { text: fit([ranked[0].text], count), stated: false } : null;
  return { text: fit(texts, count), stated: stated || isUnderWay || word !== undefined || count !== undefined };
}

const CHORES = someOf(
  "house ?keeping, clean ?ups?, tidy(ing)?( up)?, chores?, hygiene, (repo|repository|routine) maintenance",
);

/** The undated statement at the top comes before the newest entry if that is on tidying up, or is no part of a log. */
function leadOver(best: Passage | undefined, passages: Passage[], { newest, old }: History): Passage[] {
  if (!newest || best?.home !== newest) return [];
  const above = passages.filter((each) => (each.home?.line ?? -1) < newest.line && isOpening(each));
  const state = above.find(({ text }) => speaksOfState(text));
  const lead = CHORES.test(wordsOf(newest.name)) ? (state ?? above[0]) : old.size === 0 ? state : undefined;
  return lead ? [lead] : [];
}

/** "Active" or "In progress". */
function isTrueOfAny(text: string): boolean {
  return /^\P{L}*(in.progress|on track|not started|ready to \w+|in development|active( development)?|executing|planning|ongoing)\P{L}*$/iu.test(
    text,
  );
}

function saysLittle(text: string): boolean {
  return (wordCount(text) < 2 && !/\d/.test(text)) || isTrueOfAny(text);
}

/** A word or two do so only as the file's own statement. */
function standsAlone({ text, form, weight, topic, finished }: Weighed): boolean {
  if (wordCount(text) > 2 || topic === "doing") return true;
  if (weight >= STATED) return !saysLittle(text) && !finished;
  return /\d/.test(text) || (form === "prose" && speaksOfState(text)) || (finished === true && wordCount(text) > 1);
}

function rank(passages: Passage[], history: History): Weighed[] {
  const homes = new Set<Section | null>();
  return passages
    .map((passage) => {
      const opens = passage.form !== "heading" && passage.form !== "title" && !homes.has(passage.home);
      const weight = weightOf(passage, opens, history);
      if (opens && weight > 0 && passage.form !== "field" && passage.form !== "status") homes.add(passage.home);
      return { ...passage, weight };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
}

/** Passages from different places, since those of one section tend to go on about the same thing. */
function distinct(ranked: Passage[], most: number): Passage[] {
  const chosen: Passage[] = [];
  const isShort = ({ form, text }: Passage) => form !== "list" && (form !== "prose" || text.length < SHORT);
  for (const passage of ranked) {
    if (chosen.length === most) break;
    const repeats = (other: Passage) =>
      other.text === passage.text ||
      (other.home === passage.home && !isShort(other) && !isShort(passage)) ||
      (other.topic === "past" && passage.topic === "past");
    if (!chosen.some(repeats)) chosen.push(passage);
  }
  return chosen.filter(({ text }, at) => !chosen.slice(0, at).some((other) => saysMostOf(other.text, text)));
}

function saysMostOf(text: string, other: string): boolean {
  const [said, words] = [wordsOf(text), wordsOf(other).split(" ")];
  return words.filter((word) => said.includes(word)).length > words.length * 0.7;
}

/** Without a drawn progress bar. */
function bare({ text }: Passage): string {
  return text.replace(/[:：]$|\[?[█▓▒░■□▰▱]{3,}\]? ?|\[[=#> -]{5,}\] ?/g, "");
}

/** With what its heading says of it. */
function shown(passage: Passage, { newest, phase }: History, open: string[]): string {
  const { topic, form, home, finished } = passage;
  const own = bare(passage);
  // Without their boxes, the open steps of a phase would read as achieved.
  if (home && home === phase && form === "list" && open.some((step) => own.startsWith(`${step};`))) return home.name;
  if (home && (home === newest || home === phase)) {
    const rest = home.name.replace(/\b(session|update|status|current|latest|entry|log|[ap]m|utc)\b/gi, "");
    return wordCount(rest) < 2 && home === newest ? own : `${home.name}: ${own}`;
  }
  if (form !== "list") return own;
  return topic === "doing"
    ? `In progress: ${own}`
    : finished && (open.length > 0 || topic === "past" || !speaksOfState(own))
      ? `Done: ${own.replace(/[✅✔✓]\uFE0F? ?/gu, "")}`
      : own;
}

/** Each leaves some room for the next. A third is shown only if it needs no cut. */
function fit(passages: string[], count: string | undefined): string {
  const texts: string[] = [];
  let room = MAX_SUMMARY - (count ? count.length + BETWEEN.length : 0);
  for (const [at, passage] of passages.entries()) {
    const kept = at === 0 ? Math.min(passages[1]?.length ?? 0, room * 0.45) + BETWEEN.length : 0;
    const text = shortenWithOutcome(passage, Math.floor(room - kept));
    if (at > 1 && (room < SHORT / 2 || text.endsWith("…"))) break;
    texts.push(text);
    room -= text.length + BETWEEN.length;
  }
  return [...texts, ...(count ? [count] : [])].join(BETWEEN);
}

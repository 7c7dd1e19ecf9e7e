import { clip, listOf } from "@/lib/text";
import type { Section } from "../markdown/types";
import { meansFinished, speaksOfState } from "../progress";
import { wordCount, wordsOf } from "../words";
import { type Finding, keyOf } from "./finding";
import type { History } from "./log";
import type { Passage } from "./passages";
import { STATED, weightOf } from "./weight";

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
  const count = isSaid ? undefined : countOf(findings, open);

  const least = !stated && !isPlain ? TELLING : stated && best.text.length < SHORT ? TELLING + 1 : STATED - 1;
  const chosen = distinct(
    telling.filter((passage) => passage === best || (passage.weight >= least && wordCount(passage.text) > 2)),
    count ? MAX_PASSAGES - 1 : MAX_PASSAGES,
  );
  const showsWord = word && (!stated || HALTED.test(word.text) || (open.length === 0 && meansFinished(word.text)));
  const texts = [...(showsWord ? [word] : []), ...chosen].map((passage, at, all) =>
    all.slice(0, at).some(({ home }) => home === passage.home) ? bare(passage) : shown(passage, history, open),
  );
  if (count) texts.push(count);
  if (texts.length === 0) return ranked[0] ? { text: ranked[0].text, stated: false } : null;
  return { text: fit(texts), stated: stated || isUnderWay || word !== undefined || count !== undefined };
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
function distinct(ranked: Weighed[], most: number): Weighed[] {
  const chosen: Weighed[] = [];
  const isShort = ({ form, text }: Passage) => form !== "list" && (form !== "prose" || text.length < SHORT);
  for (const passage of ranked) {
    if (chosen.length === most) break;
    const words = wordsOf(passage.text);
    const repeats = (other: Passage) =>
      wordsOf(other.text).includes(words) ||
      (other.home === passage.home && !isShort(other) && !isShort(passage)) ||
      (other.topic === "past" && passage.topic === "past");
    if (!chosen.some(repeats)) chosen.push(passage);
  }
  return chosen;
}

/** Without a drawn progress bar. */
function bare({ text }: Passage): string {
  return text.replace(/[:：]$|\[?[█▓▒░■□▰▱]{3,}\]? ?|\[[=#> -]{5,}\] ?/g, "");
}

/** With what its heading says of it. */
function shown(passage: Passage, { newest, phase }: History, open: string[]): string {
  const { topic, form, home, finished } = passage;
  const own = bare(passage);
  if (home && (home === newest || home === phase)) {
    const rest = home.name.replace(/\b(session|update|status|current|latest|entry|log|[ap]m|utc)\b/gi, "");
    return wordCount(rest) < 2 && home === newest ? own : `${home.name}: ${own}`;
  }
  if (form !== "list") return own;
  return topic === "doing"
    ? `In progress: ${own}`
    : finished && (open.length > 0 || topic === "past")
      ? `Done: ${own}`
      : own;
}

/** Each gets an equal share of the room that the shorter ones leave, and the first twice that. */
function fit(texts: string[]): string {
  const shares = texts.map((text, at) => ({ text, share: at === 0 ? 2 : 1 }));
  let room = MAX_SUMMARY - BETWEEN.length * (texts.length - 1);
  let left = texts.length + 1;
  for (const each of shares.toSorted((a, b) => a.text.length / a.share - b.text.length / b.share)) {
    each.text = clip(each.text, Math.floor((room * each.share) / left));
    room -= each.text.length;
    left -= each.share;
  }
  return shares.map(({ text }) => text).join(BETWEEN);
}

function countOf(findings: Finding[], next: string[]): string | undefined {
  const open = `Open: ${listOf(
    next.map((step) => clip(step, 60)),
    3,
  )}`;
  const marked = findings.filter(({ progress }) => progress !== null);
  const parts = [...new Map(marked.map((part) => [keyOf(part.text), part])).values()];
  const done = parts.filter(({ progress }) => progress === "done").length;
  if (next.length === 0 && done > 0 && done < parts.length) return `${done} of ${parts.length} are marked as done.`;
  if (next.length === 0)
    return done > 1 && done === parts.length ? `The ${done} items that the file marks are done.` : undefined;
  if (done === 0) return open;
  // Steps without a mark are work too, so the marks alone would give too high a share.
  return next.length > parts.length - done ? `${done} done. ${open}` : `${done} of ${parts.length} done. ${open}`;
}

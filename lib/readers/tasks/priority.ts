import type { Prio } from "@/lib/types";
import { type Meaning, means, mentions } from "../languages";
import { anyOf, labelOf, readPair, someOf, withoutRemark, wordCount, wordsOf } from "../words";

const PRIORITY = someOf("pri(o|ority|orities)?, importance");
const HIGH = someOf("high(est|er)?, top, critical, urgent");
const LOW = someOf("low(est|er)?");
const MEDIUM = someOf("med(ium)?, mid, normal");
/** These need no "priority" beside them. */
const URGENT = anyOf("(critical|urgent)( (bugs?|issues?|fixes|tasks?|items?|to ?dos?))?");
const CAN_WAIT = anyOf("nice to haves?( features)?");

const isUrgent = (words: string) =>
  means("urgent", words) || (wordCount(words) === 2 && mentions("urgent", words) && mentions("task", words));

const RANK = /^[^\p{L}\d]*(?:P|(?:prio\p{L}*|приоритет|优先级) ?)(\d)(?![\p{L}\d]|\.\d)/iu;

/** "P0" to "P9" or "Priority 1" at the start. */
export function rankOf(text: string): number | null {
  const rank = RANK.exec(text.slice(0, 40))?.[1];
  return rank === undefined ? null : Number(rank);
}

/** What a few words say of a priority, if that is what they are about: "High priority", "P2", "Urgent". */
export function prioOfName(text: string): Prio | undefined {
  const words = wordsOf(text);
  const rank = rankOf(text);
  const isNamed = rank !== null || PRIORITY.test(words) || mentions("priority", words);
  const says = (english: RegExp, meaning: Meaning) =>
    isNamed
      ? english.test(words) || mentions(meaning, words)
      : (wordCount(words) === 1 && english.test(words) && words !== "top") || means(meaning, words);
  if (wordCount(words) <= 5) {
    if (says(MEDIUM, "medium")) return "medium";
    if (says(LOW, "low") || CAN_WAIT.test(words)) return "low";
    if (says(HIGH, "high") || URGENT.test(words) || isUrgent(words)) return rank === 2 ? "medium" : "high";
  }
  return rank === null ? undefined : rank < 2 ? "high" : rank === 2 ? "medium" : "low";
}

/** The priority that a heading or an item gives in a tag, before a colon or dash, or in brackets at its end. */
export function prioOfLine(line: string): Prio | undefined {
  const text = line.slice(0, 400);
  const tags = [...text.matchAll(/[[(（]([^[\]()（）]{1,40})[\])）](?!\()/g)].map(([, tag = ""]) => tag);
  const [head = "", ...rest] = text.split(/ [-–—|/]+ |[:：] ?/);
  const field = /\b(?:prio|priority)\b\W{1,6}(\w+)/i.exec(rest.length > 0 ? text : "")?.[1];
  const marked = /(?:^| )[!#@](important|urgent|critical|high|low)\b/i.exec(text)?.[1];
  if (marked) return /low/i.test(marked) ? "low" : "high";
  return [...tags, head, ...(field ? [field] : []), ...rest.slice(-1).filter((end) => wordCount(end) <= 2)]
    .filter((part) => rankOf(part) !== null || isOnlyAPriority(part))
    .map(prioOfName)
    .find(Boolean);
}

/** A heading may say more: "High priority (core)", "Low priority UI work". */
export function prioOfHeading(name: string): Prio | undefined {
  const named = /^\P{L}*((?:high|medium|low)\w*[ -]prio\w*)/iu.exec(name.slice(0, 100))?.[1];
  return prioOfLine(name) ?? prioOfLine(named ?? withoutRemark(name));
}

const FILLER =
  /\b(pri(o|ority|orities)?|importance|[iv]+|tasks?|items?|to ?dos?|features?|bugs?|issues?|fixes|improvements?|nice to haves?|p)\b/g;

/** "High priority tasks", and not "Show high priority mail first". */
export function isOnlyAPriority(text: string): boolean {
  const words = wordsOf(text);
  const most = mentions("priority", words) && !PRIORITY.test(words) ? 4 : isUrgent(words) ? 2 : 1;
  return wordCount(words.replace(FILLER, "")) <= most && prioOfName(text) !== undefined;
}

/** "Priority: high" among the lines of a task, or a table's column of that name. */
export function prioOfFields(body: string): Prio | undefined {
  for (const line of body.split("\n", 30)) {
    const pair = readPair(line.slice(0, 100).replaceAll("*", ""));
    const label = labelOf(pair?.label ?? "");
    if (pair && (/^prio(rity)?$/.test(label) || means("priority", label)))
      return prioOfName(pair.value.split(/ [-–—|(]/)[0] ?? "");
  }
  return undefined;
}

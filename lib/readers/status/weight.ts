import { dateIn } from "../dates";
import { mentions } from "../languages";
import { meansFinished, speaksOfState } from "../progress";
import { topicOf } from "../topics";
import { readPair, someOf, wordCount, wordsOf } from "../words";
import { type History, isPhase } from "./log";
import type { Passage } from "./passages";

/** From this weight on, the file gives a passage as its state. */
export const STATED = 7;

const TOP_LINES = 25;

const THE_WHOLE = someOf(
  "project, app(lication)?, system, mvp, everything, all, overall, phases?, milestones?, sprint, release, production, v, ready (for|to)",
);

/** What a passage weighs by its standing, what it gains if it opens its section, and how much its own words count. */
const WEIGHTS = {
  status: [10, 0, 0.5],
  closingStatus: [4, 0, 1.2],
  underStatus: [6, 2, 0.5],
  underPartOfStatus: [3.5, 2, 0.5],
  inNewestEntry: [4, 3, 0.25],
  inCurrentPhase: [3, 2, 0.25],
  underWay: [3.5, 2, 0],
  openingField: [4, 0, 1],
  opening: [2.5, 1, 1],
  claimUnderStatus: [3.5, 0, 1],
  title: [2.5, 0, 1],
  claim: [1.5, 0, 1],
  finishedWork: [0, 4, 0.25],
  about: [1.5, 2, 0.5],
  list: [0, 1, 0.8],
  prose: [0.5, 0.5, 1],
  aside: [0, 0, 0.5],
  remarkOnDate: [0, 0, 1],
} satisfies Record<string, [base: number, opens: number, words: number]>;

type Standing = keyof typeof WEIGHTS;

interface Said {
  /** It says how far something is. */
  ofState: boolean;
  /** It names the project, a phase or a release. */
  ofWhole: boolean;
}

/** How likely a passage is to say how the whole project stands now: by where it stands, and by what it says. */
export function weightOf(passage: Passage, opensItsSection: boolean, history: History): number {
  const { text } = passage;
  if (isOnlyData(text)) return 0;
  const words = wordsOf(text);
  const ofState = speaksOfState(text);
  const ofWhole = THE_WHOLE.test(words) || mentions("phase", words) || mentions("whole", words);
  const standing = standingOf(passage, { ofState, ofWhole }, history);
  if (standing === null) return 0;
  const [base, opens, perWord] = WEIGHTS[standing];
  return base + (opensItsSection ? opens : 0) + perWord * (ofState ? (ofWhole ? 3.5 : 2) : 0);
}

/** A statement at the top of the file, which tells of no single stretch of the past. */
export function isOpening({ text, form, topic, depth, home, finished, closing }: Passage): boolean {
  const isAtTheTop = home === null || (home.line < TOP_LINES && !isPhase(home) && depth < 2);
  const isStatement = form === "prose" || (form === "list" && !finished && speaksOfState(text));
  return isAtTheTop && isStatement && !closing && topic !== "past" && wordCount(text) > 4 && !isOnlyData(text);
}

function standingOf(passage: Passage, said: Said, { newest, old, phase }: History): Standing | null {
  const { text, form, topic, depth, topicDepth, home, closing } = passage;
  if (form === "title" || form === "heading") return said.ofState ? standingOfHeading(passage, said) : null;
  if (topic === "meta" && form !== "status") return wordCount(readPair(text)?.value ?? "") > 2 ? "remarkOnDate" : null;
  // A lone dated section far down is a note, and no log.
  if (home !== null && home === newest && old.size === 0 && home.line > 2 * TOP_LINES) return "inCurrentPhase";
  if (home !== null && home === newest) return form === "status" && depth === 0 ? "underStatus" : "inNewestEntry";
  if (home !== null && home === phase) return "inCurrentPhase";
  if (form === "status" && depth === 1 && topic === "about") return "underStatus";
  if (form === "status" && (depth === 0 || closing)) return depth === 0 ? "status" : "closingStatus";
  // "Author: Sam" under "Status".
  if (form === "field" && topic === "summary" && !said.ofState && !said.ofWhole && wordCount(text) < 6) return "aside";
  if (topic === "summary" && topicDepth === 0) return depth === 0 ? "underStatus" : "underPartOfStatus";
  if (topic === "doing") return topicDepth === 0 && depth < 2 ? "underWay" : null;
  switch (form) {
    case "status":
      return "aside";
    case "field":
      if (depth === 1 && /\b(status|summary)$/i.test(home?.name ?? "")) return "prose";
      return depth === 0 && (home === null ? said.ofState || said.ofWhole : topic === "about" && said.ofState)
        ? "openingField"
        : "aside";
    case "list":
      if (topicDepth > 0 || depth > 2) return null;
      return topic === "past" ? "finishedWork" : home === null ? "opening" : "list";
    case "prose":
      if (depth === 0 && (topic === null || topic === "about")) return topic ?? "opening";
      if (depth === 0 && topic === "past" && said.ofState && said.ofWhole) return "about";
      return depth < 2 ? "prose" : "aside";
  }
}

function standingOfHeading({ text, form, topic, depth, home }: Passage, { ofWhole }: Said): Standing | null {
  if (form === "title") {
    const namesTheFile =
      /(status|report|progress|tracker|log)$/.test(wordsOf(text)) || (topicOf(text) === "summary" && !readPair(text));
    const exclaims = /!|\p{Lu}{4}\P{L}*$/u.test(text);
    return (ofWhole || exclaims) && !namesTheFile ? "title" : null;
  }
  if (depth > 0 || !isClaim(text) || (home !== null && topic === null)) return null;
  return topic === "summary" ? "claimUnderStatus" : ofWhole ? "claim" : null;
}

/** "Phase 2 is complete", and not "Shipped milestones" or "Ready for:". */
function isClaim(heading: string): boolean {
  return (
    !meansFinished(heading) &&
    !/^\P{L}*(\S+ )?(completed|working|implemented|finished) \p{L}+s$/iu.test(heading) &&
    !/\?|:$|\b(for|to|by \w+)$/i.test(heading) &&
    (topicOf(heading) === null || /^\P{L}*\p{L}+ ?\d/u.test(heading) || /\p{Lu}{4}/u.test(heading))
  );
}

/** A date, an address, a placeholder, a question, or how things were before. */
function isOnlyData(text: string): boolean {
  const value = readPair(text)?.value || text;
  return (
    /^see /i.test(value) ||
    /\?$|^(before|previously|was) ?:|^\/\w+\//i.test(text) ||
    (wordCount(value) < 3 && dateIn(value) !== null && !speaksOfState(value)) ||
    (/^(https?:\/\/\S+|[\w-]+(\.[a-z]{2,})+|\S*\/\S*\p{L}\S*|unknown|tbd)$/iu.test(value.slice(0, 200)) &&
      /^[ -~]+$/.test(value))
  );
}

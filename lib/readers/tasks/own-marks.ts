import { normalizeLines } from "@/lib/orders";
import { progressOfValue } from "../progress";
import { anyOf, labelOf, wordCount } from "../words";
import { isOnlyAPriority, prioOfName } from "./priority";

/** How a line that opens with a mark is written in Markdown. */
type Spelling = { box: "[ ]" | "[x]"; tag: string };

const LEGEND_LINES = 30;
const MARK = String.raw`\[[^\]]\]|[-+*/\\!?~>@%&^x.o]`;
const QUOTED = String.raw`['"\x60(]?(${MARK})['"\x60)]?`;
const MARK_FIRST = new RegExp(String.raw`^${QUOTED}(?: *(?:[=:–—]|-+>?|=>|means?) *| +)(\p{L}.{0,40})$`, "u");
const MARK_LAST = new RegExp(String.raw`^(\p{L}[\p{L} ]{0,30}) *[=:] *${QUOTED}$`, "u");
const OPENS_WITH_MARK = new RegExp(String.raw`^([ \t]*)(?:[-*] (?=\[))?(${MARK})(?:(?<=\]) *| +)(?=\S)`, "u");
const COMMENT = /^\s*(#+|\/\/|;+|>) */;

const STATE = anyOf(`
  (not |partly |partially |half )?(done|started|begun|completed?|finished|implemented|fixed), to ?do, to be done, open, new, pending, planned, in.progress, doing, wip, ongoing,
  working on( it)?, partial, blocked, waiting, on hold, postponed, deferred, cancell?ed, dropped, rejected, wont (do|fix), maybe, idea, bug, question, important`);

/** A file whose legend gives marks of its own, such as "+ done", with boxes in their place. */
export function withOwnMarksAsBoxes(text: string): string {
  const top = normalizeLines(text.slice(0, 4000)).slice(0, LEGEND_LINES).map(definitionsIn);
  const start = top.findIndex((definitions) => definitions.length > 0);
  const length = top.slice(start).findIndex((definitions) => definitions.length === 0);
  const end = length < 0 ? top.length : start + length;
  const marks = new Map(top.slice(start, end).flat());
  const boxes = new Set([...marks.values()].map(({ box }) => box));
  if (start < 0 || boxes.size < 2) return withOtherTicks(text);
  // Beside boxes, a dash that the legend takes for granted would be a note.
  if (!marks.has("-") && [...marks.keys()].some((mark) => mark.length === 1)) marks.set("-", { box: "[ ]", tag: "" });
  return normalizeLines(text)
    .map((line, at) => {
      // As a quote, the legend is a remark, and heads nothing.
      if (at >= start && at < end) return `> ${line.replace(COMMENT, "")}`;
      const [lead = "", indent = "", mark = ""] = OPENS_WITH_MARK.exec(line) ?? [];
      const spelling = marks.get(mark);
      // Under an item, a bullet is mostly a detail.
      const isDetail = indent.length > 1 && spelling?.box === "[ ]" && /^[-*]$/.test(mark);
      return spelling && !isDetail ? `${indent}- ${spelling.box} ${line.slice(lead.length)}${spelling.tag}` : line;
    })
    .join("\n");
}

/** Where boxes are left open and none has an "x", the plus or the star in the others is the tick. */
function withOtherTicks(text: string): string {
  const isTheTick = text.includes("[ ]") && !/\[[xX✓✔]\]/u.test(text);
  return isTheTick ? text.replace(/^([ \t]{0,120}(?:[-*] )?)\[[+*]\]/gm, "$1[x]") : text;
}

function definitionsIn(line: string): [string, Spelling][] {
  const parts = line
    .slice(0, 300)
    .replace(COMMENT, "")
    .replace(/^[-*] (?=[[`])|^\W*(legend|key|symbols|marks)\W*:\**/i, "")
    .split(/[,;|·] /);
  const found = parts.map((part): [string, Spelling] | null => {
    const [first, last] = [MARK_FIRST.exec(part.trim()), MARK_LAST.exec(part.trim())];
    const spelling = spellingOf(first?.[2] ?? last?.[1] ?? "");
    return spelling && [first?.[1] ?? last?.[2] ?? "", spelling];
  });
  return found.every((definition) => definition !== null) ? found : [];
}

function spellingOf(meaning: string): Spelling | null {
  const words = labelOf(meaning.split("/")[0] ?? "");
  if (words === "") return null;
  if (words === "important" || isOnlyAPriority(words))
    return { box: "[ ]", tag: ` (${prioOfName(words) ?? "high"} priority)` };
  const progress = progressOfValue(words);
  // In English, "Fixed the cart" and "Open the shop" are items.
  const isState =
    STATE.test(words) || (progress !== null && wordCount(words) <= 2 && !STATE.test(words.split(" ")[0] ?? ""));
  return isState ? { box: progress === "done" ? "[x]" : "[ ]", tag: "" } : null;
}

import { clip } from "@/lib/text";
import { isCommand } from "../commands";
import { mentions } from "../languages";
import { hasBoxes } from "../markdown/outline";
import type { Block, Outline, Section } from "../markdown/types";
import { isFinished, progressOfHeading } from "../progress";
import { doubtUnder } from "../tasks/doubts";
import { topicOf } from "../topics";
import { labelOf } from "../words";
import type { History } from "./log";

const MAX_NAME = 40;
const MAX_NAMES = 20;

/**
 * The headings and labels whose meaning Chief does not know, in any language. Next steps may stand under them.
 * Where the file `statesNext` elsewhere, only those count that show a sign of more work.
 */
export function unreadIn({ blocks, title }: Outline, { old, newest }: History, statesNext: boolean): string[] {
  const namesIn = (siblings: Block[]): string[] =>
    siblings.flatMap((block) => {
      if (block.kind !== "section" || old.has(block)) return [];
      const { name, children } = block;
      const topic = topicOf(name);
      if (block === title || block === newest || topic === "summary" || topic === "about") return namesIn(children);
      if (topic !== null || progressOfHeading(name) === "done") return [];
      const mayHideSteps = statesNext ? hintsAtWork(block) : children.some(({ kind }) => kind !== "section");
      return [...(mayHideSteps ? [clip(name, MAX_NAME)] : []), ...namesIn(children)];
    });
  return [...new Set(namesIn(blocks))].filter(Boolean).slice(0, MAX_NAMES);
}

/** Its heading says "still", or most of its list are commands. Boxes have been read already. */
function hintsAtWork({ name, children }: Section): boolean {
  const items = children.slice(0, 50).flatMap((child) => (child.kind === "item" ? child : []));
  const open = items.filter((item) => !isFinished(item));
  const words = labelOf(name);
  if (open.length === 0 || hasBoxes(children) || mentions("not", words) || doubtUnder(name)) return false;
  const commands = open.filter(({ text }) => isCommand(text));
  return /\b(still|yet)\b/.test(words) || mentions("still", words) || commands.length * 2 > items.length;
}

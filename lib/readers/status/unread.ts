import { clip } from "@/lib/text";
import type { Block, Outline } from "../markdown/types";
import { progressOfHeading } from "../progress";
import { topicOf } from "../topics";
import type { History } from "./log";

const MAX_NAME = 40;
const MAX_NAMES = 20;

/** The headings and labels whose meaning Chief does not know, in any language. Next steps may stand under them. */
export function unreadIn({ blocks, title }: Outline, { old, newest }: History): string[] {
  const namesIn = (siblings: Block[]): string[] =>
    siblings.flatMap((block) => {
      if (block.kind !== "section" || old.has(block)) return [];
      const { name, children } = block;
      const topic = topicOf(name);
      if (block === title || block === newest || topic === "summary" || topic === "about") return namesIn(children);
      if (topic !== null || progressOfHeading(name) === "done") return [];
      return [...(children.some(({ kind }) => kind !== "section") ? [clip(name, MAX_NAME)] : []), ...namesIn(children)];
    });
  return [...new Set(namesIn(blocks))].filter(Boolean).slice(0, MAX_NAMES);
}

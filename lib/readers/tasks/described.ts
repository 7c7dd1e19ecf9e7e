import { means } from "../languages";
import { hasBoxes } from "../markdown/outline";
import type { Block, Section } from "../markdown/types";
import { isFinished } from "../progress";
import { anyOf, endsSentence, labelOf } from "../words";

const WAYS_OR_PLACES = anyOf(`
  ((some|two|three|possible|the) )?(options|alternatives|approaches|ways|choices)( are)?, possible (fixes|solutions),
  (update|change|fix|used|found|occurs|happens)( it)? in, affected (files|places)`);

/** A paragraph, and then "Options:" or "Update in:" over a list: the ways to do one task, or the places where. */
export function describesOneTask({ children }: Section): boolean {
  const isLead = (block: Block) => block.kind !== "table" && block.kind !== "item" && /[:：][*_]*$/.test(block.text);
  const at = children.findIndex(isLead);
  const lead = children[at];
  if (!lead || lead.kind === "table" || hasBoxes(children)) return false;
  const sentences = lead.text.slice(-300).split(/[.!?] /);
  const [above, below] = [children.slice(0, at), children.slice(at + 1)];
  const list = lead.kind === "section" ? lead.children : below;
  const label = labelOf(sentences.at(-1) ?? "");
  return (
    (WAYS_OR_PLACES.test(label) || means("options", label)) &&
    above.every(({ kind }) => kind === "text") &&
    (sentences.length > 1 || above.some((line) => line.kind === "text" && endsSentence(line.text))) &&
    (lead.kind !== "section" || (lead.level === null && below.every(({ kind }) => kind === "text"))) &&
    list.some(({ kind }) => kind === "item") &&
    list.every((block) => block.kind === "text" || (block.kind === "item" && !isFinished(block)))
  );
}

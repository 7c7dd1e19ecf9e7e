import { rowsOf } from "../columns";
import { descendants, hasBoxes, TODO_WORD } from "../markdown/outline";
import type { Block, Outline } from "../markdown/types";
import { isMarkedOpen, progressAfterName, progressOfHeading } from "../progress";
import { isFutureWork, topicOf } from "../topics";
import { anyOf, labelOf } from "../words";
import type { Listed } from "./drafts";
import { headsTheTasks } from "./headings";
import { recordOf } from "./records";

const LOOKS_BACK = anyOf("(final )?(review|results?|outcome|retro(spective)?|wrap up)");

/** A plan that marks nothing as open, and ends in "Review (done)", has been carried out. What it puts off is still open. */
export function withoutCarriedOut(listed: Listed[], outline: Outline): Listed[] {
  if (!isConcluded(outline)) return listed;
  const putsOff = (name: string) => name !== outline.title?.name && isFutureWork(topicOf(name)) && !headsTheTasks(name);
  return listed.map((item) =>
    item.passedOver || item.headings?.some(putsOff) ? item : { ...item, passedOver: "in a plan whose review is done" },
  );
}

function isConcluded({ blocks }: Outline): boolean {
  const all = [...descendants(blocks)];
  const headings = all.filter((block) => block.kind === "section").filter(({ level }) => level !== null);
  const review = headings.findLast(
    ({ name }) => LOOKS_BACK.test(labelOf(name.split(/ [-–—]+ |: /)[0] ?? "")) && progressOfHeading(name) === "done",
  );
  if (!review) return false;
  // The review of one part says nothing of the others.
  const isOfAPart = headings.some(
    (each) => each.line > (headings[0]?.line ?? 0) && (each.level ?? 0) < (review.level ?? 0),
  );
  return review.end === blocks.at(-1)?.end && !isOfAPart && !hasBoxes(blocks) && !all.some(marksOpenWork);
}

function marksOpenWork(block: Block): boolean {
  if (block.kind === "table") return rowsOf(block).some(({ progress }) => progress === "open");
  return (
    TODO_WORD.test(block.text) ||
    progressAfterName(block.text) === "open" ||
    recordOf(block).state === "open" ||
    (block.kind !== "section" && isMarkedOpen(block))
  );
}

import { plainText } from "../markdown/plain-text";
import { isFinished } from "../progress";
import type { Phase, Roadmap } from "../roadmap";
import { namesOf } from "./shorten";

/** A roadmap's steps are its open phases, and its state is the milestone at hand and how many phases are done. */
export function statusOfRoadmap({ phases, milestones }: Roadmap): { summary: string; next: string[] } {
  const open = phases.filter(({ finished }) => !finished);
  const underWay = milestones.findLast((line) => !isFinished(line) && /progress|active|current|🚧/iu.test(line.text));
  const milestone =
    underWay ?? (open.length === 0 ? milestones.findLast(isFinished) : milestones.find((line) => !isFinished(line)));
  const count = `${phases.length - open.length} of ${phases.length} phases done.`;
  return {
    summary: [
      ...(milestone ? [plainText(milestone.text).replace(/ [-–—]+ archive$/i, "")] : []),
      open.length > 0 ? `${count} Open: ${namesOf(open.map(textOf))}` : count,
    ].join(" · "),
    next: open.map(textOf),
  };
}

function textOf({ box, section }: Phase): string {
  return box ? plainText(box.text) : (section?.name ?? "");
}

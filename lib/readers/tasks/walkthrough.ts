import { isCommand } from "../commands";
import { means, mentions } from "../languages";
import { hasBoxes, isEntry } from "../markdown/outline";
import type { Block, Outline, Section } from "../markdown/types";
import { isFinished } from "../progress";
import { topicOf } from "../topics";
import { anyOf, labelOf } from "../words";
import { isAboutTheList } from "./headings";

const HELP = anyOf(`
  troubleshooting( (guide|tips|notes|quick fixes|common \\S+|and \\S+))?, (getting|need|where to get) help, help and (support|resources),
  if (you get stuck|(something|anything|it) (goes wrong|breaks|fails|does ?nt work|does not work)|you (run into|have|hit) (problems|issues|trouble)),
  (reference|related|helpful|useful) (docs|documents|documentation), further reading`);

/** It heads what to do or to read when a step fails, which is no work until then. */
export function offersHelp(heading: string): boolean {
  return HELP.test(labelOf(heading)) || mentions("help", labelOf(heading));
}

const NUMBER = /^[^\p{L}\d]*(\d{1,2}([.)] |、|\uFE0F?\u20E3)|🔟)/u;

/** "Step 2: Tax", "Шаг 2" or "第2步". */
function namesAStep(name: string): boolean {
  const word = labelOf(/^[^\p{L}\d]*(\p{L}+) ?\d+(?![\d.]*\d)\P{L}*\p{L}/u.exec(name)?.[1] ?? "");
  return word === "step" || means("step", word) || /^\P{L}*第 ?[\d一二三四五六七八九十]+ ?步\P{L}*\p{L}/u.test(name);
}

const isHeading = (block: Block): block is Section => block.kind === "section" && block.level !== null;

/** Boxes, subheadings of work and a list that is being ticked off are tasks of their own. */
function isOneTask({ name, children }: Section): boolean {
  const isTickedOff = children.every(({ kind }) => kind === "item") && children.filter(isEntry).some(isFinished);
  const explains = (heading: string) => isAboutTheList(heading) || offersHelp(heading);
  return (
    !hasBoxes(children) &&
    !isTickedOff &&
    children.filter(isHeading).every((part) => explains(part.name)) &&
    !explains(name) &&
    (topicOf(name) === null || isCommand(name))
  );
}

/** "1. Set up the database" is a step, while "1. Backend" groups tasks. The headings of one series are read alike. */
function stepsAmong(siblings: Block[]): Section[] {
  const series = siblings.filter(isHeading).filter(({ name }) => NUMBER.test(name) || namesAStep(name));
  const steps = series.filter(({ name }) => namesAStep(name) || isCommand(name));
  return series.length > 1 && steps.length * 2 > series.length ? series.filter(isOneTask) : [];
}

/**
 * The headings of a to-do file that are its steps, each with what stands under it as its text: the numbered ones, and
 * the commands that follow them. Those of a guide count only where the whole file `isGuide` to what comes next.
 */
export function stepHeadingsOf({ blocks, title }: Outline, isGuide: boolean): Set<Block> {
  const isAside = ({ name }: Section) =>
    offersHelp(name) || (isAboutTheList(name) && !(isGuide && /quick ?start|getting started/.test(labelOf(name))));
  const within = (siblings: Block[]): Section[] => [
    ...stepsAmong(siblings),
    ...siblings.filter(isHeading).flatMap((each) => (each !== title && isAside(each) ? [] : within(each.children))),
  ];
  const steps = within(blocks);
  const last = steps.at(-1);
  const further =
    isGuide && last
      ? (title?.children ?? blocks)
          .filter(isHeading)
          .filter((each) => each.line > last.end && isCommand(each.name) && isOneTask(each))
      : [];
  return new Set([...steps, ...further]);
}

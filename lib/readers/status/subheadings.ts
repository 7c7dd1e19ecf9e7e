import { isCommand } from "../commands";
import { dateIn } from "../dates";
import { means, mentions } from "../languages";
import { hasBoxes, isEntry } from "../markdown/outline";
import type { Block, Section } from "../markdown/types";
import { isOnlyAPriority } from "../tasks/priority";
import { topicOf } from "../topics";
import { anyOf, labelOf, readPair, wordCount } from "../words";
import { stateOf } from "./lines";
import { isPhase } from "./log";

const EXPLAINS = anyOf(`
  (\\S+ )?(details|notes?|context|background|examples?|benefits|impact|rationale|considerations|estimates?|outcomes?|results?|tips), why( .+)?, expected .+,
  (root )?cause, symptoms, prerequisites, dependencies, files( .+)?, ((?!other|new|remaining|missing)\\S+ )?commands, estimated .+, risks, strengths( .+)?, (\\S+ )?success factors, (\\S+ )?(rules|principles|constraints|guardrails|reminders),
  what (you|we)(ll| will) (get|have|see|learn|need), what this .+, (build|execution) order for .+, this (will|gives|enables|means)( .+)?`);

const DESCRIBES = anyOf(
  "purpose, goal, objective, description, scope, location, where, files?, path, tools?, language, problem, issue, solution, why, what, how, impact, command, expected",
);

const WHEN = anyOf("immediate(ly)?( \\S+)?, (right )?now, today, tomorrow, this (week|month|sprint), optional");

const NUMBERED = /^\P{L}*(\d+[.)、] ?(?!\d)|[a-h][.)] |\d\uFE0F?\u20E3|(task|step|option) (\d+|[a-e])\b\W+\w)/iu;

/** Among steps, what stands under this heading or label only explains them. */
export function explainsSteps({ name, children }: Section): boolean {
  return (
    (EXPLAINS.test(labelOf(name)) || means("notes", labelOf(name)) || means("rules", labelOf(name))) &&
    !hasBoxes(children)
  );
}

const PATHS = /^`?[\w.@-]*(\/[\w.@[\]-]*)+`?(?=$|,| [-–—(])|^`[\w-]+\.\w{1,4}`(?=$|,| [-–—(])/;

/** Under work in progress, "New parts:" over paths tells what the work has touched. */
export function listsFiles({ name, level, children }: Section): boolean {
  const namesAFile = (block: Block) =>
    block.kind === "item" &&
    block.box === null &&
    PATHS.test(block.text.slice(0, 200)) &&
    !isCommand(block.text.slice(0, 300).replace(/.*? [-–—] /, ""));
  return level === null && !isCommand(`${name} these`) && children.length > 1 && children.every(namesAFile);
}

const CHECKS = anyOf(
  "(\\S+ )?(test(ing)? results|validation|verification|metrics|benchmarks?|performance|coverage|stat(istic)?s)",
);

/** There, "⚠️" or "80%" is a result. */
export const reportsChecks = ({ name }: Section) => CHECKS.test(labelOf(name));

const REMARKS = anyOf("(\\S+ )?(issues|limitations|problems|risks|notes|warnings|caveats|status)");

/** An emoji before "Known issues" adorns it, and is no state. */
export const namesNoPart = (heading: string) => REMARKS.test(labelOf(heading));

/** Its only line is "[ ] Not started", so the heading names the work. */
export function isOnlyNotStarted({ children: [line, ...rest] }: Section): boolean {
  return (
    rest.length === 0 &&
    isEntry(line) &&
    line.box === "open" &&
    /^not (yet )?(started|begun)( yet)?$/.test(labelOf(line.text))
  );
}

export function givesTheState(block: Block): boolean {
  const isHeading = block.kind === "section" && block.level !== null;
  return (
    isHeading &&
    topicOf(block.name) === "summary" &&
    wordCount(block.name) > 1 &&
    /stat|stand|состоян|状态/i.test(block.name)
  );
}

/**
 * A subheading of a list is one step if it is numbered, or has a status, fields or only a description.
 * Otherwise it groups steps.
 */
export function isStep(section: Section): boolean {
  const { name, level, children } = section;
  if (hasBoxes(children) || isOnlyAPriority(name) || WHEN.test(labelOf(name))) return false;
  const [, word = ""] = /^\P{L}*(\p{L}+) \d+[:.] \S/u.exec(name) ?? [];
  if (NUMBERED.test(name) || means("step", labelOf(word)) || (stateOf(section) !== null && !isPhase(section)))
    return true;
  if (level === null || dateIn(name) !== null) return false;
  if (children.every(({ kind }) => kind === "text") && wordCount(name) > 2) return true;
  if (isPhase(section) || mentions("priority", labelOf(name)) || /priorit/i.test(labelOf(name))) return false;
  const labels = children.filter(isEntry).map(({ text }) => readPair(text.replaceAll("*", ""))?.label);
  const hasFields = labels.every(Boolean) && labels.some((label = "") => DESCRIBES.test(labelOf(label)));
  const hasBullets = children.some(({ kind }) => kind === "item");
  return hasFields && (hasBullets || children.every(isEntry));
}

import { rowsOf } from "./columns";
import { descendants, isEntry } from "./markdown/outline";
import { plainText } from "./markdown/plain-text";
import type { Block, Entry, Outline, Section } from "./markdown/types";
import { isFinished, type Progress, progressOfHeading, progressOfValue, saysItIsOver } from "./progress";
import { labelOf, readPair, wordsOf } from "./words";

/** GSD's roadmap names a phase up to three times: as a box, as a section with its plans, and as a row of its table. */
export interface Phase {
  number: string;
  box?: Entry;
  section?: Section;
  finished: boolean;
  /** Its section has boxes that are more than a "TBD". */
  hasPlans: boolean;
}

export interface Roadmap {
  phases: Phase[];
  /** The lines that group the phases: "v1.1 Search - Phases 7-9 (in progress)". */
  milestones: Entry[];
}

/** "03.1" and "3.1" are one phase. */
export function phaseNumberOf(text: string): string | undefined {
  return /^\P{L}*phase 0*(\d+(?:\.\d+)?[a-z]?)\b(?![-–]\d)/iu.exec(text.slice(0, 40))?.[1];
}

/** Null for a file that does not follow GSD's template. */
export function roadmapOf({ blocks, title, lines }: Outline): Roadmap | null {
  if (!lines.some((line) => /\bplans?\b/i.test(line))) return null;
  const all = [...descendants(blocks)];
  const sections = all.filter((block) => block.kind === "section").filter(({ level }) => level !== null);
  const items = all.filter(isEntry).filter(({ kind }) => kind === "item");
  const described = byNumber(sections.filter((section) => section !== title));
  const boxes = byNumber(items.filter(({ box }) => box !== null));
  const countsPlans = (line: string) => /\d\/\d+ plans?\b|\| *plans( complete)? *\||^#+ plan \d+\.\d/i.test(line);
  const followsTemplate =
    [...described.values()].some((section) => fieldOf(section, "plans") !== undefined) ||
    (/roadmap/i.test(title?.name ?? "") && lines.some(countsPlans));
  // GSD's STATE.md sums up the plans of past phases in the same words.
  if (!followsTemplate || /\b(state|status)\b/i.test(title?.name ?? "")) return null;

  const rows = progressInTables(all);
  const stated = [...new Set([...boxes.keys(), ...described.keys()])].map((number) => {
    const [box, section] = [boxes.get(number), described.get(number)];
    const plans = section ? plansOf(section) : [];
    const ofBox = box && (isFinished(box) || saysItIsOver(box.text) ? "done" : "open");
    const progress = ofBox ?? rows.get(number) ?? (section && progressOfSection(section, plans));
    return { number, box, section, progress, hasPlans: plans.length > 0 };
  });
  // Phases run in order, so one that says nothing is over if a later one is.
  const reached = stated.reduce(
    (most, { number, progress }) => (progress === "done" ? Math.max(most, Number.parseFloat(number)) : most),
    -1,
  );
  const phases = stated.map(({ progress, ...phase }) => ({
    ...phase,
    finished: progress ? progress === "done" : Number.parseFloat(phase.number) < reached,
  }));
  return {
    phases: [...phases, ...phasesWithATakenNumber(sections, described, items)],
    milestones: items.filter(({ text }) => /^\P{L}*(\p{Lu}+ ){0,2}\P{L}*v\d+\.\d/u.test(text.slice(0, 40))),
  };
}

function plansOf({ children }: Section): Entry[] {
  return [...descendants(children)]
    .filter(isEntry)
    .filter(({ box, text }) => box !== null && !/^\P{L}*(plan\.md\W+)?TBD\b/iu.test(text));
}

/** An open section with a name and a goal of its own, and no box, is a phase though an earlier one has its number. */
function phasesWithATakenNumber(sections: Section[], described: Map<string, Section>, items: Entry[]): Phase[] {
  const boxes = Map.groupBy(
    items.filter(({ box }) => box !== null),
    ({ text }) => phaseNumberOf(text),
  );
  return sections.flatMap((section) => {
    const number = phaseNumberOf(section.text) ?? "";
    const first = described.get(number);
    if (!first || first === section || fieldOf(section, "goal") === undefined) return [];
    const name = labelOf(section.name);
    if ([first, ...(boxes.get(number) ?? [])].some(({ text }) => wordsOf(text).includes(name))) return [];
    const plans = plansOf(section);
    return progressOfSection(section, plans) === "done"
      ? []
      : { number, section, finished: false, hasPlans: plans.length > 0 };
  });
}

function byNumber<T extends Entry | Section>(blocks: T[]): Map<string, T> {
  const found = new Map<string, T>();
  for (const block of blocks) {
    const number = phaseNumberOf(block.text);
    if (number && !found.has(number)) found.set(number, block);
  }
  return found;
}

function fieldOf({ children }: Section, name: string): string | undefined {
  return children
    .filter(isEntry)
    .flatMap(({ text, wrapped }) => [text, ...wrapped])
    .map((line) => readPair(line.slice(0, 200).replaceAll("*", "")))
    .find((pair) => pair?.label.toLowerCase() === name)?.value;
}

function progressOfSection(section: Section, plans: Entry[]): Progress | null {
  const count = fieldOf(section, "plans") ?? "";
  const stated = [progressOfHeading(section.name), progressOfValue(fieldOf(section, "status") ?? "")];
  if (stated.includes("done") || /^([1-9]\d*)\/\1 plans? (complete|executed)/i.test(count)) return "done";
  if (plans.length > 0) return plans.every(isFinished) ? "done" : "open";
  return stated.includes("open") || /^(tbd|0\b)/i.test(count) ? "open" : null;
}

/** How far each phase is, by its number, as the tables among these blocks say. */
export function progressInTables(all: Block[]): Map<string, Progress> {
  const found = new Map<string, Progress>();
  for (const table of all) {
    if (table.kind !== "table" || !/^\W*(phase|#)/i.test(table.header[0] ?? "")) continue;
    for (const { cells, progress } of rowsOf(table)) {
      const number = phaseNumberOf(`Phase ${plainText(cells[0] ?? "").replace(/^phase /i, "")}`);
      // A table gains a column with each milestone, and old rows are not moved.
      const state = cells.some((cell) => /^\P{L}*completed?$/iu.test(cell)) ? "done" : progress;
      if (number && state) found.set(number, state);
    }
  }
  return found;
}

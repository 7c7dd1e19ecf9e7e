import { anyOf, labelOf, type MarkdownLine, meansFinished, plainText } from "@/lib/text";

/** The lines between one heading and the next. */
export interface TodoSection {
  /** Null before the first heading, and under the file's title. */
  heading: string | null;
  /** The headings above this one that name a subject, outermost first. */
  above: string[];
  finished: boolean;
  /** No deeper heading follows. */
  leaf: boolean;
  lines: MarkdownLine[];
}

/** Headings that say when or how far, not what. An item that moves between them is still the same item. */
const PROGRESS_HEADING = anyOf(`
  to ?dos?( list)?, (open )?(tasks?|items), backlog, inbox, ideas?, now, next( (up|steps?|week))?, up next, later, soon, someday( maybe)?,
  maybe, today, tomorrow, this (week|month), doing, in (progress|review), wip, open, pending, planned, blocked, blockers?, waiting,
  on hold, urgent, important, (high|medium|low|top)( prio(rity)?)?, p, (must|should|nice to) have, future, (short|medium|long) term,
  sprint, week, misc, other, aufgaben, offen, später, in arbeit, à faire, en cours, pendientes?, tareas, 할 일, 진행 중, 待办, 进行中, 未完了`);

export function isSubject(heading: string): boolean {
  const words = labelOf(heading);
  return words !== "" && !PROGRESS_HEADING.test(words);
}

export function sectionsOf(lines: MarkdownLine[]): TodoSection[] {
  const headings = lines.filter((line) => line.kind === "heading");
  const [first] = headings;
  const hasTitle =
    first?.level === 1 && !meansFinished(first.text) && headings.filter(({ level }) => level === 1).length === 1;
  let section: TodoSection = { heading: null, above: [], finished: false, leaf: headings.length === 0, lines: [] };
  const sections = [section];
  const path: { level: number; text: string }[] = [];
  let index = 0;
  for (const line of lines) {
    if (line.kind !== "heading") {
      section.lines.push(line);
      continue;
    }
    while ((path.at(-1)?.level ?? 0) >= line.level) path.pop();
    const above = path.map(({ text }) => text).filter(isSubject);
    const isTitle = hasTitle && line === first;
    if (!isTitle) path.push({ level: line.level, text: plainText(line.text) });
    section = {
      heading: isTitle ? null : line.text,
      above,
      finished: path.some(({ text }) => meansFinished(text)),
      leaf: (headings[++index]?.level ?? 0) <= line.level,
      lines: [],
    };
    sections.push(section);
  }
  return sections;
}

import type { Design, JournalEntry, Plan } from "@/lib/types";

const bullets = (items: string[]) => items.flatMap((item) => (item ? `- ${item}` : [])).join("\n");
const numbered = (items: string[]) => items.map((item, index) => `${index + 1}. ${item}`).join("\n");

export function planText({ understanding, assumptions, impact, successCriteria, steps }: Plan): string {
  return [
    `## Understanding\n${understanding}`,
    `## Assumptions\n${bullets(assumptions)}`,
    `## Impact\n${bullets(impact)}`,
    `## Success criteria\n${bullets(successCriteria)}`,
    `## Steps\n${numbered(steps.map(({ step, verify }) => `${step}\n   Verify: ${verify}`))}`,
  ].join("\n\n");
}

export function designText({ requirements, design }: Design): string {
  return `## Requirements\n${numbered(requirements)}\n\n## Design\n${design}`;
}

/** A run's latest plan, after its requirements and design if it has any. */
export function textOfPlanning(journal: JournalEntry[]): string {
  const passes = journal.flatMap(({ outcome }) => (outcome?.kind === "pass" ? outcome : []));
  const { requirements = [], design } = passes.findLast((pass) => pass.design) ?? {};
  const plan = passes.findLast((pass) => pass.plan)?.plan;
  return [design && designText({ requirements, design }), plan && planText(plan)].filter(Boolean).join("\n\n");
}

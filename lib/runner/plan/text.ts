import type { Plan } from "@/lib/agents";

export function planText(plan: Plan): string {
  const bullets = (items: string[]) => items.map((item) => `- ${item}`).join("\n");
  const steps = plan.steps.map(({ step, verify }, index) => `${index + 1}. ${step}\n   Verify: ${verify}`);
  return [
    `## Understanding\n${plan.understanding}`,
    `## Assumptions\n${bullets(plan.assumptions)}`,
    `## Impact\n${bullets(plan.impact)}`,
    `## Success criteria\n${bullets(plan.successCriteria)}`,
    `## Steps\n${steps.join("\n")}`,
  ].join("\n\n");
}

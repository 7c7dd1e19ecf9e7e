import { posix } from "node:path";
import type { Plan } from "@/lib/agents";

const EVASIVE =
  /\b(TBD|TBC|to be (determined|decided|defined)|as (needed|necessary|appropriate|required)|(if|where|when) (needed|necessary|appropriate|possible)|and so (on|forth)|etc\b|somehow|figure (it |this |that )?out|(handle|cover) (the |all |any )?edge cases\s*(\.|$)|appropriate (error handling|tests|changes)|similar to step|(decide|implement|fill in) (it |this )?later)|^\s*TODO\b|\bTODO:|\?\?\?/i;

/** What keeps a plan from being reviewed at all. */
export function planFaults(plan: Plan): string[] {
  const sections = {
    understanding: [plan.understanding],
    assumptions: plan.assumptions,
    impact: plan.impact,
    "success criteria": plan.successCriteria,
    steps: plan.steps.map(({ step }) => step),
  };
  const missing = Object.entries(sections).filter(([, items]) => !items.some((item) => item.trim()));
  const vague = plan.impact.filter(
    (path) => /[*?]/.test(path) || /^(\.\.?)?\/*$|^(\/|\.\.\/)/.test(posix.normalize(path.trim())),
  );
  return [
    ...missing.map(([name]) => `The section "${name}" is missing.`),
    ...vague.map((path) => `"${path}" in the impact list is not the path of one file in the repo.`),
    ...plan.steps.flatMap(({ step, verify }, index) => {
      const evasive = (EVASIVE.exec(step) ?? EVASIVE.exec(verify))?.[0];
      return [
        ...(verify.trim() ? [] : [`Step ${index + 1} has no verification.`]),
        ...(evasive ? [`Step ${index + 1} is evasive ("${evasive.trim()}"). Say exactly what is done.`] : []),
      ];
    }),
  ];
}

/** The changed files that the impact list does not name. */
export function strayFiles(plan: Plan, changed: string[]): string[] {
  const planned = new Set(plan.impact.map((path) => posix.normalize(path.trim().replaceAll("`", "")).normalize()));
  return changed.filter((path) => !planned.has(path.normalize()));
}

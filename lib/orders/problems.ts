import type { Config } from "@/lib/config";
import type { Terms } from "./terms";

/** What is wrong with an order's fields, in a sentence, or null. */
export function fieldProblem(terms: Terms, config: Config): string | null {
  const unknown = Object.values(terms.agents).filter((name) => name && !Object.hasOwn(config.agents, name));
  const problems = [...terms.problems, ...unknown.map((name) => `the config has no agent "${name}"`)];
  return problems.length ? problems.join("; ") : null;
}

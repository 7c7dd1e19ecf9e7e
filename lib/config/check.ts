// Not a lazy `require`: that picks node-cron's CommonJS build, which throws inside an ES module bundle.
import { validate } from "node-cron";
import { closest } from "./key-hints";
import type { ConfigProblem } from "./problems";
import type { Config, ProjectConfig } from "./schema";

/** What the schema cannot see by looking at one value. */
export function checkConfig(config: Config): ConfigProblem[] {
  const agents = Object.keys(config.agents);
  const problems = [
    ...unknownAgents(config, [], agents),
    ...Object.entries(config.projects).flatMap(([name, project]) => unknownAgents(project, ["projects", name], agents)),
  ];
  const names = new Set<string>();
  for (const name of Object.keys(config.projects)) {
    // Each project has a ledger file, and macOS does not tell Shop.md from shop.md.
    const folded = name.normalize("NFC").toLowerCase();
    if (names.has(folded)) problems.push({ path: ["projects", name], message: "this name is given twice. Keep one." });
    names.add(folded);
  }
  if (!validate(config.dispatch.schedule)) {
    problems.push({ path: ["dispatch", "schedule"], message: 'expected a cron schedule, such as "*/5 * * * *".' });
  }
  return problems;
}

function unknownAgents(
  { builder, reviewer, roles }: Pick<ProjectConfig, "builder" | "reviewer" | "roles">,
  path: string[],
  agents: string[],
): ConfigProblem[] {
  const uses = [
    { key: ["builder"], name: builder },
    { key: ["reviewer"], name: reviewer },
    ...Object.entries(roles).map(([role, name]) => ({ key: ["roles", role], name })),
  ];
  return uses.flatMap(({ key, name }) => {
    if (name === undefined || agents.includes(name)) return [];
    const likely = closest(name, agents);
    const hint = likely ? `Did you mean "${likely}"?` : `Add it under "agents", or use one of ${agents.join(", ")}.`;
    return [{ path: [...path, ...key], message: `there is no agent named "${name}". ${hint}` }];
  });
}

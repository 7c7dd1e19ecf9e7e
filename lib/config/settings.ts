import { ROLE_FALLBACKS, ROLES } from "./roles";
import { type Config, type ProjectConfig, projectSchema } from "./schema";

const DEFAULTS = projectSchema.parse({});

/** A project that the config does not mention has the defaults. */
export function settingsOf(config: Config, project: string): ProjectConfig {
  return (Object.hasOwn(config.projects, project) && config.projects[project]) || DEFAULTS;
}

/** How many of a project's orders work at once. */
export function perProjectOf(config: Config, project: string): number {
  return settingsOf(config, project).perProject ?? config.dispatch.perProject;
}

/** The agent for a role: the order's choice, then the project's, then the global one. */
export function agentFor(config: Config, project: string, name: string, chosen: OrderAgents = {}): string {
  const settings = settingsOf(config, project);
  const role = ROLES.find((known) => known === name) ?? "reviewer";
  const side = ROLE_FALLBACKS[role];
  return chosen[side] ?? settings.roles[role] ?? settings[side] ?? config.roles[role] ?? config[side];
}

/** Every agent that a project's work may call. */
export function agentsOf(config: Config, project: string, chosen?: OrderAgents): string[] {
  return [...new Set(ROLES.map((role) => agentFor(config, project, role, chosen)))];
}

export interface OrderAgents {
  builder?: string;
  reviewer?: string;
}

/** A project's commands that run with the owner's rights. */
export function ownerCommands({ setup, deploy, rollback, accept }: ProjectConfig): string[] {
  return [setup, deploy, rollback, ...accept.map((probe) => probe.command)].flatMap((command) => command ?? []);
}

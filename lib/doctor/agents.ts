import { userInfo } from "node:os";
import { agentStatus, programName } from "@/lib/agents";
import { type AgentConfig, acpCliOf, agentFor, type Config, settingsOf } from "@/lib/config";
import type { NightEnv } from "@/lib/dispatch";
import { orNull } from "@/lib/errors";
import { type Env, realPath } from "@/lib/home";
import { allowedEnv, findProgram } from "@/lib/process";
import { probeSandbox } from "@/lib/sandbox";
import { listOf } from "@/lib/text";
import { type Diagnosis, diagnosis } from "./diagnosis";

export async function examineAgent(name: string, agent: AgentConfig, night: NightEnv, shell: Env): Promise<Diagnosis> {
  const subject = `agent ${name}`;
  // A CLI only looks whether a login exists, so any value stands in for one that only the dispatcher has.
  const unseen = agent.passEnv.filter((variable) => night.names?.includes(variable) && !night.env[variable]);
  const env = { ...night.env, ...Object.fromEntries(unseen.map((variable) => [variable, "unseen"])) };
  const { installed, loggedIn, version, needs, fix } = await agentStatus(agent, env);
  const where = night.names ? " by the running Chief" : "";
  if (!installed)
    return diagnosis(subject, "fault", `${programName(agent)} was not found${where}, or does not start.`, fix);
  if (needs) return diagnosis(subject, "fault", `${version} is too old: Chief needs ${needs} or later.`, fix);

  const onlyHere = agent.passEnv.filter((variable) => shell[variable] && !night.names?.includes(variable));
  const pass = `Start Chief from a shell that has ${listOf(onlyHere)}, or log the agent in: the service gets no keys from your shell.`;
  const lacking = `${listOf(onlyHere)}, which this shell has and the running Chief has not`;
  if (loggedIn === false && onlyHere.length && night.names)
    return diagnosis(subject, "fault", `It is not logged in. Its \`passEnv\` names ${lacking}.`, pass);
  if (loggedIn === false) return diagnosis(subject, "fault", "It is not logged in.", fix);
  if (onlyHere.length && night.names) return diagnosis(subject, "warning", `Its \`passEnv\` names ${lacking}.`, pass);
  if (onlyHere.length && loggedIn && !(await agentStatus({ ...agent, passEnv: [] }, env)).loggedIn)
    return diagnosis(subject, "warning", `Its only login is ${listOf(onlyHere)} from this shell.`, pass);
  if (agent.type === "codex" && orNull(() => userInfo().shell)?.endsWith("/sh")) {
    const text = "It runs commands in your login shell, sh, where they get none of a project's `env` or services.";
    return diagnosis(subject, "warning", text, "Run: chsh -s /bin/bash");
  }
  const login = loggedIn ? "logged in" : "only `chief doctor --rehearse` shows whether it answers";
  return diagnosis(subject, "ok", `${version ?? "installed"}; ${login}`);
}

export async function examineSandbox(
  config: Config,
  agents: string[],
  projects: string[],
  env: Env,
): Promise<Diagnosis> {
  const problem = await probeSandbox(env);
  if (!problem) return diagnosis("sandbox", "ok", "It ran a command.");
  const checks = projects.filter((name) => {
    const { sandbox, check } = settingsOf(config, name);
    return sandbox && check !== undefined && check !== "none";
  });
  const needing = [
    ...agents.filter((name) => config.agents[name]?.sandbox),
    ...checks.map((name) => `${name}'s check`),
  ];
  return needing.length
    ? diagnosis("sandbox", "fault", `It does not start, so ${listOf(needing)} will not run.`, problem)
    : diagnosis("sandbox", "warning", "It does not start. Nothing in the config uses it.", problem);
}

/** These serve any vendor's models. */
const ANY_VENDOR = ["opencode", "cursor"];

/** Null for a program that Chief does not know. */
function cliOf(agent: AgentConfig | undefined): string | null {
  if (!agent || agent.type === "command") return null;
  return agent.type === "acp" ? acpCliOf(agent) : agent.type;
}

function isInstalled(agent: AgentConfig, env: Env): boolean {
  const program = findProgram(programName(agent), allowedEnv(env, agent).PATH);
  // Others also install a program named `agent`.
  return program !== null && (acpCliOf(agent) !== "cursor" || realPath(program).includes("cursor"));
}

/** A model is slow to see the faults that it would make itself. */
export function suggestReviewer(config: Config, projects: string[], env: Env): Diagnosis[] {
  for (const project of projects) {
    const [builder, reviewer] = (["builder", "reviewer"] as const).map(
      (role) => config.agents[agentFor(config, project, role)],
    );
    const cli = cliOf(builder);
    if (!cli || cli !== cliOf(reviewer)) continue;
    if (ANY_VENDOR.includes(cli) && builder?.model !== reviewer?.model) continue;
    const other = Object.entries(config.agents).find(
      ([, agent]) => (cliOf(agent) ?? cli) !== cli && isInstalled(agent, env),
    );
    if (!other) continue;
    const [name, agent] = other;
    const text = `${cli} reviews its own work. ${name} is installed, and another vendor's model finds other faults.`;
    const model = ANY_VENDOR.includes(cliOf(agent) ?? "") ? ", and give that agent a `model` from another vendor" : "";
    return [diagnosis("reviewer", "warning", text, `Set \`reviewer: ${name}\` in config.yaml${model}.`)];
  }
  return [];
}

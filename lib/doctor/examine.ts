import { agentsOf, type Config, loadConfig, settingsOf } from "@/lib/config";
import { type NightEnv, nightEnv } from "@/lib/dispatch";
import { messageOf } from "@/lib/errors";
import { type Env, type Home, openHome } from "@/lib/home";
import { discoverProjects, type FoundProject, projectNamed, rootProblems } from "@/lib/projects";
import { loadWorld, type Queued } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { examineAgent, examineSandbox, suggestReviewer } from "./agents";
import { openSound } from "./database";
import { examineChannels, examineDispatcher, examineService } from "./dispatcher";
import { attempt, type Finding, finding } from "./finding";
import { examineDisk, examineGit, examineNode } from "./machine";
import { examineProject } from "./project";
import { type RehearsalWish, rehearseProjects } from "./rehearsal";

const AT_ONCE = 6;

/** Looks at all that a night needs. What does not depend on a broken config or database is examined all the same. */
export async function examine(env: Env, rehearsal?: RehearsalWish): Promise<Finding[]> {
  const home = openHome(env);
  const git = await examineGit(home, env);
  const findings = [examineNode(), git, examineDisk(home)];
  const opened = <T>(subject: string, file: string, open: () => T): T | null => {
    try {
      const result = open();
      findings.push(finding(subject, "ok", file));
      return result;
    } catch (error) {
      findings.push(finding(subject, "fault", messageOf(error)));
      return null;
    }
  };
  const config = opened("config", home.config, () => loadConfig(home));
  const project =
    config && rehearsal?.project !== undefined ? projectNamed(config, home, rehearsal.project) : undefined;
  const chief = opened("database", home.db, () => openSound(env));
  const approved = chief ? await examineNight(chief, findings) : [];
  const inUse = new Set([...Object.keys(config?.projects ?? {}), ...approved.map(({ order }) => order.project)]);

  if (!config) findings.push(finding("agents and projects", "warning", "Not examined until the config is fixed."));
  else {
    const night = chief ? nightEnv(chief) : { env, names: null };
    findings.push(...examineChannels(config, process.platform));
    findings.push(...(await examineAgents(config, home, approved, night, env)));
    if (git.level === "ok") findings.push(...(await examineProjects(config, home, approved, inUse, night.env)));
  }
  if (rehearsal && config && chief && git.level === "ok")
    findings.push(...(await rehearseProjects(chief, { ...rehearsal, project }, inUse)));
  else if (rehearsal) findings.push(finding("rehearsal", "warning", "It needs git, the config and the database."));
  chief?.sqlite.close();
  return findings;
}

/** Adds whether anything will run tonight, and returns the orders that should. */
async function examineNight(chief: Chief, findings: Finding[]): Promise<Queued[]> {
  const world = loadWorld(chief);
  const approved = world.queue.filter(({ order }) => order.approval);
  findings.push(...examineDispatcher(chief, world, approved.length));
  findings.push(...(await attempt("service", () => examineService(chief))));
  return approved;
}

async function examineAgents(config: Config, home: Home, approved: Queued[], night: NightEnv, shell: Env) {
  const { env } = night;
  const found = discoverProjects(config, home).map(({ name }) => name);
  // With no project yet, the first will have the defaults.
  const projects = found.length ? found : [""];
  const names = new Set([
    ...projects.flatMap((project) => agentsOf(config, project)),
    ...approved.flatMap(({ order, terms }) => agentsOf(config, order.project, terms.agents)),
  ]);
  const used = Object.entries(config.agents).filter(([name]) => names.has(name));
  const examined = await Promise.all([
    ...used.map(([name, agent]) =>
      attempt(`agent ${name}`, async () => [await examineAgent(name, agent, night, shell)]),
    ),
    attempt("sandbox", async () => [await examineSandbox(config, [...names], found, env)]),
  ]);
  return [...examined.flat(), ...suggestReviewer(config, projects, env)];
}

async function examineProjects(config: Config, home: Home, approved: Queued[], inUse: Set<string>, env: Env) {
  const findings = rootProblems(config).map((problem) => finding("roots", "fault", problem));
  const projects = discoverProjects(config, home);
  if (projects.length === 0)
    findings.push(finding("projects", "warning", "There are none.", `Add \`roots: [~/code]\` to ${home.config}.`));
  const examineOne = (found: FoundProject) =>
    attempt(`project ${found.name}`, () =>
      examineProject(found, settingsOf(config, found.name), inUse.has(found.name), env),
    );
  // Several at once, as each may wait for its remote.
  for (let from = 0; from < projects.length; from += AT_ONCE)
    findings.push(...(await Promise.all(projects.slice(from, from + AT_ONCE).map(examineOne))).flat());
  for (const name of new Set(approved.map(({ order }) => order.project))) {
    if (projects.some((project) => project.name === name)) continue;
    const fix = `Put the repo back, set projects.${name}.path in config.yaml, or drop its orders.`;
    findings.push(finding(`project ${name}`, "fault", "It has approved orders, and its repo is not found.", fix));
  }
  return findings;
}

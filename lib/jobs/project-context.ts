import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Config, type ProjectConfig, settingsOf } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import { commonGitDir, cryptInSandbox, type Repo, type Worktree } from "@/lib/git";
import { type Executor, localExecutor } from "@/lib/process";
import { discoverProjects, scannedProject } from "@/lib/projects";
import { confinementFor, harmlessGitConfig, packageAccess } from "@/lib/sandbox";
import type { Chief } from "@/lib/store";
import { secretsOf } from "./secrets";

/** One project, set up for running agents and commands in it. */
export interface ProjectContext {
  chief: Chief;
  config: Config;
  project: string;
  settings: ProjectConfig;
  /** The owner's copy. */
  repo: Repo;
  /** The name of its main branch. */
  main: string;
  executor: Executor;
  signal: AbortSignal;
  secrets: string[];
  /** Wall clock for one call or command. */
  timeoutMs: number;
  /** What the jobs are recorded under. */
  jobScope: { orderId?: string; runId?: number; stepId?: number };
}

export function openProjectContext(chief: Chief, project: string, signal: AbortSignal): ProjectContext {
  const scan = scannedProject(chief, project);
  if (!scan?.branch || scan.problem)
    throw new ChiefError("refused", scan?.problem ?? `There is no project "${project}".`);
  const config = chief.config();
  return {
    chief,
    config,
    project,
    settings: settingsOf(config, project),
    repo: { dir: scan.path, env: chief.env },
    main: scan.branch,
    executor: localExecutor,
    signal,
    secrets: secretsOf(config, chief.env, scan),
    timeoutMs: config.dispatch.timeout,
    jobScope: {},
  };
}

/** The sandbox for work in `worktree`, and the environment that points package managers at their cache in it. */
export async function sandboxFor(ctx: ProjectContext, worktree: Worktree, writable: boolean) {
  const { chief, settings, repo } = ctx;
  const cache = join(chief.home.cache, ctx.project);
  mkdirSync(cache, { recursive: true });
  const [packages, gitConfig] = await Promise.all([
    writable ? packageAccess({ repo: repo.dir, env: chief.env, cache }) : { hosts: [], env: {} },
    harmlessGitConfig(repo),
  ]);
  const crypt = cryptInSandbox(repo.dir);
  const confinement = confinementFor({
    home: chief.home,
    env: chief.env,
    repo: repo.dir,
    gitDir: commonGitDir(worktree),
    otherRepos: ownersRepos(ctx),
    worktree: worktree.dir,
    cache,
    writable,
    network: [...settings.network, ...packages.hosts],
    allowRead: settings.allowRead,
    allowWrite: settings.allowWrite,
    gitConfig,
    keys: crypt.hide,
  });
  return { confinement, env: { ...packages.env, ...crypt.env } };
}

/** A repo that the owner has left out of Chief is still theirs, and stays hidden. */
function ownersRepos({ config, chief }: ProjectContext): string[] {
  const all = Object.entries(config.projects).map(([name, settings]) => [name, { ...settings, ignore: false }]);
  return discoverProjects({ ...config, projects: Object.fromEntries(all) }, chief.home).flatMap(
    ({ path }) => path || [],
  );
}

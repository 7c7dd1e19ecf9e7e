import { lstatSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Config } from "@/lib/config";
import { errorCode, messageOf } from "@/lib/errors";
import { isGitDir } from "@/lib/git";
import { type Home, isInWorktreeRoot, isWithin, readTextFile, realPath, refusedByMacos } from "@/lib/home";
import { groupBy, listOf } from "@/lib/text";
import { type BareRepo, bareName, bareRepoAt, ownersCopyOf } from "./bare";

export interface FoundProject {
  name: string;
  /** With links resolved. Empty for a configured name that matches no repo. */
  path: string;
  problem: string | null;
}

/** The projects that the config describes, by name. It looks at folders only, and starts no git. */
export function discoverProjects(config: Config, home: Home): FoundProject[] {
  const entries = Object.entries(config.projects).map(([name, { path, ignore, branch }]) => ({
    name,
    ignore,
    path: path && checkoutAt(realPath(path), branch, home),
  }));
  const projects: FoundProject[] = [];
  const byPath = groupBy(entries, ({ path, ignore }) => (ignore ? [] : [path]));
  for (const { name, path, ignore } of entries) {
    if (path && !ignore)
      projects.push({ name, path, problem: pathProblem(name, path, byPath.get(path)?.[0]?.name, home) });
  }

  const configured = new Set(entries.map(({ path }) => path));
  const ignored = new Set(entries.filter(({ path, ignore }) => ignore && !path).map(({ name }) => name));
  const candidates = reposUnder(config, home).filter(({ path }) => !isChiefs(path, home));
  const known = new Set([...configured, ...candidates.map(({ path }) => path)]);
  const found = candidates.filter(
    ({ name, path }) => !configured.has(path) && !ignored.has(name) && !known.has(parentRepo(path) ?? "."),
  );

  const byName = groupBy([...projects, ...found], ({ name }) => [fold(name)]);
  const spellings = groupBy(entries, ({ name }) => [fold(name)]);
  const taken = new Set([...entries, ...found].map(({ name }) => fold(name)));
  for (const repo of found) {
    const sameName = (byName.get(fold(repo.name)) ?? []).filter((other) => other !== repo);
    projects.push(
      sameName.length > 0 ? disambiguate(repo, sameName, taken) : withSpelling(repo, spellings.get(fold(repo.name))),
    );
  }

  const listed = new Set(projects.map(({ name }) => fold(name)));
  for (const { name, ignore } of entries) {
    if (ignore || listed.has(fold(name))) continue;
    listed.add(fold(name));
    const near = candidates.filter((repo) => fold(repo.name) === fold(name)).map(({ path }) => path);
    const cause = near.length > 0 ? `It could mean ${listOf(near)}` : `No repo under roots is named "${name}"`;
    projects.push({ name, path: "", problem: `${cause}. Set projects.${name}.path in config.yaml.` });
  }
  return projects.sort((a, b) => (fold(a.name) < fold(b.name) ? -1 : 1));
}

export function rootProblems(config: Config): string[] {
  return config.roots.flatMap((root) => {
    try {
      readdirSync(root);
      return [];
    } catch (error) {
      const guarded = refusedByMacos(messageOf(error), root, homedir());
      if (guarded) return [`Chief may not read the root ${root}, so no project in it is listed. ${guarded}`];
      const cause = ROOT_CAUSES[errorCode(error) ?? ""] ?? `cannot be read (${messageOf(error)})`;
      return [`The root ${root} ${cause}, so no project in it is listed. Fix that, or change roots in config.yaml.`];
    }
  });
}

const ROOT_CAUSES: Record<string, string> = { ENOENT: "does not exist", ENOTDIR: "is not a folder" };

/** A path that names a bare repo, or the folder around it, stands for the owner's copy among its worktrees. */
function checkoutAt(path: string, branch: string | undefined, home: Home): string {
  const bare = bareRepoAt(path, home);
  return !bare || bare.worktrees.some(({ dir }) => dir === path) ? path : ownersCopyOf(bare, branch);
}

/** One project, however many of the repo's folders lie under the roots. None if the config gives its path. */
function bareProject(bare: BareRepo, folders: string[], { projects }: Config): FoundProject[] {
  const inUse = Object.entries(projects).filter(([, { ignore }]) => !ignore);
  if (inUse.some(([, { path }]) => path && bare.worktrees.some(({ dir }) => dir === realPath(path)))) return [];
  const around = folders.find(
    (folder) => realPath(folder) === dirname(bare.gitDir) && !folders.some((other) => dirname(other) === folder),
  );
  const names = [nameOf(around ?? bareName(bare)), ...folders.map(nameOf)];
  // Settings under the name of any of its folders keep their project, and with it its orders.
  const name = names.find((each) => inUse.some(([key, { path }]) => key === each && !path)) ?? names[0] ?? "";
  const worktree = bare.worktrees.find(({ dir }) => name !== names[0] && nameOf(dir) === name)?.dir;
  return [{ name, path: worktree ?? ownersCopyOf(bare, projects[name]?.branch), problem: null }];
}

function reposUnder(config: Config, home: Home): FoundProject[] {
  const byPath = new Map<string, FoundProject>();
  const bares = new Map<string, { bare: BareRepo; folders: string[] }>();
  for (const folder of config.roots.flatMap((root) => [root, ...children(root)])) {
    const bare = bareRepoAt(folder, home);
    if (bare) bares.getOrInsert(bare.gitDir, { bare, folders: [] }).folders.push(folder);
    if (bare || !looksLikeRepo(folder)) continue;
    const path = realPath(folder);
    // A repo's own name wins over a link's, so that adding a link renames nothing.
    if (byPath.has(path) && basename(folder) !== basename(path)) continue;
    byPath.set(path, { name: nameOf(folder), path, problem: null });
  }
  return [
    ...byPath.values(),
    ...[...bares.values()].flatMap(({ bare, folders }) => bareProject(bare, folders, config)),
  ];
}

function children(root: string): string[] {
  try {
    const names = readdirSync(root).filter((name) => name !== ".git");
    return names.sort().map((name) => join(root, name));
  } catch {
    // `rootProblems` reports it.
    return [];
  }
}

function pathProblem(name: string, path: string, firstName: string | undefined, home: Home): string | null {
  if (isChiefs(path, home))
    return `${path} is one of Chief's own folders. Set projects.${name}.path to your repo in config.yaml.`;
  if (firstName === name) return null;
  return `${path} is already the project "${firstName}". Remove one of the two from config.yaml.`;
}

/** Settings under another spelling would not apply, and they may hold the repo's limits. */
function withSpelling(repo: FoundProject, alike: { name: string }[] = []): FoundProject {
  const entry = alike.find(({ name }) => name !== repo.name);
  if (!entry) return repo;
  return {
    ...repo,
    problem: `config.yaml has settings for "${entry.name}". Spell it like the folder: "${repo.name}".`,
  };
}

/** Giving the name to whichever came first would hand its orders to the other repo when the roots change. */
function disambiguate(repo: FoundProject, sameName: FoundProject[], taken: Set<string>): FoundProject {
  const wanted = `${repo.name}@${nameOf(dirname(repo.path))}`;
  let name = wanted;
  for (let n = 2; taken.has(fold(name)); n++) name = `${wanted}-${n}`;
  taken.add(fold(name));
  const others = listOf(sameName.map(({ path }) => path));
  return {
    name,
    path: repo.path,
    problem: `${repo.path} has the same name as ${others}. In config.yaml, give it a name of its own under projects, with its path.`,
  };
}

function isChiefs(path: string, home: Home): boolean {
  return path === home.root || isWithin(path, home.ledger) || isInWorktreeRoot(path, home);
}

function nameOf(folder: string): string {
  return basename(folder)
    .normalize("NFC")
    .replace(/[\\\p{Cc}]/gu, "-");
}

/** Each project has a ledger file, and macOS does not tell Shop.md from shop.md. */
function fold(name: string): string {
  return name.toLowerCase();
}

/** True for broken and bare repos too: they are listed with their problem. */
export function looksLikeRepo(path: string): boolean {
  try {
    return lstatSync(join(path, ".git"), { throwIfNoEntry: false }) !== undefined || isGitDir(path);
  } catch {
    return false;
  }
}

/** For a linked worktree or a submodule, the folder of the repo that it belongs to. */
export function parentRepo(path: string): string | null {
  try {
    const target = /^gitdir: (.+)/.exec(readTextFile(join(path, ".git"), 8192))?.[1] ?? "";
    const parent = /^(.+?)(?:\/\.git\/modules\/.+|(?:\/\.git|\/\.bare)?\/worktrees\/[^/]+)$/.exec(
      resolve(path, target),
    );
    return parent?.[1] ? realPath(parent[1]) : null;
  } catch {
    return null;
  }
}

import type { Config } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import { commonDirOf, tryGit } from "@/lib/git";
import { type Env, type Home, isWithin, realPath } from "@/lib/home";
import { listOf } from "@/lib/text";
import { bareRepoAt } from "./bare";
import { discoverProjects } from "./discover";

/** The project that the owner means by `typed`, whatever its letter case. */
export function projectNamed(config: Config, home: Home, typed: string): string {
  return projectFinder(config, home)(typed);
}

/** `projectNamed` for many names, with one look at the disk. */
export function projectFinder(config: Config, home: Home): (typed: string) => string {
  const names = discoverProjects(config, home).map((project) => project.name);
  return (typed) => {
    const wanted = typed.trim().normalize();
    if (names.includes(wanted)) return wanted;
    const [name, other] = names.filter((each) => each.toLowerCase() === wanted.toLowerCase());
    if (name !== undefined && other === undefined) return name;
    const known = names.length
      ? `Chief knows ${listOf(names, 20)}.`
      : `Add \`roots\` or \`projects\` to ${home.config}.`;
    throw new ChiefError("not-found", `There is no project "${typed}". ${known}`);
  };
}

/** Each once. "all" leaves out those that have no repo. */
export function projectsNamed(config: Config, home: Home, typed: string[] | "all"): string[] {
  if (typed !== "all") return [...new Set(typed.map(projectFinder(config, home)))];
  const names = discoverProjects(config, home).flatMap(({ name, problem }) => (problem ? [] : name));
  if (names.length === 0) throw new ChiefError("not-found", `Chief knows no project. Add \`roots\` to ${home.config}.`);
  return names;
}

/** The project that a folder belongs to, also from inside one of its worktrees. */
export async function projectAt(config: Config, home: Home, env: Env, folder: string): Promise<string> {
  const projects = discoverProjects(config, home).filter((project) => project.path);
  const holding = (path: string) =>
    projects
      .filter((project) => isWithin(realPath(path), realPath(project.path)))
      .sort((a, b) => b.path.length - a.path.length)[0]?.name;
  const sharing = (gitDir: string | undefined) =>
    projects.find((project) => realPath(commonDirOf(project.path)) === gitDir)?.name;
  const name =
    holding(folder) ??
    sharing(bareRepoAt(folder, home)?.gitDir) ??
    (await tryGit({ dir: folder, env }, ["rev-parse", "--path-format=absolute", "--git-common-dir"]).then(
      ({ code, out }) => (code === 0 ? (holding(out.trim()) ?? sharing(realPath(out.trim()))) : undefined),
    ));
  if (name === undefined)
    throw new ChiefError("not-found", `${folder} is in none of Chief's projects. Name one with --project.`);
  return name;
}

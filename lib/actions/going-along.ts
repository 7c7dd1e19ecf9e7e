import { and, eq, isNotNull, or } from "drizzle-orm";
import { runs } from "@/db";
import { settingsOf } from "@/lib/config";
import { splitOutput, tryGit } from "@/lib/git";
import { getOrder } from "@/lib/orders";
import { scannedProject } from "@/lib/projects";
import { latestDeploys, productionOf, rememberedLive } from "@/lib/release";
import { land } from "@/lib/runner";
import { latestRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { countOf, shortSha } from "@/lib/text";

const LISTED = 8;

/** What else a release of one project would take out: a sentence, and the latest commits. */
export interface GoingAlong {
  text: string;
  commits: string[];
}

/** It reads git and Chief's last look at production, and asks no probe. The commits of `orderIds` are left out. */
export async function goingAlong(chief: Chief, projects: string[], orderIds: string[]): Promise<GoingAlong[]> {
  const own = orderIds.map((id) => latestRun(chief, getOrder(chief, id))?.landed);
  const all = await Promise.all(
    projects.map(async (project) => {
      const unreleased = await unreleasedCommits(chief, project);
      if (!unreleased)
        return { text: `Chief cannot tell what of ${project} is live, so other commits may go out too.`, commits: [] };
      const others = [...unreleased].filter(([commit]) => !own.includes(commit));
      if (others.length === 0) return [];
      return {
        text: `${countOf(others.length, "other unreleased commit")} of ${project} ${others.length > 1 ? "go" : "goes"} out with it.`,
        commits: others.slice(0, LISTED).map(([commit, subject]) => `${shortSha(commit)} ${subject}`),
      };
    }),
  );
  return all.flat();
}

/**
 * Names each project's main, leaving out the orders that Chief has landed on top. Those have a consent of their own, and
 * one answer must not void the next.
 */
export function mainsApartFromLandings(chief: Chief, projects: string[]): Promise<string[]> {
  return Promise.all(
    projects.map(async (project) => {
      const scan = scannedProject(chief, project);
      if (!scan?.branch) return `main:${project}`;
      const args = ["rev-parse", "--verify", `refs/heads/${scan.branch}`];
      let commit = (await tryGit({ dir: scan.path, env: chief.env }, args).catch(() => null))?.out.trim();
      // Main moves a moment before the run records that it has landed.
      const landings = chief.db
        .select({ head: runs.head, base: runs.base })
        .from(runs)
        .where(and(eq(runs.project, project), or(isNotNull(runs.landed), eq(runs.stage, land.name))))
        .all();
      const bases = new Map(landings.flatMap(({ head, base }) => (head && base ? [[head.commit, base]] : [])));
      while (commit && bases.has(commit)) {
        const base = bases.get(commit);
        bases.delete(commit);
        commit = base;
      }
      return `main:${project}:${commit}`;
    }),
  );
}

/** The subject of each commit on main that production or the remote lacks. Null where that is unknown. */
async function unreleasedCommits(chief: Chief, project: string): Promise<Map<string, string> | null> {
  const scan = scannedProject(chief, project);
  if (!scan?.branch) return null;
  const { push, deploy } = settingsOf(chief.config(), project);
  const seen = productionOf(chief, project);
  const [last] = latestDeploys(chief, project);
  const { commit: live } = seen && (!last || seen.at >= last.at) ? seen : rememberedLive(last, seen?.named);
  if (!live && deploy !== undefined) return null;
  const commits = new Map<string, string>();
  for (const base of [live, push && `${scan.branch}@{upstream}`].filter(Boolean)) {
    const args = ["log", "--format=%H %s", `${base}..refs/heads/${scan.branch}`, "--"];
    const log = await tryGit({ dir: scan.path, env: chief.env }, args).catch(() => null);
    if (log?.code !== 0) return null;
    for (const line of splitOutput(log.out, "\n")) {
      const [commit = "", ...words] = line.split(" ");
      commits.set(commit, words.join(" "));
    }
  }
  return commits;
}

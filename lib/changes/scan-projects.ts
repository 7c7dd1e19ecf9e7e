import { and, eq, isNull } from "drizzle-orm";
import { orders, projects } from "@/db";
import { settingsOf } from "@/lib/config";
import { discoverProjects, inspectProject, listProjects } from "@/lib/projects";
import type { Chief } from "@/lib/store";
import type { ProjectScan } from "@/lib/types";
import { compareFollowedFiles } from "./followed-files";
import { verifyScannedRepos } from "./verify-repo";

const AT_ONCE = 6;

/** Reads the repos and stores what changed. `only` limits the reading to some of them. */
export async function scanProjects(chief: Chief, only?: (name: string) => boolean): Promise<ProjectScan[]> {
  const config = chief.config();
  const found = discoverProjects(config, chief.home);
  const pending = found.filter((project) => only?.(project.name) ?? true);
  const last = new Map(listProjects(chief).map((scan) => [scan.name, scan]));
  const scans: ProjectScan[] = [];
  const inspectPending = async () => {
    for (let project = pending.pop(); project; project = pending.pop()) {
      scans.push(await inspectProject(project, settingsOf(config, project.name), chief.env, last.get(project.name)));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, inspectPending));

  // Before the last scan is overwritten, which may be all that is known of the repo.
  const named = chief.db.selectDistinct({ name: orders.project }).from(orders).all();
  const withOrders = new Set(named.map(({ name }) => name));
  verifyScannedRepos(
    chief,
    scans.filter(({ name, path }) => path && withOrders.has(name)),
  );

  compareFollowedFiles(chief, scans);

  chief.write(() => {
    const known = new Map(listProjects(chief).map((scan) => [scan.name, scan]));
    const present = new Set(found.map(({ name }) => name));
    for (const gone of [...known.values()].filter(({ name }) => !present.has(name))) {
      if (hasOpenOrders(chief, gone.name)) scans.push({ ...gone, git: null, problem: goneProblem(gone) });
      else chief.db.delete(projects).where(eq(projects.name, gone.name)).run();
    }
    for (const scan of scans.filter((fresh) => JSON.stringify(fresh) !== JSON.stringify(known.get(fresh.name)))) {
      const row = { name: scan.name, scan };
      chief.db.insert(projects).values(row).onConflictDoUpdate({ target: projects.name, set: row }).run();
    }
  });
  return listProjects(chief);
}

function goneProblem({ name, path }: ProjectScan): string {
  return `The repo at ${path} is missing, or no longer in the config. Its orders are kept. Put it back, set projects.${name}.path, or drop them.`;
}

function hasOpenOrders(chief: Chief, project: string): boolean {
  const open = and(eq(orders.project, project), isNull(orders.closed));
  return chief.db.select({ id: orders.id }).from(orders).where(open).get() !== undefined;
}

import { and, desc, eq, isNotNull } from "drizzle-orm";
import { commitRulings, deploys, type Order, orders, production, projects, runs } from "@/db";
import type { Repo } from "@/lib/git";
import { discoverProjects, hasAny, isSameRepo, readIdentity, repoCreatedAt, repoFolderId } from "@/lib/projects";
import { isOpen, stopRun, updateRun } from "@/lib/runs";
import { type Chief, readFact, recordEvent, writeFact } from "@/lib/store";
import type { ProjectScan, RepoIdentity } from "@/lib/types";
import { type Batch, changeOrder, inBatch } from "./change";

/**
 * Sees that a project's name still stands for the repo that the owner's approvals were for, and voids them if not.
 * It goes by the config and the disk, not by the last scan, and starts no git while the repo's folder is the same.
 * Returns the project's path.
 */
export function verifyRepoIdentity(chief: Chief, project: string): string | undefined {
  const path = discoverProjects(chief.config(), chief.home).find(({ name }) => name === project)?.path;
  if (path) verifyRepoIdentityAt(chief, project, path);
  return path;
}

/** The same for the repos of a scan. What is known of them is one record, so it is read once for all that are unchanged. */
export function verifyScannedRepos(chief: Chief, scans: ProjectScan[]): void {
  const repos = readFact(chief, "repos");
  for (const { name, path, git } of scans) {
    const known = repos?.[name];
    if (!isSameFolder(known, path) || (git?.head && git.head !== known?.head))
      verifyRepoIdentityAt(chief, name, path, git?.head);
  }
}

function isSameFolder(known: RepoIdentity | undefined, path: string): boolean {
  return Boolean(known?.folder) && known?.folder === repoFolderId(path);
}

/** `head` is the tip of main in a scan. Where it is new, what the repo is known by is brought up to date. */
function verifyRepoIdentityAt(chief: Chief, project: string, path: string, head?: string): void {
  const repo = { dir: path, env: chief.env };
  const known = readFact(chief, "repos")?.[project];
  const sameFolder = isSameFolder(known, path);
  if (sameFolder && (!head || head === known?.head)) return;
  const identity = readIdentity(repo, sameFolder ? known : undefined);
  if (!identity) return;
  const same = known ? isSameRepo(repo, identity, known) : fitsRecords(chief, project, repo);
  // 0.1.0 may have scanned the new repo already, and then only an approval's age shows that it was for another.
  const began = known ? 0 : repoCreatedAt(repo, identity);
  chief.write(() => {
    const all = readFact(chief, "repos");
    // Another process has seen it meanwhile, and the owner may have approved for the new repo since.
    if (JSON.stringify(all?.[project]) !== JSON.stringify(known)) return;
    const older = approvedIn(chief, project).filter(({ approval }) => approval && approval.at < began);
    const replacedAt = !same ? chief.now() : older.length ? began : known?.replacedAt;
    writeFact(chief, "repos", { ...all, [project]: { ...identity, head, replacedAt } });
    if (!same) forgetRepo(chief, project, path);
    else if (older.length) inBatch(chief, "dispatcher", (batch) => voidApprovals(chief, batch, older));
  });
}

/** For a project whose repo has not been noted yet, as in a home of 0.1.0: whatever else Chief has recorded of it. */
function fitsRecords({ db }: Chief, project: string, repo: Repo): boolean {
  const scanned = db.select().from(projects).where(eq(projects.name, project)).get();
  const bases = db.select({ base: runs.base }).from(runs).where(eq(runs.project, project)).orderBy(desc(runs.id));
  const commits = [scanned?.scan.git?.head, scanned?.reconciledAt, ...bases.all().map(({ base }) => base)];
  const recorded = [...new Set(commits.flatMap((commit) => commit ?? []))];
  return recorded.length === 0 || hasAny(repo, recorded);
}

function approvedIn({ db }: Chief, project: string) {
  return db
    .select()
    .from(orders)
    .where(and(eq(orders.project, project), isNotNull(orders.approval)))
    .all();
}

function voidApprovals(chief: Chief, batch: Batch, approved: Order[]): void {
  for (const order of approved) changeOrder(chief, batch, order, "approval-voided", { approval: null, voided: "repo" });
}

/** Nothing that the owner said about the earlier repo holds for this one. */
function forgetRepo(chief: Chief, project: string, path: string): void {
  const { db } = chief;
  inBatch(chief, "dispatcher", (batch) => {
    recordEvent(chief, { ...batch, type: "repo-replaced", data: { project, path } });
    for (const run of db.select().from(runs).where(eq(runs.project, project)).all()) {
      updateRun(chief, run.id, { covers: { ...run.covers, repoReplaced: true } });
      if (isOpen(run) && run.status !== "working" && !run.releasing) stopRun(chief, run, "dispatcher");
    }
    voidApprovals(chief, batch, approvedIn(chief, project));
    db.delete(commitRulings).where(eq(commitRulings.project, project)).run();
    // They stay in their runs' evidence, under a name that no project can have.
    db.update(deploys)
      .set({ project: `${project}/replaced` })
      .where(eq(deploys.project, project))
      .run();
    db.delete(production).where(eq(production.project, project)).run();
    writeFact(chief, "remote-tips", { ...readFact(chief, "remote-tips"), [project]: undefined });
    const { [project]: _, ...rehearsals } = readFact(chief, "rehearsals") ?? {};
    writeFact(chief, "rehearsals", rehearsals);
  });
}

import { and, desc, eq, isNotNull, isNull, ne } from "drizzle-orm";
import { orders, projects, type Run, runs } from "@/db";
import { branchTip, findBranch, missingFrom, pushTarget } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { isFinishedTurn, isLatestOrFinishedTurn, landsByPull } from "@/lib/runs";
import { readFact, writeFact } from "@/lib/store";
import { watchDroppedAgain } from "../pull/dropped";
import { fetchUpstream, mainsWith } from "../sync-main";
import { follow, noteLeftRemote } from "./left";
import { noteDropped, noteReturn } from "./removed";
import { reconcileReverts } from "./reverts";

const LATEST_DROPPED = 10;

/**
 * Sees that a project's landed orders are still on main. One that has left it, or that the owner has reverted, is no
 * longer done. Returns false if it had to leave out one that is at work.
 */
export async function reconcileMain(projectContext: ProjectContext): Promise<boolean> {
  const { chief, project, repo } = projectContext;
  const main = await branchTip(repo, projectContext.main);
  if (!main) return false;
  const mains = await mainsWith(projectContext, main);
  const { theirs, fetched } = mains;
  await watchDroppedAgain(projectContext, theirs ?? main);
  const all = chief.db
    .select({ run: runs, closed: orders.closed })
    .from(runs)
    .innerJoin(orders, and(eq(orders.id, runs.orderId), isLatestOrFinishedTurn))
    .where(and(eq(runs.project, project), isNotNull(runs.landed), isNull(runs.revertedBy), ne(runs.status, "replaced")))
    .orderBy(desc(runs.restedAt))
    .all()
    .filter(({ run }) => !run.covers.repoReplaced);
  const dropped = all.flatMap(({ run, closed }) => (closed === "dropped" && !isFinishedTurn(run) ? run : []));
  for (const run of dropped.slice(0, LATEST_DROPPED)) await noteDropped(projectContext, mains, run);
  const rows = all.flatMap(({ run }) => (dropped.includes(run) ? [] : run));
  const resting = rows.filter(({ status, releasing }) => status !== "working" && !releasing);
  const commits = resting.flatMap((run) => run.landed ?? []);
  const missing = new Set(await missingFrom(repo, main, commits));
  const notOnRemote =
    fetched === main ? missing : new Set(fetched ? await missingFrom(repo, fetched, commits) : commits);
  const onRemote = resting.filter((run) => !notOnRemote.has(run.landed ?? ""));
  // A merged pull request has not left main while the owner's copy has yet to follow.
  const ahead = onRemote.filter((run) => landsByPull(run) && missing.has(run.landed ?? ""));
  const landed = resting.filter((run) => !ahead.includes(run));

  const kept: Run[] = [];
  for (const run of landed)
    if (!missing.has(run.landed ?? "") || (await follow(projectContext, main, run))) kept.push(run);
  for (const run of fetched ? kept : [])
    if (notOnRemote.has(run.landed ?? "") && !missing.has(run.landed ?? "")) await noteLeftRemote(projectContext, run);
  const isProject = eq(projects.name, project);
  const stored = chief.db.select({ upTo: projects.revertsReadUpTo }).from(projects).where(isProject).get();
  await reconcileReverts(projectContext, mains, main, kept, stored?.upTo ?? null);
  if (theirs) await reconcileReverts(projectContext, mains, theirs, onRemote, main);
  for (const run of [...kept, ...ahead]) await noteReturn(projectContext, mains, run);
  if (landed.length === rows.length)
    chief.db.update(projects).set({ reconciledAt: main, revertsReadUpTo: main }).where(isProject).run();
  return resting.length === rows.length;
}

/** Sees what the owner has done on the remote, also while no order of the project runs. It only fetches. */
export async function watchRemoteMain(projectContext: ProjectContext): Promise<void> {
  const { chief, project, repo, signal } = projectContext;
  const landed = and(eq(runs.project, project), isNotNull(runs.landed));
  if (!chief.db.select({ id: runs.id }).from(runs).where(landed).limit(1).get()) return;
  const main = await findBranch(repo, projectContext.main);
  // Projects shows a fetch that fails, and a run that needs one asks.
  const theirs = main && (await fetchUpstream(projectContext, pushTarget(main), signal).catch(() => null));
  if (!theirs) return;
  const apart = theirs === main.tip ? undefined : theirs;
  if (readFact(chief, "remote-read")?.[project] !== apart && (await reconcileMain(projectContext)))
    writeFact(chief, "remote-read", { ...readFact(chief, "remote-read"), [project]: apart });
}

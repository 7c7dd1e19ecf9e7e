import { and, desc, eq, isNotNull, isNull, ne } from "drizzle-orm";
import { orders, projects, type Run, runs } from "@/db";
import { inBatch, markReverted } from "@/lib/changes";
import {
  branchTip,
  containsCommit,
  fetchedTip,
  findBranch,
  hasLinesOf,
  lacksChange,
  missingFrom,
  pushTarget,
  rewrittenAs,
} from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { remoteHasDropped } from "@/lib/release";
import {
  appendEntry,
  byHandIn,
  getRun,
  isFinishedTurn,
  isLatestOrFinishedTurn,
  landingOf,
  landsByPull,
} from "@/lib/runs";
import { readFact, writeFact } from "@/lib/store";
import { shortSha } from "@/lib/text";
import { findOnMain, ownChangeOf } from "../on-main";
import { watchDroppedAgain } from "../pull/dropped";
import { leftMainQuestion } from "../questions/git";
import { fetchUpstream } from "../sync-main";
import { reopenLanded } from "./reopen";
import { reconcileReverts } from "./reverts";

/**
 * Sees that a project's landed orders are still on main. One that has left it, or that the owner has reverted, is no
 * longer done. Returns false if it had to leave out one that is at work.
 */
export async function reconcileMain(projectContext: ProjectContext): Promise<boolean> {
  const { chief, project, repo } = projectContext;
  const main = await branchTip(repo, projectContext.main);
  if (!main) return false;
  const fetched = await fetchedTip(repo, projectContext.main);
  const theirs = fetched && fetched !== main && !(await containsCommit(repo, main, fetched)) ? fetched : null;
  await watchDroppedAgain(projectContext, theirs ?? main);
  const rows = chief.db
    .select({ run: runs, closed: orders.closed })
    .from(runs)
    .innerJoin(orders, and(eq(orders.id, runs.orderId), isLatestOrFinishedTurn))
    .where(and(eq(runs.project, project), isNotNull(runs.landed), isNull(runs.revertedBy), ne(runs.status, "replaced")))
    .orderBy(desc(runs.restedAt))
    .all()
    .flatMap(({ run, closed }) =>
      (closed === "dropped" && !isFinishedTurn(run)) || run.covers.repoReplaced ? [] : run,
    );
  const resting = rows.filter(({ status, releasing }) => status !== "working" && !releasing);
  const commits = resting.flatMap((run) => run.landed ?? []);
  const missing = new Set(await missingFrom(repo, main, commits));
  const notOnRemote = new Set(theirs ? await missingFrom(repo, theirs, commits) : commits);
  const onRemote = resting.filter((run) => !notOnRemote.has(run.landed ?? ""));
  // A merged pull request has not left main while the owner's copy has yet to follow.
  const ahead = onRemote.filter((run) => landsByPull(run) && missing.has(run.landed ?? ""));
  const landed = resting.filter((run) => !ahead.includes(run));

  const kept: Run[] = [];
  for (const run of landed)
    if (!missing.has(run.landed ?? "") || (await follow(projectContext, main, run))) kept.push(run);
  const isProject = eq(projects.name, project);
  const stored = chief.db.select({ upTo: projects.revertsReadUpTo }).from(projects).where(isProject).get();
  await reconcileReverts(projectContext, { tip: main, other: theirs }, kept, stored?.upTo ?? null);
  if (theirs) await reconcileReverts(projectContext, { tip: theirs, other: main }, onRemote, main);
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
  if (!theirs || theirs === main.tip || readFact(chief, "remote-read")?.[project] === theirs) return;
  if (await reconcileMain(projectContext))
    writeFact(chief, "remote-read", { ...readFact(chief, "remote-read"), [project]: theirs });
}

/** Finds a run's work under its new hash. Returns false if it had to reopen the order. */
async function follow(projectContext: ProjectContext, main: string, run: Run): Promise<boolean> {
  const { chief, repo } = projectContext;
  const commit = (await findOnMain(repo, main, run)) ?? (await successorOf(projectContext, run));
  const isAsRead = () => {
    const { status, landed } = getRun(chief, run.id);
    return status === run.status && landed === run.landed;
  };
  // A release and a cycle may both be looking.
  if (!isAsRead()) return false;
  if (!commit && isFinishedTurn(run)) {
    // A turn is not opened again: the next one does its work, if the owner still wants that.
    inBatch(chief, "dispatcher", (batch) => markReverted(chief, batch, run, byHandIn(main), "reverted-by-hand"));
  } else if (!commit) {
    await reopenLanded(projectContext, run, {
      actor: "dispatcher",
      event: "left-main",
      summary: `${shortSha(run.landed ?? "")} is no longer on ${projectContext.main}.`,
      question: leftMainQuestion(projectContext, await remoteHasDropped(projectContext, run.landed ?? "")),
    });
  } else {
    const summary = `${projectContext.main} was rewritten, and has this work as ${shortSha(commit)} now.`;
    appendEntry(chief, run, { kind: "amended", commit, summary }, landingOf(run.flow)?.name);
  }
  return commit !== null;
}

/** For work that later commits in the same squash have built on or moved, and for what the owner has only said is in main. */
async function successorOf({ repo, main }: ProjectContext, run: Run): Promise<string | null> {
  const [commit, change] = [await rewrittenAs(repo, main, run.landed ?? ""), await ownChangeOf(repo, run)];
  if (!commit || !change || !run.landed || !(await lacksChange(repo, commit, change))) return commit;
  return (await lacksChange(repo, run.landed, change)) || (await hasLinesOf(repo, commit, change)) ? commit : null;
}

import { and, desc, eq, isNotNull, isNull, ne } from "drizzle-orm";
import { orders, projects, type Run, runs } from "@/db";
import { changeOrder, inBatch, markRestored, markReverted } from "@/lib/changes";
import {
  branchTip,
  fetchedTip,
  findBranch,
  freeBranchName,
  hasLinesOf,
  lacksChange,
  missingFrom,
  moveBranch,
  resolveCommit,
  rewrittenAs,
} from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { leaveQuestions, raiseQuestion } from "@/lib/questions";
import { remoteHasDropped } from "@/lib/release";
import {
  appendEntry,
  byHandIn,
  getRun,
  isFinishedTurn,
  isLatestOrFinishedTurn,
  landingOf,
  landsByPull,
  moveRun,
  revertedRun,
  updateRun,
} from "@/lib/runs";
import { shortSha } from "@/lib/text";
import type { Actor, QuestionDraft } from "@/lib/types";
import { findOnMain, ownChangeOf } from "../on-main";
import { watchDroppedAgain } from "../pull/dropped";
import { leftMainQuestion } from "../questions/git";
import { reconcileReverts } from "./reverts";

/** Sees that a project's landed orders are still on main. One that has left it, or that the owner has reverted, is no longer done. */
export async function reconcileMain(projectContext: ProjectContext): Promise<void> {
  const { chief, project, repo } = projectContext;
  const main = await branchTip(repo, projectContext.main);
  if (!main) return;
  await watchDroppedAgain(projectContext, main);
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
  const ahead = await onRemoteOnly(
    projectContext,
    resting.filter((run) => missing.has(run.landed ?? "")),
  );
  const landed = resting.filter((run) => !ahead.includes(run));

  const kept: Run[] = [];
  for (const run of landed)
    if (!missing.has(run.landed ?? "") || (await follow(projectContext, main, run))) kept.push(run);
  const isProject = eq(projects.name, project);
  const stored = chief.db.select({ upTo: projects.revertsReadUpTo }).from(projects).where(isProject).get();
  await reconcileReverts(projectContext, main, kept, stored?.upTo ?? null);
  if (landed.length === rows.length)
    chief.db.update(projects).set({ reconciledAt: main, revertsReadUpTo: main }).where(isProject).run();
}

/** A merged pull request has not left main while the owner's copy has yet to follow. */
async function onRemoteOnly({ repo, main }: ProjectContext, lacking: Run[]): Promise<Run[]> {
  const merged = lacking.filter(landsByPull);
  const theirs = merged.length ? await fetchedTip(repo, main) : null;
  if (!theirs) return [];
  const gone = await missingFrom(
    repo,
    theirs,
    merged.flatMap((run) => run.landed ?? []),
  );
  return merged.filter((run) => !gone.includes(run.landed ?? ""));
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

/** Has a run count as not landed, and opens its order again with a question. */
export async function reopenLanded(
  { chief, repo }: ProjectContext,
  run: Run,
  { actor, event, summary, question }: { actor: Actor; event: string; summary: string; question: QuestionDraft },
): Promise<void> {
  let { branch } = run;
  // Git would collect the commit in a few weeks, so it goes back on a branch before anyone is asked.
  if (
    branch &&
    run.head &&
    (await resolveCommit(repo, run.head.commit)) &&
    (await findBranch(repo, branch))?.tip !== run.head.commit
  ) {
    branch = await freeBranchName(repo, branch);
    await moveBranch(repo, branch, run.head.commit, null);
  }
  inBatch(chief, actor, (batch) => {
    const landing = landingOf(run.flow)?.name;
    appendEntry(chief, run, { kind: "again", from: landing, summary }, landing);
    appendEntry(chief, run, { kind: "ask", question }, landing);
    updateRun(chief, run.id, { branch, waiting: null, handoff: null });
    const order = getOrder(chief, run.orderId);
    const original = order.reverts && revertedRun(chief, order.reverts);
    if (original?.revertedBy === order.id) markRestored(chief, batch, original);
    if (run.status === "stopped") return;
    leaveQuestions(chief, run.orderId);
    moveRun(chief, actor, run, { from: [run.status], to: "asking", restedAt: chief.now() });
    raiseQuestion(chief, question, [order.id]);
    changeOrder(chief, batch, order, event, { closed: null, closedAt: null });
  });
}

import { and, desc, eq, isNotNull, isNull, notInArray } from "drizzle-orm";
import { orders, projects, type Run, runs } from "@/db";
import { changeOrder, inBatch } from "@/lib/changes";
import { branchTip, findBranch, freeBranchName, missingFrom, moveBranch, resolveCommit } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { leaveQuestions, raiseQuestion } from "@/lib/questions";
import { appendEntry, landingOf, moveRun, updateRun } from "@/lib/runs";
import { shortSha } from "@/lib/text";
import { findOnMain } from "../on-main";
import { leftMainQuestion } from "../questions/git";

const MAX_RUNS = 500;

/** Sees that a project's latest landed orders are still on main. One that has left it is no longer done. */
export async function reconcileMain(projectContext: ProjectContext): Promise<void> {
  const { chief, project, repo } = projectContext;
  const main = await branchTip(repo, projectContext.main);
  if (!main) return;
  const landed = chief.db
    .select({ run: runs, closed: orders.closed })
    .from(runs)
    .innerJoin(orders, and(eq(orders.id, runs.orderId), eq(orders.runId, runs.id)))
    .where(
      and(
        eq(runs.project, project),
        isNotNull(runs.landed),
        isNull(runs.revertedBy),
        notInArray(runs.status, ["working", "replaced"]),
      ),
    )
    .orderBy(desc(runs.restedAt))
    .limit(MAX_RUNS)
    .all()
    .flatMap(({ run, closed }) => (closed === "dropped" || run.releasing || run.covers.repoReplaced ? [] : run));
  const missing = landed.length
    ? await missingFrom(
        repo,
        main,
        landed.flatMap((run) => run.landed ?? []),
      )
    : [];

  for (const run of landed.filter(({ landed: commit }) => commit && missing.includes(commit))) {
    const commit = await findOnMain(repo, main, run);
    if (!commit) await reopen(projectContext, run);
    else {
      const summary = `${projectContext.main} was rewritten, and has this work as ${shortSha(commit)} now.`;
      appendEntry(chief, run, { kind: "amended", commit, summary }, landingOf(run.flow)?.name);
    }
  }
  chief.db.update(projects).set({ reconciledAt: main }).where(eq(projects.name, project)).run();
}

async function reopen(projectContext: ProjectContext, run: Run): Promise<void> {
  const { chief, repo } = projectContext;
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
  inBatch(chief, "dispatcher", (batch) => {
    const question = leftMainQuestion(projectContext);
    const landing = landingOf(run.flow)?.name;
    const summary = `${shortSha(run.landed ?? "")} is no longer on ${projectContext.main}.`;
    appendEntry(chief, run, { kind: "again", from: landing, summary }, landing);
    appendEntry(chief, run, { kind: "ask", question }, landing);
    updateRun(chief, run.id, { branch, waiting: null, handoff: null });
    if (run.status === "stopped") return;
    leaveQuestions(chief, run.orderId);
    moveRun(chief, "dispatcher", run, { from: [run.status], to: "asking", restedAt: chief.now() });
    const order = getOrder(chief, run.orderId);
    raiseQuestion(chief, question, [order.id]);
    changeOrder(chief, batch, order, "left-main", { closed: null, closedAt: null });
  });
}

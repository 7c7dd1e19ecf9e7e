import { and, eq, isNotNull } from "drizzle-orm";
import { orders, type Run, runs } from "@/db";
import { containsCommit, hasPartOf } from "@/lib/git";
import { getOrder } from "@/lib/orders";
import { type DueSteps, ordersOfRelease, ordersToRelease, ownerStepsQuestion } from "@/lib/release";
import { builderNotesOfRuns, getRun, isRevertedByHand, openStepsOfProject, orderAsOf, revertedRun } from "@/lib/runs";
import { listOf } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import type { StageContext, StageDefinition } from "../../context";
import { findOnMain, ownChangeOf } from "../../on-main";
import { findRemoval } from "../../removal";
import { releaseIn } from "../context";
import { lookedAt } from "./look";

export const ownerSteps: StageDefinition = {
  name: "owner-steps",
  label: "owner's steps",
  kind: "gate",
  holdsFor: "commit",
  untimed: true,
  run: askForSteps,
};

/**
 * It goes by what the commit holds, and not by the release's orders alone. Work also gets there from before the project
 * shipped, by a merge of the owner's, and by a landing that a kill has kept out of the journal.
 */
async function askForSteps(ctx: StageContext): Promise<Outcome> {
  const { chief, project } = ctx;
  const { commit, base } = lookedAt(ctx);
  const aboard = ordersOfRelease(chief, releaseIn(ctx)).map(({ run }) => run);
  const due: DueSteps[] = [];
  for (const [id, steps] of openStepsOfProject(chief, project)) {
    const run = getRun(chief, id);
    const isAboard = aboard.some((each) => each.id === id);
    const isLive = !run.revertedBy && (run.delivery === "deployed" || run.delivery === "verified");
    if ((isLive && !isAboard) || !(await hasWork(ctx, commit, run, isAboard))) continue;
    if (isAboard || !base || !(await hasWork(ctx, base, run))) due.push({ run, steps });
  }
  if (due.length) {
    const waiting = ordersToRelease(chief, project)[0]?.order ?? ctx.order;
    return { kind: "ask", question: ownerStepsQuestion(ctx, due, waiting.id) };
  }
  const notesOf = builderNotesOfRuns(
    chief,
    aboard.map(({ id }) => id),
  );
  const done = aboard.flatMap(({ id, orderId }) => (notesOf(id).stepsDone ? orderId : []));
  return done.length
    ? { kind: "pass", summary: `You said that the steps of ${listOf(done)} are done.` }
    : { kind: "skipped", summary: "Nothing that goes out needs a step of yours." };
}

/** Whether a commit has a run's work, with no revert of it. `isThere`: the look has found the run's own commit in it. */
async function hasWork(ctx: StageContext, commit: string, run: Run, isThere = false): Promise<boolean> {
  const { chief, repo } = ctx;
  if (run.covers.repoReplaced || isRevertedByHand(run)) return false;
  const order = orderAsOf(getOrder(chief, run.orderId), run);
  const found =
    isThere ||
    (run.landed && (await containsCommit(repo, commit, run.landed))) ||
    (await findOnMain(repo, commit, run)) ||
    (run.status !== "replaced" && (await hasChangedWork(ctx, commit, run)));
  if (!found) return false;
  // An order counts as reverted only once its revert has shipped, which may be with this release.
  for (const revert of revertsOf(ctx, run)) if (await hasWork(ctx, commit, revert)) return false;
  return !order.closed || !(await findRemoval(ctx, commit, run));
}

/** A question too many costs less than a deploy without its migration. A revert counts only whole. */
async function hasChangedWork({ chief, repo }: StageContext, commit: string, run: Run): Promise<boolean> {
  const change = getOrder(chief, run.orderId).reverts ? null : await ownChangeOf(repo, run);
  return change !== null && hasPartOf(repo, commit, change);
}

function revertsOf({ chief, project }: StageContext, { id }: Run): Run[] {
  return chief.db
    .select({ reverts: orders.reverts, run: runs })
    .from(orders)
    .innerJoin(runs, eq(runs.id, orders.runId))
    .where(and(eq(orders.project, project), isNotNull(orders.reverts)))
    .all()
    .flatMap(({ reverts, run }) => (reverts && revertedRun(chief, reverts)?.id === id ? run : []));
}

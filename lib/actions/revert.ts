import { and, desc, eq, isNotNull } from "drizzle-orm";
import type { Order, Run } from "@/db";
import { orders, runs } from "@/db";
import { applyTriageAction, type Batch, createOrder, inBatch, stopRepeating } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { commitsBetween } from "@/lib/git";
import { openProjectContext } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { ownChangeOf, startRun } from "@/lib/runner";
import { getRun, isLatestOrFinishedTurn, isRevertedByHand, isStillLive, isTurn, latestRun, revertOf } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { clip, listOf, shortSha } from "@/lib/text";

/** What a revert takes back: a run, and the commits of its own change, oldest first. */
export interface LandedChange {
  run: Run;
  /** On main they may have other hashes by now, or be part of a squash. */
  commits: string[];
}

/** Of a standing order it is the turn `runId`, or else the latest that landed. */
export async function landedChange(chief: Chief, order: Order, runId?: number): Promise<LandedChange> {
  const { run } =
    chief.db
      .select({ run: runs })
      .from(runs)
      .innerJoin(orders, and(eq(orders.id, runs.orderId), isLatestOrFinishedTurn))
      .where(and(eq(orders.id, order.id), isNotNull(runs.landed), runId === undefined ? undefined : eq(runs.id, runId)))
      .orderBy(desc(runs.id))
      .get() ?? {};
  if (!run?.landed) throw new ChiefError("refused", `${order.id} has nothing on main to revert.`);
  if (run.revertedBy && !isStillLive(run))
    throw new ChiefError("refused", `${order.id} is already reverted, by ${run.revertedBy}.`);
  if (run.status === "working" || run.releasing)
    throw new ChiefError("refused", `${order.id} is being released. Revert it when that has ended.`);
  return changeOf(chief, run);
}

/**
 * A deploy needs an order that waits for it. Where none of a failed release's does any more, the owner's own revert of
 * one gets an order. Null if there is no need.
 */
export async function revertToDeploy(chief: Chief, aboard: Order[]): Promise<LandedChange | null> {
  const all = aboard.map((order) => ({ order, run: latestRun(chief, order) }));
  const first = all.find(({ run }) => run?.goneSince) ?? all.find(({ order }) => order.closed !== "done") ?? all[0];
  if (!first || all.some(({ order, run }) => !order.closed && !order.held && !run?.goneSince)) return null;
  const reverted = all.find(({ run }) => run && isRevertedByHand(run) && !revertOf(chief, run))?.run;
  if (reverted) return changeOf(chief, reverted);
  const { id, closed, held } = first.order;
  const why =
    closed || held
      ? `${id} is ${closed ?? "held"}, so nothing would run. Reopen and approve it first`
      : `Chief cannot find the work of ${id} on main, so nothing would run. Answer the question about that first`;
  throw new ChiefError("refused", `${why}, or choose another option.`);
}

async function changeOf(chief: Chief, run: Run): Promise<LandedChange> {
  const { repo } = openProjectContext(chief, run.project, new AbortController().signal);
  const change = await ownChangeOf(repo, run);
  if (!change) {
    const why = `Chief cannot tell the change of ${run.orderId} from the rest of ${shortSha(run.landed ?? "")}, so nothing was started.`;
    throw new ChiefError("refused", `${why} Revert it by hand, or add an order that says what to take out.`);
  }
  return { run, commits: await commitsBetween(repo, change.from, change.to) };
}

/** Adds the revert as an order of its own. Asking for it is the approval, so it starts at once. */
export function addRevert(chief: Chief, batch: Batch, { run, commits }: LandedChange): Order {
  const order = getOrder(chief, run.orderId);
  const slug = `revert-${order.slug}`;
  const earlier = revertOf(chief, run);
  if (earlier) throw new ChiefError("refused", `${earlier.id} is already under way.`);
  if (isTurn(run)) stopRepeating(chief, batch, order);
  // An order that never got to done must not be counted done when its revert ships.
  else if (!order.closed) applyTriageAction(chief, batch, order, { verdict: "drop" });
  const revert = createOrder(chief, batch, {
    project: order.project,
    slug,
    title: `Revert "${clip(order.title, 400)}"`,
    body: `The owner wants ${order.id} taken back: its own change, made as ${listOf(commits.map(shortSha))}, and nothing else.`,
    art: "autonomous",
    prio: "high",
    origin: `revert of ${order.id}`,
    reverts: { order: order.id, commits, ...(isTurn(run) && { run: run.id }) },
  });
  startRun(chief, applyTriageAction(chief, batch, revert, { verdict: "approve" }), chief.actor);
  return revert;
}

/** Returns the run of the revert. */
export function startRevert(chief: Chief, change: LandedChange): Run {
  let revertId = "";
  inBatch(chief, chief.actor, (batch) => {
    revertId = addRevert(chief, batch, change).id;
  });
  return getRun(chief, getOrder(chief, revertId).runId ?? 0);
}

/** Reverts at once, with no wait. Returns the id of the revert order. */
export async function revertOrder(chief: Chief, id: string, runId?: number): Promise<string> {
  return startRevert(chief, await landedChange(chief, getOrder(chief, id), runId)).orderId;
}

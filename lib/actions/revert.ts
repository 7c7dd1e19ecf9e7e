import type { Order } from "@/db";
import { applyTriageAction, type Batch, createOrder, inBatch } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { git, splitOutput } from "@/lib/git";
import { openProjectContext } from "@/lib/jobs";
import { getOrder, revertOf } from "@/lib/orders";
import { startRun } from "@/lib/runner";
import { latestRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { clip } from "@/lib/text";

/** The commits that an order put on main, oldest first. */
export async function landedCommits(chief: Chief, order: Order): Promise<string[]> {
  const run = latestRun(chief, order);
  if (!run?.landed) throw new ChiefError("refused", `${order.id} has nothing on main to revert.`);
  if (run.revertedBy) throw new ChiefError("refused", `${order.id} is already reverted, by ${run.revertedBy}.`);
  if (run.status === "working" || run.releasing)
    throw new ChiefError("refused", `${order.id} is being released. Revert it when that has ended.`);
  if (run.landed !== run.head?.commit) return [run.landed];
  const { repo } = openProjectContext(chief, order.project, new AbortController().signal);
  return splitOutput(await git(repo, ["rev-list", "--reverse", "--no-merges", run.landed, `^${run.base}`, "--"]), "\n");
}

/** Adds the revert as an order of its own. Asking for it is the approval, so it starts at once. */
export function addRevert(chief: Chief, batch: Batch, order: Order, commits: string[]): Order {
  const slug = `revert-${order.slug}`;
  const earlier = revertOf(chief, order);
  if (earlier) throw new ChiefError("refused", `${earlier.id} is already under way.`);
  const shipped = latestRun(chief, order)?.delivery !== "ships-later";
  // An order that never got to done must not be counted done when its revert ships.
  if (!order.closed) applyTriageAction(chief, batch, order, { verdict: "drop" });
  const revert = createOrder(chief, batch, {
    project: order.project,
    slug,
    title: `Revert "${clip(order.title, 400)}"`,
    body: `The owner wants ${order.id} taken back. Revert ${commits.join(", ")} and change nothing else.`,
    art: "autonomous",
    prio: "high",
    fields: shipped ? {} : { deploy: "no" },
    origin: `revert of ${order.id}`,
    reverts: { order: order.id, commits },
  });
  startRun(chief, applyTriageAction(chief, batch, revert, { verdict: "approve" }), chief.actor);
  return revert;
}

/** Returns the id of the revert order. */
export async function revertOrder(chief: Chief, id: string): Promise<string> {
  const commits = await landedCommits(chief, getOrder(chief, id));
  let revertId = "";
  inBatch(chief, chief.actor, (batch) => {
    revertId = addRevert(chief, batch, getOrder(chief, id), commits).id;
  });
  return revertId;
}

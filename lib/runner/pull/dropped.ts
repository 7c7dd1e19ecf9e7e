import { and, desc, eq, isNotNull, isNull } from "drizzle-orm";
import { orders, runs } from "@/db";
import { changeOrder, inBatch } from "@/lib/changes";
import type { Pull } from "@/lib/forge";
import type { ProjectContext } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { updateRun } from "@/lib/runs";
import type { RunContext } from "../context";
import { findOnMain } from "../on-main";

// A dropped order whose pull request the owner merges after all.

const LATEST = 10;

/** The later of the two acts counts. */
export function reopenIfMergedSince({ chief, run }: RunContext, { mergedAt }: Pull): void {
  const order = getOrder(chief, run.orderId);
  const isLater = run.pull?.marked === "closed" || (mergedAt ?? 0) > (order.closedAt ?? 0);
  if (order.closed !== "dropped" || !isLater) return;
  inBatch(chief, "dispatcher", (batch) =>
    changeOrder(chief, batch, order, "reopened", { closed: null, closedAt: null }),
  );
}

/** The forge is no longer asked about a pull request that Chief has closed, until main shows its work. */
export async function watchDroppedAgain({ chief, project, repo }: ProjectContext, main: string): Promise<void> {
  const dropped = chief.db
    .select({ run: runs })
    .from(orders)
    .innerJoin(runs, eq(runs.id, orders.runId))
    .where(and(eq(orders.project, project), eq(orders.closed, "dropped"), isNotNull(runs.pull), isNull(runs.landed)))
    .orderBy(desc(orders.closedAt))
    .limit(LATEST)
    .all();
  for (const { run } of dropped)
    if (run.pull?.settled && (await findOnMain(repo, main, run)))
      updateRun(chief, run.id, { pull: { ...run.pull, settled: undefined } });
}

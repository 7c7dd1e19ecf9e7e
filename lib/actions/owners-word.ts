import { and, eq, isNotNull, isNull, lt } from "drizzle-orm";
import { type Order, orders, runs } from "@/db";
import { type Batch, markReverted } from "@/lib/changes";
import { isWorkGone } from "@/lib/questions";
import { deliveryIn, productionOf } from "@/lib/release";
import { acceptOf, appendEntry, byHandIn, journalOf, landingOf, lastEntry, latestRun, moveRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { MINUTE } from "@/lib/text";

// What the owner says of an order's work where Chief cannot find it on main.

/** Without a commit, it keeps the one that it landed as, and main has it in another form. */
export function takeAsLanded(chief: Chief, order: Order, commit: string | null, main: string): void {
  const run = latestRun(chief, order);
  const landing = run && landingOf(run.flow)?.name;
  if (run?.status !== "asking" || !landing) return;
  appendEntry(
    chief,
    run,
    {
      kind: "pass",
      commit: commit ?? run.landed ?? undefined,
      reworked: !commit,
      byHand: true,
      byWord: true,
      summary: `You said that its work is in ${main}.`,
    },
    landing,
  );
  moveRun(chief, chief.actor, run, { from: ["asking"], to: "ready", goneSince: null });
}

/** It is then as if that commit had been a plain revert: a run that was done is so again if its work comes back. */
export function takeAsReverted(chief: Chief, batch: Batch, order: Order, commit: string): void {
  const run = latestRun(chief, order);
  if (!run?.landed || run.revertedBy) return;
  const was = journalOf(chief, run.id)
    .flatMap(({ outcome }) => (outcome && "delivery" in outcome && outcome.delivery) || [])
    .at(-1);
  const delivery =
    deliveryIn(productionOf(chief, order.project), run) ??
    (was === "deployed" || was === "verified" ? "not-live" : was);
  const summary = "You took it out of main.";
  if (delivery) appendEntry(chief, run, { kind: "pass", delivery, summary }, acceptOf(run.flow)?.name);
  if (was && (run.status === "asking" || run.status === "stopped"))
    moveRun(chief, batch.actor, run, { from: [run.status], to: "done" });
  markReverted(chief, batch, run, byHandIn(commit), "reverted-by-hand");
}

/** To drop an order at that question says the same, once it is too late to undo that as a slip. */
export function takeDropsAsReverted(chief: Chief, batch: Batch): void {
  const isDue = and(eq(orders.closed, "dropped"), lt(orders.closedAt, chief.now() - MINUTE), isNull(orders.reverts));
  const dropped = chief.db
    .select({ order: orders, run: runs })
    .from(runs)
    .innerJoin(orders, and(eq(orders.id, runs.orderId), eq(orders.runId, runs.id)))
    .where(and(eq(runs.status, "stopped"), isNotNull(runs.goneSince), isNull(runs.revertedBy), isDue))
    .all();
  for (const { order, run } of dropped) {
    const last = lastEntry(journalOf(chief, run.id))?.outcome;
    if (run.goneSince && last?.kind === "ask" && isWorkGone(last.question))
      takeAsReverted(chief, batch, order, run.goneSince);
  }
}

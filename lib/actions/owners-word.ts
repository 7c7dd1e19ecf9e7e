import type { Order } from "@/db";
import { type Batch, markReverted } from "@/lib/changes";
import { deliveryIn, productionOf } from "@/lib/release";
import { acceptOf, appendEntry, byHandIn, landingOf, latestRun, moveRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";

// What the owner says of an order's work where Chief cannot find it on main.

export function takeAsLanded(chief: Chief, order: Order, commit: string, main: string): void {
  const run = latestRun(chief, order);
  const landing = run && landingOf(run.flow)?.name;
  if (run?.status !== "asking" || !landing) return;
  appendEntry(
    chief,
    run,
    { kind: "pass", commit, byHand: true, byWord: true, summary: `You said that its work is in ${main}.` },
    landing,
  );
  moveRun(chief, chief.actor, run, { from: ["asking"], to: "ready" });
}

export function takeAsReverted(chief: Chief, batch: Batch, order: Order, commit: string): void {
  const run = latestRun(chief, order);
  if (!run?.landed || run.revertedBy) return;
  const delivery = deliveryIn(productionOf(chief, order.project), run);
  const summary = "You took it out of main, and production still has it.";
  if (delivery) appendEntry(chief, run, { kind: "pass", delivery, summary }, acceptOf(run.flow)?.name);
  markReverted(chief, batch, run, byHandIn(commit), "reverted-by-hand");
}

import { eq, gt, max } from "drizzle-orm";
import { runs, steps } from "@/db/schema";
import type { Chief } from "@/lib/chief";
import { STAGE_NAMES } from "@/lib/runs/stage";
import { say } from "./output";

/** Says each stage that begins, whichever process is the dispatcher. */
export function followProgress(chief: Chief): { stop(): void; orders(): string[] } {
  let seen =
    chief.db
      .select({ id: max(steps.id) })
      .from(steps)
      .get()?.id ?? 0;
  const orders = new Set<string>();
  const look = () => {
    const begun = chief.db
      .select({ id: steps.id, stage: steps.stage, outcome: steps.outcome, order: runs.orderId })
      .from(steps)
      .innerJoin(runs, eq(runs.id, steps.runId))
      .where(gt(steps.id, seen))
      .orderBy(steps.id)
      .all();
    for (const { id, stage, outcome, order } of begun) {
      seen = id;
      orders.add(order);
      if (outcome?.kind !== "skipped" && outcome?.kind !== "ruling") say(`${order}: ${STAGE_NAMES[stage]}`);
    }
  };
  const timer = setInterval(look, 250);
  return {
    stop() {
      clearInterval(timer);
      look();
    },
    orders: () => [...orders],
  };
}

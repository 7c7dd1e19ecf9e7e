import { and, eq, gt, gte, max } from "drizzle-orm";
import { runs, steps } from "@/db";
import { stageIn } from "@/lib/runs";
import { type Chief, isBrief, isPausing, listOutages, readOutages } from "@/lib/store";
import { say } from "./output";

/** Says each stage that begins and each short pause, whichever process is the dispatcher. */
export function followProgress(chief: Chief): { stop(): void; orders(): string[] } {
  let seen =
    chief.db
      .select({ id: max(steps.id) })
      .from(steps)
      .get()?.id ?? 0;
  const orders = new Set<string>();
  const startedAt = chief.now();
  const pauses = new Set<string>();
  const look = () => {
    const begun = chief.db
      .select({ id: steps.id, stage: steps.stage, outcome: steps.outcome, order: runs.orderId, flow: runs.flow })
      .from(steps)
      .innerJoin(runs, eq(runs.id, steps.runId))
      .where(gt(steps.id, seen))
      .orderBy(steps.id)
      .all();
    for (const { id, stage, outcome, order, flow } of begun) {
      seen = id;
      if (outcome?.kind === "amended") continue;
      orders.add(order);
      if (outcome?.kind !== "skipped" && outcome?.kind !== "ruling") say(`${order}: ${stageIn(flow, stage).label}`);
    }
    for (const outage of listOutages(readOutages(chief))) {
      const pause = `${outage.key} ${outage.retryAt}`;
      if (pauses.has(pause) || !isBrief(outage) || !isPausing(outage, chief.now())) continue;
      pauses.add(pause);
      say(`Waiting: ${outage.reason}. Chief tries again in ${Math.ceil((outage.retryAt - chief.now()) / 1000)} s.`);
    }
  };
  const timer = setInterval(look, 250);
  return {
    stop() {
      clearInterval(timer);
      look();
    },
    orders() {
      // A wait that is tried again keeps its old line in the journal.
      const retried = chief.db
        .select({ order: runs.orderId })
        .from(runs)
        .where(and(eq(runs.status, "waiting"), gte(runs.restedAt, startedAt)))
        .all();
      return [...new Set([...orders, ...retried.map(({ order }) => order)])];
    },
  };
}

import { and, eq, gt, gte, max } from "drizzle-orm";
import { journalEntries, releases, runs } from "@/db";
import { stageIn } from "@/lib/runs";
import { type Chief, isBackingOff, isBriefOutage, listOutages, readOutages } from "@/lib/store";
import { printMessage } from "./output";

/** Says each stage that begins and each short pause, whichever process is the dispatcher. */
export function followProgress(chief: Chief): { stop(): void; orders(): string[] } {
  let seen =
    chief.db
      .select({ id: max(journalEntries.id) })
      .from(journalEntries)
      .get()?.id ?? 0;
  const orders = new Set<string>();
  const startedAt = chief.now();
  const pauses = new Set<string>();
  const look = () => {
    const begun = chief.db
      .select({
        id: journalEntries.id,
        stage: journalEntries.stage,
        outcome: journalEntries.outcome,
        order: runs.orderId,
        flow: runs.flow,
        project: runs.project,
        releaseFlow: releases.flow,
      })
      .from(journalEntries)
      .innerJoin(runs, eq(runs.id, journalEntries.runId))
      .leftJoin(releases, eq(releases.id, journalEntries.releaseId))
      .where(gt(journalEntries.id, seen))
      .orderBy(journalEntries.id)
      .all();
    for (const { id, stage, outcome, order, flow, project, releaseFlow } of begun) {
      seen = id;
      if (outcome?.kind === "amended") continue;
      orders.add(order);
      if (outcome?.kind !== "skipped" && outcome?.kind !== "ruling")
        printMessage(`${releaseFlow ? `Release of ${project}` : order}: ${stageIn(releaseFlow ?? flow, stage).label}`);
    }
    for (const outage of listOutages(readOutages(chief))) {
      const pause = `${outage.key} ${outage.retryAt}`;
      if (pauses.has(pause) || !isBriefOutage(outage) || !isBackingOff(outage, chief.now())) continue;
      pauses.add(pause);
      printMessage(
        `Waiting: ${outage.reason}. Chief tries again in ${Math.ceil((outage.retryAt - chief.now()) / 1000)} s.`,
      );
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

import { takeDropsAsReverted } from "@/lib/actions";
import { type Batch, changeOrder, inBatch, mustStop } from "@/lib/changes";
import { settingsOf } from "@/lib/config";
import { isHeld, voidReason } from "@/lib/orders";
import { noCheckCause, withdrawQuestion } from "@/lib/questions";
import { askAboutObstacles, loadWorld, type World } from "@/lib/queue";
import { tidyReleases } from "@/lib/release";
import { getRun, ruleOnRuns, stopRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { askAboutStalled } from "./stalled";

/** Expires approvals and holds, and raises questions about blocked orders. Returns the state after that. */
export function refreshQueue(chief: Chief): World {
  // Against the defaults that stand in for a broken config, every approval would look void.
  chief.config();
  inBatch(chief, "dispatcher", (batch) => {
    expire(chief, batch, loadWorld(chief));
    takeDropsAsReverted(chief, batch);
  });
  chief.write(() => tidyReleases(chief, "dispatcher"));
  chief.write(() => askAboutObstacles(chief, loadWorld(chief)));
  return chief.write(() => {
    const world = loadWorld(chief);
    askAboutStalled(chief, world);
    return world;
  });
}

function expire(chief: Chief, batch: Batch, { queue, runs, config, now, questions }: World): void {
  for (const { order } of queue) {
    const run = runs.get(order.id);
    const voided = voidReason(order, config, now, run !== undefined);
    if (voided) changeOrder(chief, batch, order, "approval-voided", { approval: null, voided });
    else if (order.held && !isHeld(order, now))
      changeOrder(chief, batch, order, "hold-ended", { held: false, heldUntil: null });
    else if (run && run.status !== "working" && !run.releasing && mustStop(chief, order, run, config))
      stopRun(chief, getRun(chief, run.id), "dispatcher");
  }
  for (const question of questions) {
    const { project, cause } = question;
    if (project === null || cause !== noCheckCause(project) || settingsOf(config, project).check === undefined)
      continue;
    ruleOnRuns(chief, question, { do: "retry" }, null, "dispatcher");
    withdrawQuestion(chief, question.id);
  }
}

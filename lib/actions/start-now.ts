import type { Order, Run } from "@/db";
import { changeOrder, getOrderAsSeen, inBatch, type OrderTarget, refuseClosed } from "@/lib/changes";
import { ChiefError } from "@/lib/errors";
import { getOrder, mayContinue, readTerms, voidReason } from "@/lib/orders";
import { leaveQuestions } from "@/lib/questions";
import { askAboutObstacles, loadWorld, obstacleOf } from "@/lib/queue";
import { moveRelease, setConfirmedMain } from "@/lib/release";
import { allowFixOnRedMain, FLOWS, startRun } from "@/lib/runner";
import {
  appendEntry,
  awaitsRelease,
  getRun,
  isOpen,
  isRefining,
  journalOf,
  latestRun,
  moveRun,
  onlyReads,
  readJournal,
  stopRun,
} from "@/lib/runs";
import type { Chief } from "@/lib/store";
import type { OrderFlow } from "@/lib/types";

/** The owner starts a dialog order, or an approved one, whatever the hour. Returns its run. */
export function startNow(chief: Chief, target: OrderTarget, flow?: OrderFlow): Run {
  inBatch(chief, chief.actor, (batch) => {
    let order = getOrderAsSeen(chief, target);
    refuseUnstartable(chief, order, flow);
    order = changeOrder(chief, batch, order, "started", { held: false, heldUntil: null });
    let run = latestRun(chief, order);
    if (run && !isOpen(run)) run = undefined;
    if (run && run.status !== "working" && !mayContinue(order, run, chief.config())) {
      stopRun(chief, run, chief.actor);
      run = undefined;
    }
    if (run?.status === "working") return;

    const world = loadWorld(chief);
    const question = world.asked.get(order.id);
    if (run?.status === "asking")
      throw new ChiefError("refused", `${order.id} waits for your answer to question ${question?.id}.`);
    if (run?.status === "with-owner")
      throw new ChiefError("refused", `${order.id} is open in your worktree. \`chief submit\` hands it back.`);
    // The owner may take a turn before its time.
    const obstacle = obstacleOf(order, { ...readTerms(order), every: null }, world, run);
    // An outage may be over, and this order may be the one that fixes main.
    if (obstacle && !["no-check", "outage", "main", "rest"].includes(obstacle.on))
      throw new ChiefError("refused", `${order.id} cannot start: ${obstacle.reason}.`);
    run ??= startRun(chief, order, chief.actor, flow && FLOWS[flow]);
    if (!onlyReads(run)) allowFixOnRedMain(chief, order);
    setConfirmedMain(chief, [run.id], null);
    if (readJournal(run.flow, journalOf(chief, run.id)).deferred)
      appendEntry(chief, run, { kind: "ruling", ruling: { do: "retry" }, answers: null, text: null });
    const release = world.releases.get(order.project);
    if (awaitsRelease(run)) {
      if (release?.status === "waiting") moveRelease(chief, chief.actor, release, { from: ["waiting"], to: "ready" });
    } else if (run.status === "waiting") {
      if (run.waiting?.on === "main") leaveQuestions(chief, order.id);
      moveRun(chief, chief.actor, run, { from: ["waiting"], to: "ready" });
    }
    if (obstacle) askAboutObstacles(chief, loadWorld(chief));
  });
  return getRun(chief, getOrder(chief, target.id).runId ?? 0);
}

export function refuseUnstartable(chief: Chief, order: Order, flow?: OrderFlow): void {
  refuseClosed(order);
  if (order.art === "decision")
    throw new ChiefError("refused", `${order.id} is a decision, which no builder receives. \`chief needs\` shows it.`);
  const run = latestRun(chief, order);
  if (flow === "planned" && readTerms(order).flow === "report")
    throw new ChiefError("refused", `${order.id} asks for a report, which has no plan. Start it without one.`);
  // Its limits go by the field.
  if (flow && (flow === "designed") !== (readTerms(order).flow === "designed"))
    throw new ChiefError(
      "refused",
      `${order.id} runs by its \`flow\` field, ${readTerms(order).flow}. Start it as it is, or edit that.`,
    );
  if (order.art === "dialog" || order.refine || (run && isOpen(run) && isRefining(run))) return;
  if (!order.approval || voidReason(order, chief.config(), chief.now(), run !== undefined && isOpen(run))) {
    throw new ChiefError("refused", `${order.id} is autonomous and not approved. First: chief approve ${order.id}`);
  }
  if (flow && flow !== readTerms(order).flow) {
    throw new ChiefError(
      "refused",
      `${order.id} was approved for another flow. Set its \`flow\` field and approve it again.`,
    );
  }
}

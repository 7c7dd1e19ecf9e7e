import type { Chief } from "@/lib/chief";
import { settingsOf } from "@/lib/config/settings";
import { isHeld, mayGoOn, voidReason } from "@/lib/orders/approval";
import { type Act, changeOrder, inOneAct } from "@/lib/orders/change";
import { whatsNext } from "@/lib/orders/next";
import { loadWorld, type World } from "@/lib/orders/world";
import { noCheckCause, noCheckQuestion } from "@/lib/questions/no-check";
import { joinQuestion, raiseQuestion } from "@/lib/questions/raise";
import { withdrawQuestion } from "@/lib/questions/withdraw";
import { redMainCause } from "@/lib/runs/questions/red-main";
import { ruleOnRuns } from "@/lib/runs/rule";
import { stopRun } from "@/lib/runs/stop";
import { getRun } from "@/lib/runs/store";
import { askAboutStalled } from "./stalled";

/** Writes down what the clock and the config have changed, and asks about what cannot move. Returns the world it saw last. */
export function upkeep(chief: Chief): World {
  // Against the defaults that stand in for a broken config, every approval would look void.
  chief.config();
  inOneAct(chief, "chief", (act) => expire(chief, act, loadWorld(chief)));
  chief.write(() => askAboutObstacles(chief, loadWorld(chief)));
  return chief.write(() => {
    const world = loadWorld(chief);
    askAboutStalled(chief, world);
    return world;
  });
}

function expire(chief: Chief, act: Act, { queue, runs, config, now, questions }: World): void {
  for (const { order } of queue) {
    const run = runs.get(order.id);
    const voided = voidReason(order, config, now, run !== undefined);
    if (voided) changeOrder(chief, act, order, "approval-voided", { approval: null, voided });
    else if (order.held && !isHeld(order, now))
      changeOrder(chief, act, order, "hold-ended", { held: false, heldUntil: null });
    else if (run && run.status !== "working" && !run.releasing && !mayGoOn(order, run, config))
      stopRun(chief, getRun(chief, run.id), "chief");
  }
  for (const question of questions) {
    const { project, cause } = question;
    if (project === null || cause !== noCheckCause(project) || settingsOf(config, project).check === undefined)
      continue;
    ruleOnRuns(chief, question, { do: "retry" }, null, "chief");
    withdrawQuestion(chief, question.id);
  }
}

/** Orders that have not begun join the question that stops them, so that its answer is seen to release them all. */
export function askAboutObstacles(chief: Chief, world: World): void {
  for (const { order, terms } of world.queue) {
    if (!order.approval && !world.runs.has(order.id)) continue;
    const { obstacle } = whatsNext(order, terms, world);
    const question = world.questions.find(({ id }) => id === obstacle?.question);
    const stopsIt =
      obstacle?.on === "question" || (question?.cause === redMainCause(order.project) && obstacle?.on === "main");
    if (stopsIt && question) joinQuestion(chief, question, order.id);
    if (obstacle?.on !== "no-check") continue;
    const suggested = world.projects.get(order.project)?.suggested;
    const hasSetup = settingsOf(world.config, order.project).setup !== undefined;
    raiseQuestion(
      chief,
      noCheckQuestion(order.project, suggested && { ...suggested, setup: hasSetup ? null : suggested.setup }),
      [order.id],
    );
  }
}

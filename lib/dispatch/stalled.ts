import { eq } from "drizzle-orm";
import { orders, questions } from "@/db";
import { lastNight } from "@/lib/config";
import { invertGraph } from "@/lib/orders";
import { leaveQuestion, ordersOf, raiseQuestion } from "@/lib/questions";
import { type Obstacle, type Queued, type World, waitOf, whatsNext } from "@/lib/queue";
import type { Chief } from "@/lib/store";
import { HOUR } from "@/lib/text";
import { type QuestionDraft, STALLED_CAUSE } from "@/lib/types";

const STALLED: QuestionDraft = {
  kind: "stalled",
  cause: STALLED_CAUSE,
  project: null,
  question: "Approved orders were blocked for a whole night. Fix the cause, or hold them?",
  context: "They continue by themselves once the cause is fixed. Chief does not ask again about the same reason.",
  recommendation: "Fix the cause listed for each order, or hold those that can wait.",
  options: [
    { key: "retry", label: "I will fix it; keep trying", recommended: true, effect: { do: "dismiss" } },
    { key: "hold", label: "Hold these orders", effect: { do: "hold" } },
  ],
};

/** Approved work that one reason has blocked for a whole night, and that no other question covers, is one question. */
export function askAboutStalled(chief: Chief, world: World): void {
  const night = lastNight(world.config.dispatch.window, world.now);
  // Chief may have been started a little after the window opened.
  const earlyEnough = night.start + Math.min(HOUR, (night.end - night.start) / 4);
  const open = world.questions.find((question) => question.cause === STALLED.cause);
  const reasons = new Map<string, string>();
  const newlyStalled: string[] = [];
  const underWay = behindMovingOrders(world);

  for (const entry of world.queue) {
    const { order } = entry;
    const obstacle = order.approval || world.runs.has(order.id) ? silentObstacle(entry, world, underWay) : null;
    let stuck =
      obstacle && (order.stuck?.on === obstacle.on ? order.stuck : { on: obstacle.on, since: world.now, asked: false });
    if (stuck && !stuck.asked && stuck.since <= earlyEnough) {
      stuck = { ...stuck, asked: true };
      newlyStalled.push(order.id);
    }
    if (obstacle) reasons.set(order.id, obstacle.reason);
    if (stuck !== order.stuck) chief.db.update(orders).set({ stuck }).where(eq(orders.id, order.id)).run();
  }

  const id = newlyStalled.length ? raiseQuestion(chief, STALLED, newlyStalled) : open?.id;
  if (id === undefined) return;
  if (open) for (const orderId of open.orders.filter((each) => !reasons.has(each))) leaveQuestion(chief, open, orderId);
  const detail = ordersOf(chief, id)
    .map((orderId) => `${orderId}: ${reasons.get(orderId)}.`)
    .join("\n");
  if (detail && detail !== open?.detail) chief.db.update(questions).set({ detail }).where(eq(questions.id, id)).run();
}

function silentObstacle(
  { order, terms }: Queued,
  world: World,
  underWay: Set<string>,
): (Pick<Obstacle, "reason"> & { on: string }) | null {
  const { obstacle } = whatsNext(order, terms, world);
  if (!obstacle) {
    const run = world.runs.get(order.id);
    const waiting = run && waitOf(run, world);
    // These get a question of their own, but for the last, which is the owner's answer to one.
    const hasItsOwn = [
      "owner-copy",
      "settle",
      "outage",
      "production",
      "host",
      "pull-request",
      "later-release",
    ].includes(waiting?.on ?? "");
    return waiting && !hasItsOwn && !world.asked.has(order.id) ? waiting : null;
  }
  if (obstacle.question !== undefined || ["no-check", "outage", "date", "rest"].includes(obstacle.on)) return null;
  return obstacle.on === "after" && underWay.has(order.id) ? null : obstacle;
}

/** The orders that come after one that is getting on, however far back. */
function behindMovingOrders(world: World): Set<string> {
  const dependents = invertGraph(world.after);
  const moving = world.queue.filter(({ order, terms }) => {
    const next = dependents.has(order.id) && whatsNext(order, terms, world);
    return next && (next.ready || next.state === "running" || next.obstacle?.on === "date");
  });
  const behind = new Set(moving.flatMap(({ id }) => dependents.get(id) ?? []));
  for (const id of behind) for (const next of dependents.get(id) ?? []) behind.add(next);
  return behind;
}

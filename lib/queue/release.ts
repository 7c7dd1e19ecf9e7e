import type { Order, Run } from "@/db";
import { perProjectOf, settingsOf } from "@/lib/config";
import type { OrderTerms } from "@/lib/orders";
import { isLiveIn, mergeDeploys, projectShips } from "@/lib/release";
import { awaitsRelease, resumesWhenCauseEnds } from "@/lib/runs";
import { shortSha } from "@/lib/text";
import { obstacleOf } from "./obstacles";
import type { World } from "./world";

/**
 * Where the release stands that an order waits for. It is due `now`, or at its `retry` in a cycle; null while something
 * is in the way.
 */
export function releaseTurnOf(
  order: Order,
  terms: OrderTerms,
  run: Run,
  world: World,
): "working" | "now" | "retry" | null {
  const release = world.releases.get(order.project);
  if (release?.status === "working" && world.dispatcher !== "down") return "working";
  if (obstacleOf(order, terms, world, run)) return null;
  // It looks again while its question is still open.
  if (release?.status === "ready") return "now";
  if (world.asked.has(order.id)) return null;
  // A release that has gone out takes no more orders along, so a new one is no reason to start it.
  const concernsIt = release?.runs.includes(run.id) || release?.waiting?.on === "host";
  const hasWaited = release?.status === "waiting" && concernsIt && !resumesWhenCauseEnds(release);
  return hasWaited ? "retry" : "now";
}

/**
 * Whether a release that has not begun lets orders have a free slot first, and so takes more of them along: until
 * `perProject` have landed, while another is being worked on. A revert or a dialog run never waits.
 */
export function mayGatherMore(project: string, world: World): boolean {
  const runs = [...world.runs.values()].filter((run) => run.project === project);
  const landed = runs.filter(awaitsRelease);
  return (
    !world.releases.has(project) &&
    landed.length < perProjectOf(world.config, project) &&
    landed.every(({ mode, orderId }) => mode === "autonomous" && !world.orders.get(orderId)?.reverts) &&
    runs.some((run) => run.status === "working" && !run.landed)
  );
}

/** What every screen says first of an order that has landed and is not done. */
export function describeLanded(order: Order, run: Run | undefined, world: World): string {
  if (!run?.landed || run.revertedBy) return "";
  const ships = projectShips(settingsOf(world.config, order.project));
  const production = world.production.get(order.project);
  const merged = ships && isLiveIn(production, run) ? "Merged, and live" : "Merged";
  if (run.goneSince) return `${merged}, but not found on main since ${shortSha(run.goneSince)}. `;
  if (!ships || isLiveIn(production, run)) return `${merged}. `;
  const inDoubt =
    production &&
    (production.foreign || production.silence || (production.how === "unknown" && production.source !== null));
  const mayHaveDeployed = mergeDeploys(settingsOf(world.config, order.project)) && production?.how !== "known";
  return inDoubt || mayHaveDeployed || run.releasing ? "Merged. " : "Merged, not live yet. ";
}

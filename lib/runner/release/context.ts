import { hash } from "node:crypto";
import type { Order, Release, Run } from "@/db";
import type { ProjectContext } from "@/lib/jobs";
import { mayContinue } from "@/lib/orders";
import { landedOrders, productionOf } from "@/lib/release";
import { isOpen } from "@/lib/runs";
import type { Sighting } from "@/lib/types";
import type { RunContext } from "../context";
import { projectSettingsHash } from "../red-main";

/** The release that a stage belongs to. */
export function releaseIn({ release }: RunContext): Release {
  if (!release) throw new Error("This stage belongs to a release.");
  return release;
}

/** The commit that it ships, once it has looked. */
export function shippingCommit(ctx: RunContext): string {
  const { id, head } = releaseIn(ctx);
  if (!head) throw new Error(`Release ${id} has no commit yet.`);
  return head.commit;
}

/** Landed orders that the owner has held, dropped or changed since, with which of these it is. */
export function withheld({ chief }: ProjectContext, landed: { order: Order; run: Run }[]) {
  return landed.flatMap(({ order, run }) => {
    if (run.status === "done" || (isOpen(run) && mayContinue(order, run, chief.config()))) return [];
    return { order, run, why: order.closed ? "dropped" : order.held ? "held" : "no longer approved" };
  });
}

export const liveKey = ({ how, commit, silence }: Sighting) => `${how} ${commit} ${silence ? "silent" : ""}`;

/** All that a release goes by before it deploys, as one value to compare. */
export function situationOf(ctx: ProjectContext, tip: string, theirs: string | null): string {
  const production = productionOf(ctx.chief, ctx.project);
  const held = withheld(ctx, landedOrders(ctx.chief, ctx.project)).map(({ run }) => run.id);
  return hash(
    "sha256",
    JSON.stringify([tip, theirs, production && liveKey(production), held.sort(), projectSettingsHash(ctx)]),
  );
}

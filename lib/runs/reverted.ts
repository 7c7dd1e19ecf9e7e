import { and, desc, eq, like } from "drizzle-orm";
import { type Run, runs } from "@/db";
import type { Chief } from "@/lib/store";
import { shortSha } from "@/lib/text";

const BY_HAND = "you in ";

/** For `revertedBy`, where no order did it. */
export const byHandIn = (commit: string) => BY_HAND + shortSha(commit);

/** The owner has reverted it on main, and production has not got that yet. */
export function isStillLive({ revertedBy, delivery }: Pick<Run, "revertedBy" | "delivery">): boolean {
  return Boolean(revertedBy?.startsWith(BY_HAND)) && (delivery === "deployed" || delivery === "verified");
}

/** The latest of a project's runs that the owner has reverted themselves. */
export function revertedByHand(chief: Chief, project: string): Run[] {
  const reverted = and(eq(runs.project, project), like(runs.revertedBy, `${BY_HAND}%`));
  return chief.db.select().from(runs).where(reverted).orderBy(desc(runs.restedAt)).limit(10).all();
}

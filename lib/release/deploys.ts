import { and, desc, eq, inArray, ne } from "drizzle-orm";
import { type Deploy, deploys, type Release } from "@/db";
import { ChiefError } from "@/lib/errors";
import { type Chief, recordEvent } from "@/lib/store";
import type { DeployPhase } from "@/lib/types";

export function recordDeploy(chief: Chief, deploy: Omit<typeof deploys.$inferInsert, "at">): Deploy {
  return chief.write(() => {
    const { project, kind, commit } = deploy;
    recordEvent(chief, {
      actor: kind === "declared" || kind === "unsure" ? chief.actor : "dispatcher",
      type: kind,
      data: { project, commit },
    });
    return chief.db
      .insert(deploys)
      .values({ ...deploy, at: chief.now() })
      .returning()
      .get();
  });
}

/** The one way a deploy's phase changes. Throws, and changes nothing, unless it is still one of `from`. */
export function moveDeploy(
  chief: Chief,
  id: number,
  { from, to, ...details }: { from: DeployPhase[]; to: DeployPhase } & Partial<Pick<Deploy, "output" | "verified">>,
): void {
  chief.write(() => {
    const expected = and(eq(deploys.id, id), inArray(deploys.phase, from));
    const [moved] = chief.db
      .update(deploys)
      .set({ phase: to, ...details })
      .where(expected)
      .returning()
      .all();
    if (!moved)
      throw new ChiefError("stale", `Deploy ${id} is no longer ${from.join(" or ")}, so it was not marked ${to}.`);
    const { project, commit, kind } = moved;
    recordEvent(chief, { actor: "dispatcher", type: `${kind}-${to}`, data: { deploy: id, project, commit } });
  });
}

/** A release's one deploy, or its latest rollback. */
export function attemptOf(chief: Chief, { id, project }: Release, kind: "deploy" | "rollback"): Deploy | undefined {
  const own = and(eq(deploys.project, project), eq(deploys.releaseId, id), eq(deploys.kind, kind));
  return chief.db.select().from(deploys).where(own).orderBy(desc(deploys.id)).get();
}

/** The latest of what Chief did to production, and of what the owner said about it, newest first. */
export function latestDeploys(chief: Chief, project: string): Deploy[] {
  const own = and(eq(deploys.project, project), ne(deploys.phase, "pushing"));
  return chief.db.select().from(deploys).where(own).orderBy(desc(deploys.id)).limit(20).all();
}

/** Whether it left production in a state that Chief can go by. */
export function isSettled({ kind, phase }: Deploy): boolean {
  return phase === "accepted" || (kind === "rollback" && phase === "ran");
}

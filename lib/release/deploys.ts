import { and, desc, eq, gt, inArray, type SQL } from "drizzle-orm";
import { type Deploy, deploys } from "@/db";
import { ChiefError } from "@/lib/errors";
import { type Chief, recordEvent } from "@/lib/store";
import type { DeployPhase } from "@/lib/types";

function latest(chief: Chief, ...conditions: SQL[]): Deploy | undefined {
  return chief.db
    .select()
    .from(deploys)
    .where(and(...conditions))
    .orderBy(desc(deploys.id))
    .get();
}

export function recordDeploy(chief: Chief, deploy: Omit<typeof deploys.$inferInsert, "at">): Deploy {
  return chief.write(() => {
    const { project, kind, commit } = deploy;
    recordEvent(chief, {
      actor: kind === "declared" ? chief.actor : "dispatcher",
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

/** A run's deploy or rollback since its release review, the entry `sinceStep`. There is never a second. */
export function attemptOf(
  chief: Chief,
  runId: number,
  kind: "deploy" | "rollback",
  sinceStep: number,
): Deploy | undefined {
  return latest(chief, eq(deploys.runId, runId), eq(deploys.kind, kind), gt(deploys.stepId, sinceStep));
}

/** The last deploy that was accepted, or what the owner last declared to be live. */
export function lastGoodDeploy(chief: Chief, project: string): Deploy | undefined {
  return latest(chief, eq(deploys.project, project), eq(deploys.phase, "accepted"));
}

/** The latest deploy record of one commit. */
export function lastDeployOf(chief: Chief, project: string, commit: string): Deploy | undefined {
  return latest(chief, eq(deploys.project, project), eq(deploys.commit, commit));
}

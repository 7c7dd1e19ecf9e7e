import { and, desc, eq, gt, type SQL } from "drizzle-orm";
import { type Deploy, deploys } from "@/db";
import { type Chief, recordEvent } from "@/lib/store";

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
    recordEvent(chief, { actor: kind === "declared" ? "owner" : "chief", type: kind, data: { project, commit } });
    return chief.db
      .insert(deploys)
      .values({ ...deploy, at: chief.now() })
      .returning()
      .get();
  });
}

export function updateDeploy(chief: Chief, id: number, patch: Partial<Deploy>): void {
  chief.db.update(deploys).set(patch).where(eq(deploys.id, id)).run();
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

/** The last word on one commit. */
export function lastDeployOf(chief: Chief, project: string, commit: string): Deploy | undefined {
  return latest(chief, eq(deploys.project, project), eq(deploys.commit, commit));
}

import { and, eq } from "drizzle-orm";
import { runs } from "@/db";
import { commitsBetween } from "@/lib/git";
import type { Workplace } from "@/lib/jobs";
import { recordEvent } from "@/lib/store";

/** Orders with `deploy: no` have gone out with this deploy, and no longer say that they will. */
export async function markShipped(
  { chief, project, repo }: Workplace,
  previous: string | null,
  commit: string,
): Promise<void> {
  const waiting = chief.db
    .select()
    .from(runs)
    .where(and(eq(runs.project, project), eq(runs.delivery, "ships-later")))
    .all();
  if (waiting.length === 0) return;
  const shipped = new Set(await commitsBetween(repo, previous, commit));
  chief.write(() => {
    for (const run of waiting.filter(({ landed }) => landed && shipped.has(landed))) {
      chief.db.update(runs).set({ delivery: "deployed" }).where(eq(runs.id, run.id)).run();
      recordEvent(chief, { actor: "chief", type: "shipped", orderId: run.orderId, data: { commit } });
    }
  });
}

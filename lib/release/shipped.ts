import { and, eq } from "drizzle-orm";
import { runs } from "@/db";
import { commitsBetween } from "@/lib/git";
import type { Workplace } from "@/lib/jobs";
import { appendEntry } from "@/lib/runs";
import { recordEvent } from "@/lib/store";
import { shortSha } from "@/lib/text";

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
      const summary = `It went out with the deploy of ${shortSha(commit)}.`;
      const accepted = run.flow.findLast(({ kind }) => kind === "accept");
      appendEntry(chief, run, { kind: "amended", delivery: "deployed", summary }, accepted?.name);
      recordEvent(chief, { actor: "dispatcher", type: "shipped", orderId: run.orderId, data: { commit } });
    }
  });
}

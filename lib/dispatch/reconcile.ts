import { and, eq, isNotNull, isNull, notInArray } from "drizzle-orm";
import { orders, projects, runs } from "@/db/schema";
import type { Chief } from "@/lib/chief";
import { messageOf } from "@/lib/errors";
import { openWorkplace } from "@/lib/jobs/workplace";
import { openRun } from "@/lib/runs/open-run";
import { reconcileBranch } from "@/lib/runs/reconcile/branch";
import { reconcileMain } from "@/lib/runs/reconcile/main";
import { closeWorktree } from "@/lib/runs/worktree/close";

/** Holds what the database believes against git. Returns what could not be looked at; that spoils nothing else. */
export async function reconcile(chief: Chief, signal: AbortSignal): Promise<string[]> {
  const problems: string[] = [];
  const attempt = (what: string, look: () => Promise<unknown>) =>
    look().catch((error) => problems.push(`${what}: ${messageOf(error)}`));
  const usable = chief.db
    .select()
    .from(projects)
    .all()
    .filter(({ scan }) => !scan.problem);

  for (const { name, scan, reconciledAt } of usable) {
    if (scan.git?.head !== reconciledAt)
      await attempt(name, async () => reconcileMain(openWorkplace(chief, name, signal)));
  }
  const resting = notInArray(runs.status, ["working", "with-owner"]);
  const unlanded = chief.db
    .select({ run: runs })
    .from(orders)
    .innerJoin(runs, eq(runs.id, orders.runId))
    .where(and(isNull(orders.closed), resting, isNull(runs.landed), isNotNull(runs.branch)))
    .all()
    .flatMap(({ run }) => (run.status === "replaced" ? [] : run));
  const withWorktree = chief.db
    .select()
    .from(runs)
    .where(and(isNotNull(runs.worktree), resting))
    .all();

  for (const run of new Map([...unlanded, ...withWorktree].map((each) => [each.id, each])).values()) {
    if (!usable.some(({ name }) => name === run.project)) continue;
    await attempt(run.orderId, async () => {
      const ctx = openRun(chief, run.id, signal);
      await reconcileBranch(ctx);
      if (ctx.run.status !== "ready" && !ctx.run.baseline?.withOwner) await closeWorktree(ctx);
    });
  }
  return problems;
}

import { runCommand, ServiceError, setUpForCheck, withCheckout } from "@/lib/jobs";
import type { NoVerdict } from "@/lib/types";
import { branchOf, type StageContext } from "./context";

export const SERVICES_ARE_OFF =
  "The project's services run on main and fail with this change, so Chief has not started them for you. Fix the cause. To try one, start it yourself with its port as $PORT, and keep its data in $TMPDIR.";

/**
 * Whether a service's failure is the order's doing: it has failed twice, and lasts through the check without the change.
 * After one failure it may have been bad luck.
 */
export async function changeBreaksService(ctx: StageContext, outcome: NoVerdict): Promise<boolean> {
  const { run, progress, settings } = ctx;
  if (outcome.kind !== "crash" || !outcome.service || !run.head?.patch || progress.crashes === 0 || ctx.stage.dry)
    return false;
  const command = settings.check && settings.check !== "none" ? settings.check : "true";
  try {
    const { ending } = await withCheckout(ctx, branchOf(run).base, async (worktree) => {
      await setUpForCheck(ctx, worktree);
      return runCommand(ctx, { what: "check", command, worktree, rights: "confined" });
    });
    return ending.kind === "exit";
  } catch (error) {
    if (error instanceof ServiceError) return false;
    throw error;
  }
}

/** The check has sent the work back for a service, which would not start for the builder either. */
export function sentBackForService({ journal }: StageContext): boolean {
  const last = journal.findLast(({ outcome }) => outcome?.kind === "fail" || outcome?.kind === "pass")?.outcome;
  return last?.kind === "fail" && "brokeService" in last;
}

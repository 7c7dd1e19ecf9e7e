import { changedPaths } from "@/lib/git/diff";
import { branchOf, type StageContext } from "../context";
import { strayFiles } from "../plan/check";
import { protectedChanges } from "../protect";
import { finalGateQuestion } from "../questions/gates";
import type { Outcome } from "../types";

/** The owner's last word: always in a dialog run, and in any run that touches the gates themselves. */
export async function finalGate(ctx: StageContext): Promise<Outcome> {
  const { run, progress } = ctx;
  const { base, head } = branchOf(run);
  const files = await changedPaths(ctx.repo, base, head.commit);
  const touched = await protectedChanges(ctx, base, head.commit, files);
  const built = progress.passed.get("build");
  const ownWork = built?.evidence.byHand && built.head?.patch === head.patch;
  if (touched.length === 0 && (run.mode === "autonomous" || ownWork)) {
    return { kind: "pass", summary: ownWork ? "You submitted this change yourself." : "No protected file is touched." };
  }
  const plan = progress.passed.get("plan")?.evidence.plan;
  return {
    kind: "ask",
    question: finalGateQuestion(run, { files, touched, stray: plan ? strayFiles(plan, files) : [] }),
  };
}

import { changedPaths } from "@/lib/git";
import { listOf } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import { branchOf, type StageContext } from "../context";
import { strayFiles } from "../plan/check";
import { protectedChanges } from "../protect";
import { finalGateQuestion } from "../questions/gates";
import { refusedEditsQuestion } from "../questions/refused";
import { allowedChanges, refusedEdits } from "../refused-edits";

/** The owner's last word: always in a dialog run, and in any run that touches the gates themselves. */
export async function finalGate(ctx: StageContext): Promise<Outcome> {
  const { run, progress } = ctx;
  const { base, head } = branchOf(run);
  const refused = refusedEdits(ctx.journal);
  if (refused.length) return { kind: "ask", question: refusedEditsQuestion(run, refused) };
  const [files, allowed] = await Promise.all([changedPaths(ctx.repo, base, head.commit), allowedChanges(ctx)]);
  const unseen = files.filter((path) => !allowed.includes(path));
  const touched = await protectedChanges(ctx, base, head.commit, unseen);
  const built = progress.passed.get("build");
  const ownWork = built?.evidence.byHand && built.head?.patch === head.patch;
  if (touched.length === 0 && (run.mode === "autonomous" || ownWork)) {
    if (ownWork) return { kind: "pass", summary: "You submitted this change yourself." };
    const but = allowed.length ? `You allowed the edit to ${listOf(allowed)}. No other` : "No";
    return { kind: "pass", summary: `${but} protected file is touched.` };
  }
  const plan = progress.passed.get("plan")?.evidence.plan;
  return {
    kind: "ask",
    question: finalGateQuestion(run, { files, touched, stray: plan ? strayFiles(plan, files) : [] }),
  };
}

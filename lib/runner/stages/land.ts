import { commitsBetween, fastForward, fastForwardBlocker, readOwnerCopy } from "@/lib/git";
import { ruleOnCommits } from "@/lib/release";
import { waitingSince } from "@/lib/runs";
import { formatDuration, HOUR, shortSha } from "@/lib/text";
import type { Outcome } from "@/lib/types";
import { mayStillProceed } from "../consent";
import { branchOf, type StageContext, type StageDefinition } from "../context";
import { findOnMain } from "../on-main";
import { conflictQuestion } from "../questions/git";
import { rebaseOnto } from "../rebase";
import { recordGreenMain } from "../red-main";
import { rewordCommit } from "../reword";
import { repeatStalePasses } from "../stale-passes";
import { syncMain } from "../sync-main";
import { rebuildAfterConflict } from "../together/rebuild";
import { checkInLine, joinLine } from "../together/stack";
import { check } from "./check";
import { review } from "./review";

interface Landed {
  commit: string;
  byHand?: boolean;
}

export const land: StageDefinition<Landed> = {
  name: "land",
  label: "land",
  kind: "land",
  voidsLater: true,
  untimed: true,
  announce: () => ["merge"],
  run: fastForwardMain,
};

async function fastForwardMain(ctx: StageContext): Promise<Outcome<Landed>> {
  const { chief, config, repo, run, progress } = ctx;
  const { base, head } = branchOf(run);
  const inLine = joinLine(ctx);
  if (inLine && !inLine.line.isFirst(inLine.place)) return checkInLine(ctx, inLine.line, inLine.place);
  const main = await syncMain(ctx);
  if ("kind" in main) return main;
  const merged = main.tip === base ? null : await findOnMain(repo, main.tip, run);
  if (merged) return { kind: "pass", commit: merged, byHand: true, summary: "It was already on main." };

  if (run.message !== null && (await rewordCommit(ctx, run.message)))
    return { kind: "again", summary: "The commit has your message now, and is checked again." };

  const copy = await readOwnerCopy(repo, main);
  if (copy.blocked) return { kind: "wait", on: "owner-copy", reason: copy.blocked };
  const { settle } = config.dispatch;
  const now = chief.now();
  if (settle > 0 && now - copy.editedAt < settle && now - (waitingSince(ctx.journal, ctx.stage) ?? now) < HOUR) {
    return {
      kind: "wait",
      on: "settle",
      reason: `you edited files in ${main.checkout} less than ${formatDuration(settle)} ago`,
    };
  }
  // Not just "is main behind the branch": a commit that the owner has taken off main must not return with it.
  if (main.tip !== base) {
    if (inLine && inLine.place.triedOn !== main.tip) return checkInLine(ctx, inLine.line, inLine.place);
    const conflicts = await rebaseOnto(ctx, main.tip);
    const rebuilding = conflicts && (await rebuildAfterConflict(ctx, main.tip, conflicts));
    if (rebuilding) return rebuilding;
    if (conflicts) return { kind: "ask", question: conflictQuestion(ctx, run, conflicts) };
    return { kind: "again", summary: `${main.name} had moved, so the branch was rebased.` };
  }

  if (progress.passed.get(check.name)?.head?.commit !== head.commit)
    throw new Error(`${shortSha(head.commit)} has not been checked, so it does not land.`);

  inLine?.line.set(inLine.place, head.commit);
  // Not before the owner's copy is free: settings may change several times while an order waits for it.
  let blocked = await fastForwardBlocker(repo, main, copy, head.commit);
  const stale = blocked ? null : await repeatStalePasses(ctx);
  if (stale) return stale;

  // Before the merge, so that a crash right after it does not have the release review read these again.
  const reviewed = progress.passed.get(review.name);
  const sameCommit = reviewed?.how === "pass" && reviewed.head?.commit === head.commit;
  if (reviewed && reviewed.how !== "skipped" && !sameCommit) {
    ruleOnCommits(
      chief,
      "dispatcher",
      run.project,
      await commitsBetween(repo, base, head.commit),
      reviewed.how === "pass" ? "reviewed" : "ship-anyway",
    );
  }
  if (!mayStillProceed(ctx)) return { kind: "interrupted" };
  blocked ??= await fastForward(repo, main, head.commit);
  if (blocked) return { kind: "wait", on: "owner-copy", reason: blocked };
  if (progress.passed.get(check.name)?.how === "pass") recordGreenMain(ctx, head.commit);
  return { kind: "pass", commit: head.commit };
}

import { freeBranchName, git, moveBranch, splitOutput } from "@/lib/git";
import { appendEntry, builderNotesOf, journalOf } from "@/lib/runs";
import { listOf } from "@/lib/text";
import type { NoVerdict } from "@/lib/types";
import { branchOf, type RunContext, saveRun } from "../context";
import { BY_CHIEF } from "../message";
import { rebased } from "../rebase";
import { baseTipOf } from "../sync-main";
import { closeWorktree } from "../worktree/commit";
import { refuseBranchInUse } from "../worktree/open";
import { worksTogether } from "./line";

/**
 * Where orders work side by side, a conflict between two of them is Chief's doing, and the later one is built again on
 * `main`. It then works alone, or it could lose the race again and again. Null where the conflict is with the owner's
 * commit, or they have worked on this change or approved it.
 */
export async function rebuildAfterConflict(ctx: RunContext, main: string, files: string[]): Promise<NoVerdict | null> {
  const { chief, repo, run } = ctx;
  const { branch, base, head } = branchOf(run);
  const from = run.flow.find(({ writes }) => writes)?.name;
  if (!from || files.length === 0 || !worksTogether(ctx)) return null;
  const log = (tip: string, ...args: string[]) =>
    git(repo, ["log", "--no-merges", BY_CHIEF, ...args, tip, `^${base}`, "--"]);
  const byOrders = splitOutput(await log(main, "-z", "--format=", "--name-only", "--no-renames"), "\0");
  const isSeen = journalOf(chief, run.id).some(
    ({ outcome, head: then }) =>
      (outcome?.kind === "pass" && outcome.byHand) ||
      (outcome?.kind === "ruling" && outcome.ruling.do === "pass" && then?.patch),
  );
  if (
    isSeen ||
    files.some((file) => !byOrders.includes(file)) ||
    (await log(head.commit, "-1", "--format=%H", "--invert-grep"))
  )
    return null;

  await refuseBranchInUse(ctx);
  const kept = await freeBranchName(repo, `${branch}-first-try`);
  await moveBranch(repo, kept, head.commit, null);
  const summary = `An order that landed meanwhile has changed ${listOf(files, 3)} too, so this one is built again. Its first try is kept on ${kept}.`;
  // Before the branch is emptied, or a kill in between would leave a build that has passed and changed nothing.
  appendEntry(chief, run, { kind: "again", from, summary });
  const { caveats, ownerSteps } = builderNotesOf(journalOf(chief, run.id));
  if (caveats.length + ownerSteps.length > 0)
    appendEntry(chief, run, {
      kind: "amended",
      summary: "The notes of the first try no longer hold.",
      caveats: [],
      ownerSteps: [],
    });
  await moveBranch(repo, branch, main, head.commit);
  saveRun(ctx, { base: main, head: { commit: main, patch: "" }, handoff: null });
  return { kind: "again", summary: `The branch starts anew from ${ctx.main}.`, alone: true };
}

/** The owner is not asked to approve a change that can no longer land. */
export async function rebuildIfOvertaken(ctx: RunContext): Promise<NoVerdict | null> {
  const main = worksTogether(ctx) ? await baseTipOf(ctx) : null;
  if (!main || main === ctx.run.base || !(await closeWorktree(ctx))) return null;
  const made = await rebased(ctx, main);
  return Array.isArray(made) ? rebuildAfterConflict(ctx, main, made) : null;
}

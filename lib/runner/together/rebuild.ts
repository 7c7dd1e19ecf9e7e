import { perProjectOf } from "@/lib/config";
import { freeBranchName, git, moveBranch } from "@/lib/git";
import { appendEntry, journalOf } from "@/lib/runs";
import { listOf } from "@/lib/text";
import type { NoVerdict } from "@/lib/types";
import { branchOf, type RunContext, saveRun } from "../context";

const MAX_PATHS = 200;

/**
 * Where orders work side by side, a conflict between two of them is Chief's doing, and the later one is built again on
 * `main`. Null where the owner has had a hand in either side, or has approved this change: that is theirs to decide.
 */
export async function rebuildAfterConflict(ctx: RunContext, main: string, files: string[]): Promise<NoVerdict | null> {
  const { chief, repo, run } = ctx;
  const { branch, base, head } = branchOf(run);
  const from = run.flow.find(({ writes }) => writes)?.name;
  if (!from || files.length === 0 || perProjectOf(ctx.config, ctx.project) === 1) return null;
  const owners = (tip: string, paths: string[]) =>
    git(repo, [
      "rev-list",
      "-1",
      "--no-merges",
      "--invert-grep",
      "--grep=^Chief-Order: ",
      tip,
      `^${base}`,
      "--",
      ...paths,
    ]);
  const isSeen = journalOf(chief, run.id).some(
    ({ outcome, head: then }) =>
      (outcome?.kind === "pass" && outcome.byHand) ||
      (outcome?.kind === "ruling" && outcome.ruling.do === "pass" && then?.patch),
  );
  if (isSeen || (await owners(head.commit, [])) || (await owners(main, files.slice(0, MAX_PATHS)))) return null;

  const kept = await freeBranchName(repo, `${branch}-first-try`);
  await moveBranch(repo, kept, head.commit, null);
  const summary = `An order that landed meanwhile has changed ${listOf(files, 3)} too, so this one is built again. Its first try is kept on ${kept}.`;
  // Before the branch is emptied, or a kill in between would leave a build that has passed and changed nothing.
  appendEntry(chief, run, { kind: "again", from, summary });
  await moveBranch(repo, branch, main, head.commit);
  saveRun(ctx, { base: main, head: { commit: main, patch: "" }, handoff: null });
  return { kind: "again", summary: `The branch starts anew from ${ctx.main}.` };
}

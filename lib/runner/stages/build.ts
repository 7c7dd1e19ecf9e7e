import type { RefusedEdit } from "@/lib/agents";
import { conflictingFiles, git, tryGit } from "@/lib/git";
import { proposeFollowUps } from "@/lib/intake";
import { withCheckout } from "@/lib/jobs";
import { describeDenial } from "@/lib/questions";
import { listOf } from "@/lib/text";
import type { Outcome, Reverts } from "@/lib/types";
import { askAgent } from "../ask-agent";
import { branchOf, type StageContext } from "../context";
import { builderPrompt } from "../prompts/build";
import { agentQuestion, nestedRepoQuestion } from "../questions/agent";
import { revertConflictQuestion } from "../questions/git";
import { describeEdits, makeEdits, namesOf, refusedEdits, rulingOnEdits, stillRefused } from "../refused-edits";
import { closeWorktree } from "../worktree/close";
import { commitTree, commitWork } from "../worktree/commit";
import { openWorktree } from "../worktree/open";

export async function build(ctx: StageContext): Promise<Outcome> {
  const { run, order } = ctx;
  if (order.reverts && !run.head?.patch) return revert(ctx, order.reverts);
  if (order.reverts && !ctx.progress.back) return { kind: "pass", summary: "Git has made the revert." };
  const worktree = await openWorktree(ctx);
  const ruled = rulingOnEdits(ctx.journal);
  const unmade = ruled ? await makeEdits(ctx, worktree, ruled) : refusedEdits(ctx.journal);
  if (ruled && !ruled.text) {
    const made = namesOf(ruled.edits.filter((edit) => !unmade.includes(edit)));
    const summary = made.length ? `You allowed ${listOf(made)}.` : "The refused edits are left out.";
    return { kind: "pass", summary, ...withRefusals(unmade) };
  }

  const before = branchOf(run).head.commit;
  const text = await builderPrompt(ctx);
  const now: RefusedEdit[] = [];
  const reply = await askAgent(
    ctx,
    "builder",
    worktree,
    () => text,
    (edits) => now.push(...edits),
  );
  const done = reply.kind === "reply" && reply.result.status === "done" ? reply.result : null;
  // However the call ended, its edits are kept.
  const { nested, ignoredNote } = await commitWork(ctx, done?.summary);
  const refused = await stillRefused(ctx, worktree, { earlier: unmade, now, since: before });
  if (reply.kind !== "reply") return { ...reply, refused };
  if (reply.result.status === "question")
    return { kind: "ask", question: agentQuestion(run, reply.result, "build", reply.denials), refused };
  if (nested.length) return { kind: "ask", question: nestedRepoQuestion(run, nested), refused };
  if (!ctx.step.dry) proposeFollowUps(ctx.chief, order, reply.result.followUps ?? []);
  const summary = reply.result.summary ?? "";
  const notes = [ignoredNote, ...reply.denials.map(describeDenial)].filter(Boolean).join("\n");
  return { kind: "pass", summary, denials: reply.denials, ...withRefusals(refused, notes || undefined) };
}

function withRefusals(refused: RefusedEdit[], note?: string) {
  if (refused.length === 0) return { output: note };
  const said = `These edits were refused, and are not in the commit:\n${describeEdits(refused)}`;
  return { refused, output: [note, said].filter(Boolean).join("\n\n") };
}

/** A revert needs no model: git makes it, and it then meets the same gates as any change. */
async function revert(ctx: StageContext, reverts: Reverts): Promise<Outcome> {
  await closeWorktree(ctx);
  return withCheckout(ctx, branchOf(ctx.run).head.commit, async (checkout): Promise<Outcome> => {
    const { code, err } = await tryGit(checkout, ["revert", "--no-commit", ...reverts.commits.toReversed()]);
    if (code !== 0)
      return { kind: "ask", question: revertConflictQuestion(ctx.run, await conflictingFiles(checkout), err) };
    const summary = `This reverts ${reverts.commits.join(", ")}.`;
    await commitTree(ctx, await git(checkout, ["write-tree"]), summary);
    return { kind: "pass", summary };
  });
}

import type { Worktree } from "@/lib/git";
import { SetupError } from "@/lib/jobs";
import { type RunContext, saveRun } from "../context";
import { recordSetup, setUpBranch, setupInputs, setupSettings } from "./branch-setup";
import { closeWorktree } from "./commit";
import { readSetupRecord, saveSetupRecord } from "./inventory";
import { openWorktree, worktreeOf } from "./open";
import { restoreInventory } from "./restore";

export const CANNOT_REPEAT =
  "`setup` has to run again for what this order changes, and fails with the check's rights. Move the build into `check`, name in `copy` a file that it only fetches, or grant what `setup` needs";

export interface FitWorktree {
  worktree: Worktree;
  /** What had been added, edited or deleted outside the commit, without mere caches. */
  undone: string[];
  /** The output of `setup`, if the branch's code makes it fail. */
  setupFailure?: string;
}

/**
 * Gives a run a worktree that holds its commit, what `setup` and `copy` put there, and nothing else. Call it before
 * each check, with all edits committed or discarded. It installs again only if the first install is no longer whole.
 */
export async function fitForCheck(ctx: RunContext): Promise<FitWorktree> {
  if (ctx.run.baseline?.withOwner && !(await closeWorktree(ctx)))
    throw new SetupError(`${ctx.run.worktree} holds changes to another repo; move them out of it`);
  const used = worktreeOf(ctx.run, ctx.chief.env);
  const undone = used ? await cleanOrReplace(ctx, used) : [];
  const worktree = await openWorktree(ctx);
  const failure = readSetupRecord(worktree)?.branch.failure;
  if (failure?.needsRights) throw new SetupError(CANNOT_REPEAT, failure);
  return { worktree, undone, setupFailure: failure?.output };
}

async function cleanOrReplace(ctx: RunContext, worktree: NonNullable<ReturnType<typeof worktreeOf>>) {
  const { baseline } = worktree;
  const replace = async () => {
    saveRun(ctx, { baseline: null });
    await openWorktree(ctx);
  };
  const record = readSetupRecord(worktree);
  if (record?.settings !== setupSettings(ctx)) {
    await replace();
    return [];
  }
  const { undone, damaged } = await restoreInventory(ctx.repo, worktree, record, baseline);
  const wanted = await setupInputs(ctx, record.sources);
  const stale = wanted.inputs !== record.branch.inputs;
  const { inputs, failure } = record.branch;
  if (damaged.length || (stale && inputs) || failure) await replace();
  else if (stale) {
    // Forgotten first: if Chief dies meanwhile, what setup has written must not be committed as the builder's.
    saveRun(ctx, { baseline: null });
    const state = await setUpBranch(ctx, worktree, { branch: wanted, sources: record.sources });
    await recordSetup(ctx, worktree, baseline.submodules, state);
  } else saveSetupRecord(worktree, record);
  return undone;
}

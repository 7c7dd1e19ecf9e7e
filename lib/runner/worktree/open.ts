import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Run } from "@/db";
import {
  addWorktree,
  backdateDecrypted,
  changedPaths,
  cryptFolders,
  findBranch,
  git,
  removeWorktree,
  takePathsFrom,
  type Worktree,
} from "@/lib/git";
import type { Env } from "@/lib/home";
import { setUpForCheck, worktreesOf } from "@/lib/jobs";
import type { Baseline, BranchHead } from "@/lib/types";
import { branchOf, type RunContext, saveRun } from "../context";
import { recordSetup, setUpBranch, setupInputs } from "./branch-setup";
import { traceGit } from "./git-reads";
import { noSources, watchSetup } from "./setup-sources";

/** The owner has the run's branch checked out, so Chief must not move it. */
export class BranchInUse extends Error {}

/** The run's worktree, if it has one that is ready for work. */
export function worktreeOf(run: Run, env: Env): (Worktree & { baseline: Baseline }) | null {
  const { worktree: dir, baseline } = run;
  return dir && baseline && !baseline.swapped && existsSync(dir)
    ? { dir, env, gitDir: baseline.gitDir, baseline }
    : null;
}

export async function refuseBranchInUse(ctx: RunContext): Promise<void> {
  const { branch } = branchOf(ctx.run);
  const checkout = (await findBranch(ctx.repo, branch))?.checkout;
  if (checkout && checkout !== ctx.run.worktree) {
    throw new BranchInUse(`${branch} is checked out in ${checkout}; switch to another branch there`);
  }
}

/** Makes the worktree if the run has none. It is set up on main's code, and only then switched to the branch. */
export async function openWorktree(ctx: RunContext): Promise<Worktree> {
  const { chief, repo, run } = ctx;
  const ready = worktreeOf(run, chief.env);
  if (ready) return ready;
  const { branch, base, head } = branchOf(run);
  await refuseBranchInUse(ctx);
  // Without a baseline it was never handed to an agent.
  if (run.worktree) await removeWorktree(repo, run.worktree);
  const dir = freeFolder(ctx, run.worktree ? basename(run.worktree) : ctx.order.slug);
  saveRun(ctx, { worktree: dir, baseline: null });

  const fresh = head.commit === base;
  const worktree = await addWorktree(repo, dir, fresh ? { branch } : { commit: base });
  const moveHead = () => git(worktree, ["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
  const { submodules, state } = await setUpFromMain(ctx, worktree, moveHead);
  await recordSetup(ctx, worktree, submodules, state);
  return worktree;
}

/** Sets up a checkout of the run's base, and then gives it the run's change. `moveHead` tells git of that. */
async function setUpFromMain(ctx: RunContext, worktree: Worktree, moveHead: () => Promise<unknown>) {
  const { repo } = ctx;
  const { base, head } = branchOf(ctx.run);
  const fresh = head.commit === base;
  let sources = noSources();
  const submodules = await setUpForCheck(ctx, worktree, async (runSetup) => {
    const sourcesNow = await watchSetup(worktree, ctx.copy);
    const trace = traceGit(worktree);
    await runSetup(trace.env);
    sources = await sourcesNow(trace.tookCode());
  });
  if (!fresh) {
    const paths = await changedPaths(repo, base, head.commit);
    // A plain checkout would refuse a file that both setup and the branch have changed.
    await takePathsFrom(worktree, head.commit, paths);
    await moveHead();
    if (cryptFolders(repo.dir).length) await backdateDecrypted(worktree);
  }
  const wanted = { branch: await setupInputs(ctx, sources), sources };
  return { submodules, state: await setUpBranch(ctx, worktree, wanted) };
}

/** The same for a checkout of `base` that is no run's worktree. Returns how `setup` fails on `head`, if it does. */
export async function setUpCheckout(ctx: RunContext, checkout: Worktree, base: string, head: BranchHead) {
  const moveHead = () => git(checkout, ["update-ref", "--no-deref", "HEAD", head.commit]);
  return (await setUpFromMain({ ...ctx, run: { ...ctx.run, base, head } }, checkout, moveHead)).state.branch.failure;
}

export function freeFolder(ctx: RunContext, name: string): string {
  const wanted = join(worktreesOf(ctx), name);
  for (let n = 1; ; n++) {
    const dir = n === 1 ? wanted : `${wanted}-${n}`;
    if (!existsSync(dir)) return dir;
  }
}

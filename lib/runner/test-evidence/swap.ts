import { readdirSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  backdateDecrypted,
  committerEnv,
  commonGitDir,
  cryptFolders,
  git,
  takePathsFrom,
  type Worktree,
} from "@/lib/git";
import { removeTree } from "@/lib/home";
import { branchOf, type RunContext, saveRun } from "../context";
import { swappedGitDir } from "../worktree/branch-setup";
import { discardEdits } from "../worktree/commit";
import { fitForCheck } from "../worktree/fit";

/**
 * Hands over the run's worktree with `paths` as they are on main, and puts it back afterwards.
 * Meanwhile it is marked as swapped, so that nothing in it is ever committed. If Chief dies or git fails, the mark stays,
 * and whoever needs the worktree next makes a new one.
 */
export async function withFilesFromMain<T>(
  ctx: RunContext,
  paths: string[],
  use: (worktree: Worktree) => Promise<T>,
): Promise<T> {
  const { base, head } = branchOf(ctx.run);
  // What the check before has built must not stand in for a file that this one lacks.
  const { worktree, setupFailure } = await fitForCheck(ctx);
  if (setupFailure) throw new Error("setup failed");
  const { baseline } = ctx.run;
  if (!baseline) throw new Error("the worktree is not set up");
  const restore = async (source: string) => {
    await takePathsFrom(worktree, source, paths);
    if (cryptFolders(ctx.repo.dir).length) await backdateDecrypted(worktree);
  };

  saveRun(ctx, { baseline: { ...baseline, swapped: true } });
  await restore(base);
  const result = await withSwapCommitted(worktree, base, ctx.order.title, () => use(worktree));
  await restore(head.commit);
  // The stored mark stays until what this check wrote is gone too.
  const run = { ...ctx.run, baseline };
  const { ignored } = await discardEdits({ ...ctx, run });
  for (const path of ignored) await removeTree(join(worktree.dir, path));
  saveRun(ctx, { baseline: run.baseline });
  return result;
}

/**
 * A check may ask git whether the tree is clean, so it is shown a copy of the worktree's git folder in which the swap is
 * committed. Detaching the real one would free the branch, for the owner to commit to while the run is at work on it.
 */
async function withSwapCommitted<T>(worktree: Worktree, base: string, message: string, use: () => Promise<T>) {
  const copy = { ...worktree, gitDir: swappedGitDir(worktree) };
  const [tree, env] = await Promise.all([git(worktree, ["write-tree"]), committerEnv(worktree)]);
  const commit = await git(worktree, ["commit-tree", tree, "-p", base], { input: message, env });
  for (const name of readdirSync(worktree.gitDir).filter((name) => name !== "modules"))
    await cp(join(worktree.gitDir, name), join(copy.gitDir, name), { recursive: true, preserveTimestamps: true });
  await writeFile(join(copy.gitDir, "commondir"), `${commonGitDir(worktree)}\n`);
  await git(copy, ["update-ref", "--no-deref", "HEAD", commit]);
  await linkGitDir(copy);
  const result = await use();
  await linkGitDir(worktree);
  await removeTree(copy.gitDir);
  return result;
}

async function linkGitDir({ dir, gitDir }: Worktree): Promise<void> {
  // It may have been made a link to somewhere else.
  await removeTree(join(dir, ".git"));
  await writeFile(join(dir, ".git"), `gitdir: ${gitDir}\n`, { flag: "wx" });
}

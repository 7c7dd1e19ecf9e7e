import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import {
  backdateDecrypted,
  checkOutPaths,
  committerEnv,
  cryptFolders,
  type FileChange,
  git,
  moveBranch,
  patchId,
  removeWorktree,
  stagePaths,
  type Worktree,
} from "@/lib/git";
import { removeTree, setAside } from "@/lib/home";
import { forgetServiceWrites } from "@/lib/jobs";
import { isPublished } from "@/lib/runs";
import { listOf } from "@/lib/text";
import { branchOf, type RunContext, saveRun } from "../context";
import { composeMessage, partsOf, readCommit, withTrailer } from "../message";
import { addDoubts, doubtsAboutEdits } from "./doubts";
import { readEdits, type WorktreeEdits } from "./edits";
import { worktreeOf } from "./open";
import { keepOwnersFiles } from "./owners-files";
import { barredPaths } from "./testers-files";

const NO_EDITS: WorktreeEdits = { changes: [], nested: [], ignored: [], usedGit: false, byServices: null };

async function currentEdits(ctx: RunContext): Promise<[Worktree, WorktreeEdits] | null> {
  const worktree = worktreeOf(ctx.run, ctx.chief.env);
  if (!worktree) return null;
  const { branch, head } = branchOf(ctx.run);
  return [worktree, await readEdits(worktree, worktree.baseline, branch, head.commit)];
}

async function treeWith(worktree: Worktree, { changes }: WorktreeEdits): Promise<string> {
  rmSync(join(worktree.gitDir, "index.lock"), { force: true });
  const pathsOf = (deleted: boolean) => changes.filter((change) => change.deleted === deleted).map(({ path }) => path);
  // `git add` refuses a deleted file whose folder has become a link.
  const gone = pathsOf(true);
  if (gone.length) await git(worktree, ["update-index", "--force-remove", "-z", "--stdin"], { input: gone.join("\0") });
  await stagePaths(worktree, pathsOf(false));
  return git(worktree, ["write-tree"]);
}

/** Edits that the stage may not make, and that were undone. `note` says where a copy is. */
export interface Barred {
  paths: string[];
  note: string;
}

type Committed = WorktreeEdits & { barred?: Barred };

async function keepCopy(ctx: RunContext, worktree: Worktree, edits: WorktreeEdits, ref: string): Promise<void> {
  const { head } = branchOf(ctx.run);
  const args = ["commit-tree", await treeWith(worktree, edits), "-p", head.commit, "-m", "Left in the worktree"];
  await git(worktree, ["update-ref", ref, await git(worktree, args, { env: await committerEnv(worktree) })]);
  await git(worktree, ["reset", "--quiet", "--mixed", head.commit]);
}

async function undoChanges(worktree: Worktree, changes: FileChange[]): Promise<void> {
  const pathsOf = (kind: string) => changes.filter((change) => change.kind === kind).map(({ path }) => path);
  for (const path of pathsOf("untracked")) await removeTree(join(worktree.dir, path));
  await checkOutPaths(worktree, pathsOf("tracked"));
}

/** Every edit reaches the branch through here, also after a kill, so this is where a stage is held to its files. */
async function withoutBarred(ctx: RunContext, worktree: Worktree, edits: WorktreeEdits): Promise<Committed> {
  const paths = barredPaths(
    ctx,
    edits.changes.map(({ path }) => path),
  );
  if (paths.length === 0) return edits;
  const isBarred = new Set(paths);
  const changes = edits.changes.filter(({ path }) => isBarred.has(path));
  const ref = `refs/chief/leftovers/run-${ctx.run.id}-${randomUUID().slice(0, 8)}`;
  await keepCopy(ctx, worktree, { ...edits, changes }, ref);
  await undoChanges(worktree, changes);
  const barred = { paths, note: `\`git show ${ref}\` has what was undone.` };
  return { ...edits, changes: edits.changes.filter(({ path }) => !isBarred.has(path)), barred };
}

/** Commits the worktree's edits to the run's branch. */
export async function commitEdits(
  ctx: RunContext,
  summary?: string | null,
  subject?: string | null,
): Promise<Committed> {
  const [worktree, all = NO_EDITS] = (await currentEdits(ctx)) ?? [];
  if (!worktree) return all;
  const edits = await withoutBarred(ctx, worktree, all);
  addDoubts(ctx, doubtsAboutEdits(worktree.dir, edits));
  forgetServiceWrites(worktree);
  if (edits.changes.length === 0) return edits;
  await commitTree(ctx, await treeWith(worktree, edits), summary, subject);
  if (cryptFolders(ctx.repo.dir).length) await backdateDecrypted(worktree);
  return edits;
}

/**
 * Commits what a builder or the owner has made. What git ignores of a builder's is set aside, and `ignoredNote` says
 * where. The owner's stays until the worktree is closed.
 */
export async function commitWork(
  ctx: RunContext,
  summary?: string | null,
  subject?: string | null,
): Promise<Committed & { ignoredNote?: string }> {
  const { chief, run } = ctx;
  const edits = await commitEdits(ctx, summary, subject);
  if (!run.worktree || run.baseline?.withOwner || edits.ignored.length === 0) return edits;
  const folder = join(chief.home.logs, `run-${run.id}`, `ignored-${randomUUID().slice(0, 8)}`);
  await setAside(run.worktree, edits.ignored, folder);
  const ignoredNote = `Git ignores ${listOf(edits.ignored)}, so that is not in the commit, and the check runs without it. Each of these that is under 5 MB is kept in ${folder}.`;
  return { ...edits, ignoredNote };
}

/**
 * Each round amends Chief's own commit, so that main gets one commit per order and no rejected version of it.
 * A commit of the owner's, or one that is on the forge, is never rewritten.
 */
export async function commitTree(
  ctx: RunContext,
  tree: string,
  summary?: string | null,
  subject?: string | null,
): Promise<void> {
  const { repo, run, order } = ctx;
  const { branch, base, head } = branchOf(run);
  const [tip, env] = await Promise.all([
    head.commit === base ? null : readCommit(repo, head.commit, run),
    committerEnv(repo),
  ]);
  const own = tip?.trailer && tip.parents.length === 1 && !isPublished(run) ? tip : null;
  // A fix round's summary describes the fix, not the order, so the first summary stays.
  const sources = [{ subject }, partsOf(own?.text ?? ""), { subject: order.title, body: summary }];
  const text = composeMessage(sources, ctx.settings.commitCheck !== undefined);
  const input = withTrailer(text, run, tree);
  const commit = await git(repo, ["commit-tree", tree, "-p", own?.parents[0] ?? head.commit], { input, env });
  const [patch] = await Promise.all([patchId(repo, base, commit), moveBranch(repo, branch, commit, head.commit)]);
  saveRun(ctx, { head: { commit, patch } });
}

/**
 * Takes out what a check or a reviewer wrote, and returns it.
 * With `keepAs` a copy goes to that ref first: after a crash, the owner may have been in the worktree too.
 */
export async function discardEdits(ctx: RunContext, keepAs?: string): Promise<WorktreeEdits> {
  const [worktree, edits = NO_EDITS] = (await currentEdits(ctx)) ?? [];
  if (worktree) forgetServiceWrites(worktree);
  if (!worktree || edits.changes.length + edits.nested.length === 0) return edits;
  if (keepAs) await keepCopy(ctx, worktree, edits, keepAs);
  const repos = keepAs || ctx.run.baseline?.withOwner ? [] : edits.nested.filter((path) => path.endsWith("/"));
  for (const path of repos) await removeTree(join(worktree.dir, path));
  await undoChanges(worktree, edits.changes);
  // What a check builds inside a submodule is no more the builder's than what setup built there.
  const { baseline } = ctx.run;
  if (baseline && !keepAs && edits.nested.length) saveRun(ctx, { baseline: { ...baseline, at: Date.now() } });
  return edits;
}

/** Commits what is in the worktree and removes it, which frees the branch. One with work that no commit holds stays. */
export async function closeWorktree(ctx: RunContext): Promise<boolean> {
  if (!ctx.run.worktree) return true;
  const { nested } = await commitEdits(ctx);
  if (nested.length) return false;
  await removeRunWorktree(ctx);
  return true;
}

/** Removes a worktree whose edits are committed. If files of the owner's had to be moved out, it returns where to. */
export async function removeRunWorktree(ctx: RunContext): Promise<string | undefined> {
  const { worktree } = ctx.run;
  if (!worktree) return;
  const note = await keepOwnersFiles(ctx);
  // Forgotten first: a half-removed worktree must not be read as the builder deleting files.
  saveRun(ctx, { baseline: null });
  await removeWorktree(ctx.repo, worktree);
  saveRun(ctx, { worktree: null });
  return note;
}

import { messageOf } from "@/lib/errors";
import {
  committerEnv,
  conflictingFiles,
  containsCommit,
  fetchTip,
  GitError,
  getBranch,
  git,
  isRemoteUnreachable,
  mergeBase,
  moveBranch,
  patchId,
  pushBranch,
  pushTarget,
  tryGit,
  type Upstream,
} from "@/lib/git";
import { SetupError, withCheckout } from "@/lib/jobs";
import { maskSecrets } from "@/lib/process";
import { OutageError } from "@/lib/store";
import type { NoVerdict } from "@/lib/types";
import { branchOf, type RunContext, saveRun } from "../context";
import { conflictQuestion } from "../questions/git";
import { rebaseOnto } from "../rebase";
import { fetchRemoteMain } from "../sync-main";
import { rebuildAfterConflict } from "../together/rebuild";
import { closeWorktree } from "../worktree/commit";
import { refuseBranchInUse } from "../worktree/open";
import { mainRewrittenQuestion, pushRefusedQuestion, theirCommitsQuestion } from "./questions";
import { savePull } from "./record";

// The run's branch on the remote.

async function onRemote({ repo, main }: RunContext, name: string): Promise<Upstream> {
  const { remote } = pushTarget(await getBranch(repo, main));
  return { remote, ref: `refs/heads/${name}`, tracking: `refs/remotes/${remote}/${name}` };
}

function outageOf({ project, secrets }: RunContext, target: Upstream, error: unknown): OutageError | null {
  if (!isRemoteUnreachable(messageOf(error), target)) return null;
  const reason = `${project} cannot reach ${target.remote} to push`;
  return new OutageError({ key: `push:${project}`, reason, detail: maskSecrets(messageOf(error), secrets) });
}

export async function fetchBranch(ctx: RunContext, name: string): Promise<string | null> {
  const target = await onRemote(ctx, name);
  return fetchTip(ctx.repo, target, ctx.signal).catch((error) => Promise.reject(outageOf(ctx, target, error) ?? error));
}

/** The run's own name for its branch, or that with a number where the remote has one so named. */
export async function freeNameOnRemote(ctx: RunContext): Promise<string> {
  const { branch } = branchOf(ctx.run);
  for (let n = 1; ; n++) {
    const name = n === 1 ? branch : `${branch}-${n}`;
    if (!(await fetchBranch(ctx, name))) return name;
  }
}

/** Pushes the run's head. Only a branch that the owner has rewritten here replaces `tip`, which it had taken in. */
export async function pushHead(ctx: RunContext, name: string, tip: string | null): Promise<NoVerdict | null> {
  const { repo } = ctx;
  const { commit } = branchOf(ctx.run).head;
  const target = await onRemote(ctx, name);
  const replacing = tip && !(await containsCommit(repo, commit, tip)) ? tip : undefined;
  savePull(ctx, { pushing: commit });
  try {
    await pushBranch(repo, target, commit, replacing);
  } catch (error) {
    const outage = outageOf(ctx, target, error);
    if (outage) throw outage;
    const theirs = await fetchBranch(ctx, name);
    if (theirs !== tip) return { kind: "again", summary: `${name} has just moved on ${target.remote}.` };
    savePull(ctx, { pushing: undefined });
    return { kind: "ask", question: pushRefusedQuestion(ctx, maskSecrets(messageOf(error), ctx.secrets)) };
  }
  savePull(ctx, { tip: commit, pushing: undefined, merging: undefined });
  return null;
}

/** Takes in what someone has pushed to the pull request. That is then checked and reviewed like any change. */
export async function takeTheirCommits(ctx: RunContext, theirs: string): Promise<NoVerdict | null> {
  const { repo, run } = ctx;
  const { branch, head } = branchOf(run);
  const { tip, pushing } = run.pull ?? {};
  if (theirs === tip) return null;
  if (theirs === pushing || theirs === head.commit) {
    savePull(ctx, { tip: theirs, pushing: undefined });
    return null;
  }
  const main = await fetchRemoteMain(ctx);
  if (!(await closeWorktree(ctx))) throw new SetupError(`${run.worktree} holds changes to another repo`);
  await refuseBranchInUse(ctx);
  const hasNothingNew = head.commit === tip || (await containsCommit(repo, theirs, head.commit));
  const joined = hasNothingNew ? theirs : await joinBranches(ctx, theirs);
  if (typeof joined !== "string") return { kind: "ask", question: theirCommitsQuestion(ctx, joined) };
  const base = (await mergeBase(repo, main.tip, joined)) ?? main.tip;
  const patch = await patchId(repo, base, joined);
  await moveBranch(repo, branch, joined, head.commit);
  ctx.chief.write(() => {
    saveRun(ctx, { base, head: { commit: joined, patch } });
    savePull(ctx, { tip: theirs, pushing: undefined, merging: undefined });
  });
  return { kind: "again", summary: "The pull request has new commits, which the branch has taken in." };
}

/** Both have moved. Returns their merge, or the conflicting files: none if theirs was rewritten, which a merge would undo. */
async function joinBranches(ctx: RunContext, theirs: string): Promise<string | string[]> {
  const { repo, run } = ctx;
  const { branch, head } = branchOf(run);
  const known = run.pull?.tip;
  const isTakenIn = await containsCommit(repo, head.commit, theirs);
  const rewound = known && (await containsCommit(repo, known, theirs));
  if (isTakenIn && !rewound) return head.commit;
  if (known && !(await containsCommit(repo, theirs, known))) return [];
  const env = await committerEnv(repo);
  return withCheckout(ctx, head.commit, async (checkout) => {
    const args = ["merge", "--no-edit", "--ff", "--no-autostash", "-m", `Merge branch '${branch}'`, theirs];
    const { code, err } = await tryGit(checkout, args, { env });
    if (code === 0) return git(checkout, ["rev-parse", "HEAD"]);
    const unmerged = await conflictingFiles(checkout);
    if (unmerged.length === 0) throw new GitError(args, err);
    return unmerged;
  });
}

/** Brings the branch up to the remote's main, so that what lands is a tree that has passed. Null if it is there. */
export async function catchUpWithMain(ctx: RunContext): Promise<NoVerdict | null> {
  const main = await fetchRemoteMain(ctx);
  if (main.tip === ctx.run.base) return null;
  const conflicts = await rebaseOnto(ctx, main.tip);
  if (!conflicts) return { kind: "again", summary: `${main.name} had moved, so the branch was brought up to date.` };
  const rebuilding = await rebuildAfterConflict(ctx, main.tip, conflicts);
  if (rebuilding) return rebuilding;
  const question = conflicts.length ? conflictQuestion(ctx, ctx.run, conflicts) : mainRewrittenQuestion(ctx);
  const url = ctx.run.pull?.request?.url;
  const context = url ? `${question.context} Its pull request is at <${url}>.` : question.context;
  return { kind: "ask", question: { ...question, context } };
}

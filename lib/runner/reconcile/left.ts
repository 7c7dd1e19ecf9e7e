import type { Run } from "@/db";
import { inBatch, markReverted } from "@/lib/changes";
import { type Change, fetchedTip, hasLinesOf, lacksChange, rewrittenAs } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { remoteHasDropped } from "@/lib/release";
import {
  appendEntry,
  byHandIn,
  getRun,
  isFinishedTurn,
  isInMainByWord,
  journalOf,
  landingOf,
  landsByPull,
} from "@/lib/runs";
import { shortSha } from "@/lib/text";
import { findOnMain, ownChangeOf } from "../on-main";
import { leftMainQuestion } from "../questions/git";
import { isReplacedByOrder, isReworked } from "../replaced";
import { reopenLanded } from "./reopen";

// A landed run whose commit main no longer has.

/** Finds a run's work under its new hash. Returns false if it had to reopen the order. */
export async function follow(ctx: ProjectContext, main: string, run: Run): Promise<boolean> {
  const commit = (await findOnMain(ctx.repo, main, run)) ?? (await successorOf(ctx, run));
  if (!commit) await noteLeft(ctx, main, run);
  if (!commit || !isAsRead(ctx, run)) return false;
  const summary = `${ctx.main} was rewritten, and has this work as ${shortSha(commit)} now.`;
  appendEntry(ctx.chief, run, { kind: "amended", commit, summary }, landingOf(run.flow)?.name);
  return true;
}

/** A pull request's work must be on the remote's main, whatever the owner's copy still has. */
export async function noteLeftRemote(ctx: ProjectContext, run: Run): Promise<void> {
  const { chief, repo } = ctx;
  if (!landsByPull(run) || run.status === "working" || run.releasing) return;
  if (isInMainByWord(run, journalOf(chief, run.id)) || !(await remoteHasDropped(ctx, run.landed ?? ""))) return;
  const theirs = await fetchedTip(repo, ctx.main);
  if (!theirs || (await findOnMain(repo, theirs, run))) return;
  const change = await ownChangeOf(repo, run);
  if (change && (await lacksChange(repo, theirs, change)) && !(await livesOn(ctx, run, theirs, change)))
    await noteLeft(ctx, theirs, run);
}

/** A commit that lacks the change as it landed may have its lines elsewhere, or a later order's in their place. */
async function livesOn(ctx: ProjectContext, run: Run, commit: string, change: Change): Promise<boolean> {
  return (await hasLinesOf(ctx.repo, commit, change)) || isReplacedByOrder(ctx, run, change);
}

/** A release and a cycle may both be looking. */
function isAsRead({ chief }: ProjectContext, run: Run): boolean {
  const { status, landed } = getRun(chief, run.id);
  return status === run.status && landed === run.landed;
}

async function noteLeft(ctx: ProjectContext, main: string, run: Run): Promise<void> {
  const { chief } = ctx;
  const purged = await remoteHasDropped(ctx, run.landed ?? "");
  if (!isAsRead(ctx, run)) return;
  // A turn is not opened again: the next one does its work, if the owner still wants that.
  if (isFinishedTurn(run))
    inBatch(chief, "dispatcher", (batch) => markReverted(chief, batch, run, byHandIn(main), "reverted-by-hand"));
  else
    await reopenLanded(ctx, run, {
      actor: "dispatcher",
      event: "left-main",
      summary: `${shortSha(run.landed ?? "")} is no longer on ${ctx.main}.`,
      question: leftMainQuestion(ctx, purged),
    });
}

/** For work that later commits in the same squash have built on, moved or replaced, and for what the owner has only said is in main. */
async function successorOf(ctx: ProjectContext, run: Run): Promise<string | null> {
  const { repo, main } = ctx;
  const [commit, change] = [await rewrittenAs(repo, main, run.landed ?? ""), await ownChangeOf(repo, run)];
  if (!commit || !change || !run.landed || !(await lacksChange(repo, commit, change))) return commit;
  const isThere =
    isReworked(ctx, run) || (await lacksChange(repo, run.landed, change)) || (await livesOn(ctx, run, commit, change));
  return isThere ? commit : null;
}

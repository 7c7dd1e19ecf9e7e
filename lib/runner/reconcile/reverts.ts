import type { Run } from "@/db";
import { inBatch, markRestored, markReverted } from "@/lib/changes";
import { containsCommit, git, knownCommits, pathsOfEach, type Repo, splitOutput } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { findOrder, getOrder } from "@/lib/orders";
import { openQuestionsAbout } from "@/lib/questions";
import { acceptOf, byHandIn, getRun, isFinishedTurn, isTurn, latestRun, revertedByHand } from "@/lib/runs";
import { shortSha } from "@/lib/text";
import type { RunContext } from "../context";
import { runsByFiles } from "../on-main";
import { removalIn, workGoneQuestion } from "../questions/git";
import { findRemoval, hasRevertOf, isBroughtBack } from "../removal";
import { supersede } from "./branch";
import { reopenAt } from "./reopen";

/** The work of these may have been found on main only after its revert was read. */
const LATEST = 10;

/** The main to read, and the other of the owner's and the remote's if the remote has commits that they lack. */
interface Side {
  tip: string;
  other: string | null;
}

/**
 * Notices the orders that the owner has reverted on main, or brought back. `landed` is newest first, and `readUpTo` is
 * the tip of main when this was last done.
 */
export async function reconcileReverts(
  ctx: ProjectContext,
  side: Side,
  landed: Run[],
  readUpTo: string | null,
): Promise<void> {
  const { chief, project, repo } = ctx;
  const main = side.tip;
  const reverted = revertedByHand(chief, project);
  if (landed.length + reverted.length === 0) return;
  const latest = await commitsIn(repo, ["-200", main]);
  const newestOwn = latest.findIndex(({ isOwners }) => isOwners);
  const sinceThen = new Set(latest.slice(0, newestOwn < 0 ? undefined : newestOwn + 1).map(({ to }) => to));
  const isOld = (run: Run, index: number) => index >= LATEST && run.status === "done" && run.delivery !== "ships-later";
  const recent = landed.filter((run, index) => !isOld(run, index) && !sinceThen.has(run.landed ?? ""));
  const old = landed.filter(isOld);
  const fresh = await newCommitsOfOwner(repo, main, readUpTo, [...old, ...reverted.slice(LATEST)]);

  for (const run of [...recent, ...(await mayBeRevertedBy(repo, fresh, old))]) await noteRemoval(ctx, side, run);
  for (const run of fresh.length ? reverted : reverted.slice(0, LATEST)) {
    const isBack = (await isBroughtBack(repo, main, run)) && !(await isRevertedOnOtherSide(repo, side, run));
    const order = getOrder(chief, run.orderId);
    if (isBack && (isFinishedTurn(run) || (order.runId === run.id && (order.closed || isTurn(run)))))
      inBatch(chief, "dispatcher", (batch) => markRestored(chief, batch, run));
  }
}

/** A revert closes the order. Where its work has gone along with other changes, only the owner knows what that means. */
async function noteRemoval(ctx: ProjectContext, { tip, other }: Side, run: Run): Promise<void> {
  const { chief, repo } = ctx;
  const removal = await findRemoval(repo, tip, run);
  // The side that has the removal too has the later word on it.
  if (removal && other && (await containsCommit(repo, other, removal.commit)) && !(await findRemoval(repo, other, run)))
    return;
  if (!removal) return takeQuestionBack(ctx, tip, run);
  inBatch(chief, "dispatcher", (batch) => {
    const now = getRun(chief, run.id);
    if (now.status === "working" || now.releasing || now.revertedBy || now.landed !== run.landed) return;
    if (removal.isRevert) return markReverted(chief, batch, now, byHandIn(removal.commit), "reverted-by-hand");
    // A run that is not done asks by itself, and the next turn of a standing order does its work again.
    const accept = acceptOf(now.flow);
    if (now.status !== "done" || isTurn(now) || !accept) return;
    reopenAt(chief, now, accept.name, {
      actor: "dispatcher",
      event: "left-main",
      summary: `Its work is not on ${ctx.main} since ${shortSha(removal.commit)}.`,
      question: workGoneQuestion(ctx, removal.commit),
    });
  });
}

/** The owner has put the work back, or has finished moving it. */
async function takeQuestionBack({ chief, repo }: ProjectContext, tip: string, run: Run): Promise<void> {
  const [removal] = openQuestionsAbout(chief, run.orderId).flatMap(({ cause }) => removalIn(cause) ?? []);
  if (!removal || getOrder(chief, run.orderId).reverts || !(await containsCommit(repo, tip, removal))) return;
  chief.write(() => {
    if (getRun(chief, run.id).status === "asking")
      supersede({ chief, run }, { kind: "again", summary: "Its work is on main again." });
  });
}

/** The main that a run builds on can be newer than what the last cycle saw, as after a fetch. */
export async function notePrerequisitesReverted(ctx: RunContext, base: string): Promise<void> {
  for (const id of ctx.terms.after) {
    const order = findOrder(ctx.chief, id);
    const run = order?.project === ctx.project ? latestRun(ctx.chief, order) : undefined;
    if (run?.landed && !run.revertedBy && (await containsCommit(ctx.repo, base, run.landed)))
      await noteRemoval(ctx, { tip: base, other: null }, run);
  }
}

/** This side still has the work only because it has yet to get the revert. */
async function isRevertedOnOtherSide(repo: Repo, { tip, other }: Side, run: Run): Promise<boolean> {
  if (!other || (await hasRevertOf(repo, tip, run)) || !(await hasRevertOf(repo, other, run))) return false;
  return !(await isBroughtBack(repo, other, run));
}

interface Commit {
  to: string;
  isOwners: boolean;
}

async function commitsIn(repo: Repo, range: string[]): Promise<Commit[]> {
  return splitOutput(await git(repo, ["log", "-z", "--format=%H%n%B", ...range, "--"]), "\0").map((text) => ({
    to: text.split("\n", 1)[0] ?? "",
    isOwners: !/^Chief-Order: /m.test(text),
  }));
}

/** Those that main has gained or lost. Where nothing has been read yet, all since the first of `runs` began. */
async function newCommitsOfOwner(repo: Repo, main: string, readUpTo: string | null, runs: Run[]): Promise<Commit[]> {
  const [first] = runs.toSorted((a, b) => a.id - b.id);
  if (!first) return [];
  const [since] = await knownCommits(repo, [readUpTo ?? [], first.base ?? []].flat());
  return (await commitsIn(repo, [since ? `${since}...${main}` : main])).filter(({ isOwners }) => isOwners);
}

/** A revert touches all of its order's files or, as the last of several commits, no other. */
async function mayBeRevertedBy(repo: Repo, commits: Commit[], runs: Run[]): Promise<Run[]> {
  if (commits.length === 0) return [];
  const touched = await pathsOfEach(repo, commits);
  return runsByFiles(repo, runs, (own) =>
    touched.some((paths) => {
      const shared = paths.filter((path) => own.has(path)).length;
      return shared > 0 && (shared === own.size || shared === paths.length);
    }),
  );
}

import type { Run } from "@/db";
import { inBatch, markRestored, markReverted } from "@/lib/changes";
import { containsCommit, fetchedTip, git, knownCommits, pathsOfEach, type Repo, splitOutput } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { findOrder, getOrder } from "@/lib/orders";
import { byHandIn, getRun, isFinishedTurn, isTurn, latestRun, revertedByHand } from "@/lib/runs";
import type { RunContext } from "../context";
import { runsByFiles } from "../on-main";
import { findRemoval, hasRevertOf, isBroughtBack } from "../removal";

/** The work of these may have been found on main only after its revert was read. */
const LATEST = 10;

/**
 * Notices the orders that the owner has reverted on main, or brought back. `landed` is newest first, and `readUpTo` is
 * the tip of main when this was last done.
 */
export async function reconcileReverts(
  ctx: ProjectContext,
  main: string,
  landed: Run[],
  readUpTo: string | null,
): Promise<void> {
  const { chief, project, repo } = ctx;
  const reverted = revertedByHand(chief, project);
  if (landed.length + reverted.length === 0) return;
  const latest = await commitsIn(repo, ["-200", main]);
  const newestOwn = latest.findIndex(({ isOwners }) => isOwners);
  const sinceThen = new Set(latest.slice(0, newestOwn < 0 ? undefined : newestOwn + 1).map(({ to }) => to));
  const isOld = (run: Run, index: number) => index >= LATEST && run.status === "done" && run.delivery !== "ships-later";
  const recent = landed.filter((run, index) => !isOld(run, index) && !sinceThen.has(run.landed ?? ""));
  const old = landed.filter(isOld);
  const fresh = await newCommitsOfOwner(repo, main, readUpTo, [...old, ...reverted.slice(LATEST)]);

  for (const run of [...recent, ...(await mayBeRevertedBy(repo, fresh, old))]) await noteRevert(ctx, main, run);
  for (const run of fresh.length ? reverted : reverted.slice(0, LATEST)) {
    const isBack = (await isBroughtBack(repo, main, run)) && !(await hasYetToPull(ctx, main, run));
    const order = getOrder(chief, run.orderId);
    if (isBack && (isFinishedTurn(run) || (order.runId === run.id && (order.closed || isTurn(run)))))
      inBatch(chief, "dispatcher", (batch) => markRestored(chief, batch, run));
  }
}

async function noteRevert({ chief, repo }: ProjectContext, main: string, run: Run): Promise<void> {
  const removal = await findRemoval(repo, main, run);
  if (!removal?.isRevert) return;
  inBatch(chief, "dispatcher", (batch) => {
    const { status, releasing, revertedBy } = getRun(chief, run.id);
    if (status !== "working" && !releasing && !revertedBy)
      markReverted(chief, batch, run, byHandIn(removal.commit), "reverted-by-hand");
  });
}

/** The main that a run builds on can be newer than what the last cycle saw, as after a fetch. */
export async function notePrerequisitesReverted(ctx: RunContext, base: string): Promise<void> {
  for (const id of ctx.terms.after) {
    const order = findOrder(ctx.chief, id);
    const run = order?.project === ctx.project ? latestRun(ctx.chief, order) : undefined;
    if (run?.landed && !run.revertedBy && (await containsCommit(ctx.repo, base, run.landed)))
      await noteRevert(ctx, base, run);
  }
}

/** The owner's main still has the work, as the revert is only on the remote. */
async function hasYetToPull({ repo, main: name }: ProjectContext, main: string, run: Run): Promise<boolean> {
  const theirs = await fetchedTip(repo, name);
  if (!theirs || (await hasRevertOf(repo, main, run)) || !(await hasRevertOf(repo, theirs, run))) return false;
  return !(await containsCommit(repo, main, theirs)) && !(await isBroughtBack(repo, theirs, run));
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

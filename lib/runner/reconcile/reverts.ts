import type { Run } from "@/db";
import { inBatch, markRestored } from "@/lib/changes";
import { git, knownCommits, pathsOfEach, type Repo, splitOutput } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { getOrder } from "@/lib/orders";
import { isFinishedTurn, isTurn, revertedByHand } from "@/lib/runs";
import { runsByFiles } from "../on-main";
import { hasRevertOf, isBroughtBack } from "../removal";
import type { Mains } from "../sync-main";
import { noteRemoval } from "./removed";

/** The work of these may have been found on main only after its revert was read. */
const LATEST = 10;

/**
 * Notices the orders that the owner has reverted on `main`, which is one of `mains`, or brought back. `landed` is newest
 * first, and `readUpTo` is the tip of main when this was last done.
 */
export async function reconcileReverts(
  ctx: ProjectContext,
  mains: Mains,
  main: string,
  landed: Run[],
  readUpTo: string | null,
): Promise<void> {
  const { chief, project, repo } = ctx;
  const other = main === mains.main ? mains.theirs : mains.main;
  const reverted = revertedByHand(chief, project);
  if (landed.length + reverted.length === 0) return;
  const latest = await commitsIn(repo, ["-200", main]);
  const newestOwn = latest.findIndex(({ isOwners }) => isOwners);
  const sinceThen = new Set(latest.slice(0, newestOwn < 0 ? undefined : newestOwn + 1).map(({ to }) => to));
  const isOld = (run: Run, index: number) =>
    index >= LATEST && run.status === "done" && run.delivery !== "ships-later" && Boolean(run.head?.patch);
  const recent = landed.filter((run, index) => !isOld(run, index) && !sinceThen.has(run.landed ?? ""));
  const old = landed.filter(isOld);
  const fresh = await newCommitsOfOwner(repo, main, readUpTo, [...old, ...reverted.slice(LATEST)]);

  for (const run of [...recent, ...(await mayBeRevertedBy(repo, fresh, old))]) await noteRemoval(ctx, mains, run);
  for (const run of fresh.length ? reverted : reverted.slice(0, LATEST)) {
    const isBack =
      (await isBroughtBack(ctx, main, run)) && !(other && (await hasYetToGetRevert(ctx, main, other, run)));
    const order = getOrder(chief, run.orderId);
    if (isBack && (isFinishedTurn(run) || (order.runId === run.id && (order.closed || isTurn(run)))))
      inBatch(chief, "dispatcher", (batch) => markRestored(chief, batch, run));
  }
}

async function hasYetToGetRevert(ctx: ProjectContext, main: string, other: string, run: Run): Promise<boolean> {
  if ((await hasRevertOf(ctx.repo, main, run)) || !(await hasRevertOf(ctx.repo, other, run))) return false;
  return !(await isBroughtBack(ctx, other, run));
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

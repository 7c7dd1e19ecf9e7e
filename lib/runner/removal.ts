import type { Run } from "@/db";
import {
  changedPaths,
  containsCommit,
  findLoss,
  git,
  hasChange,
  hasLinesOf,
  lacksChange,
  pathsThatGain,
  type Repo,
  resolveCommit,
} from "@/lib/git";
import { ownChangeOf } from "./on-main";
import { hasSuccessor, NOTES } from "./successor";

const SAYS_REVERT = /^(\w+: )?(revert|undo|back(ed)? ?out|roll(ed)? ?back)/i;

/** The owner's commit after which main lacks a run's change. It is a revert if it says so, or puts nothing in its place. */
export interface Removal {
  commit: string;
  isRevert: boolean;
}

/**
 * Null while main has any of a landed run's work, also under another name or in another file. With `needsAll`, as for
 * a revert, one file that is again as it was before the run is a removal too.
 */
export async function findRemoval(
  repo: Repo,
  main: string,
  run: Run,
  { needsAll = false } = {},
): Promise<Removal | null> {
  const { landed } = run;
  const change = landed && landed !== main ? await ownChangeOf(repo, run) : null;
  if (!landed || !change) return null;
  const changedUpTo = (commit: string) => changedPaths(repo, change.from, commit);
  if (!(await lacksChange(repo, main, change))) {
    if (!needsAll) return null;
    const [own, whenLanded, now] = await Promise.all([changedUpTo(change.to), changedUpTo(landed), changedUpTo(main)]);
    const isBack = own.some((path) => whenLanded.includes(path) && !now.includes(path));
    return isBack ? { commit: main, isRevert: false } : null;
  }
  // The owner has said that it is in main in another form.
  if (landed !== change.to && (await lacksChange(repo, landed, change))) return null;

  const commit = await findLoss(repo, main, landed, change);
  const message = await git(repo, ["log", "-1", "--format=%B", commit, "--"]);
  // A later order may rightly remove what an earlier one made, and Chief's own revert is recorded when it is done.
  if (/^Chief-Order: /m.test(message)) return null;
  if (/^This reverts commit /m.test(message)) return { commit, isRevert: true };

  if (await hasLinesOf(repo, main, change)) return null;
  const own = new Set(await changedUpTo(change.to));
  const parent = await resolveCommit(repo, `${commit}^`);
  if (!parent) return { commit, isRevert: false };
  const mayReplace = (await pathsThatGain(repo, parent, commit)).some((path) => !own.has(path) && !NOTES.test(path));
  if (SAYS_REVERT.test(message)) return { commit, isRevert: true };
  return { commit, isRevert: !mayReplace && !(await hasSuccessor(repo, main, landed, change)) };
}

/**
 * Whether main has a reverted run's work again: as it was, in other files or, as after a fix, most of its lines and
 * something in each of its files.
 */
export async function isBroughtBack(repo: Repo, main: string, run: Run): Promise<boolean> {
  const change = await ownChangeOf(repo, run);
  if (!change || !run.landed || !(await containsCommit(repo, main, run.landed))) return false;
  if (await hasChange(repo, main, change)) return true;
  if (await lacksChange(repo, main, change))
    return (await hasSuccessor(repo, main, run.landed, change)) && !(await findRemoval(repo, main, run))?.isRevert;
  const changedUpTo = (commit: string) => changedPaths(repo, change.from, commit);
  const [own, now] = await Promise.all([changedUpTo(change.to), changedUpTo(main)]);
  return own.every((path) => now.includes(path)) && hasLinesOf(repo, main, change);
}

import type { Run } from "@/db";
import {
  type Change,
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
  splitOutput,
} from "@/lib/git";
import { getOrder } from "@/lib/orders";
import { revertByHandOf, revertedRun } from "@/lib/runs";
import { NOT_BY_CHIEF } from "./message";
import { ownChangeOf } from "./on-main";
import { namesIn, newNamesOf } from "./own-names";
import { isReplacedByOrder, isReworked, type Where } from "./replaced";
import { BOOKKEEPING, hasSuccessor } from "./successor";
import type { Mains } from "./sync-main";
import { fileRoles } from "./test-evidence/test-files";

const SAYS_REVERT = /^(\w+: )?(revert|undo|back(ed)? ?out|roll(ed)? ?back)/i;

const LATEST_REVERTS = 10;

/** The owner's commit after which main lacks a run's change. It is a revert if it says so, or puts nothing in its place. */
export interface Removal {
  commit: string;
  isRevert: boolean;
}

/** Whether a commit has the one in which the owner reverted a run. */
export async function hasRevertOf(repo: Repo, commit: string, run: Run): Promise<boolean> {
  const revert = await resolveCommit(repo, revertByHandOf(run) ?? "");
  return revert !== null && containsCommit(repo, commit, revert);
}

/**
 * Null while main has any of a landed run's work, also under another name or in another file. With `needsAll`, as for
 * a revert, one file that is again as it was before the run is a removal too.
 */
export async function findRemoval(
  where: Where,
  main: string,
  run: Run,
  { needsAll = false } = {},
): Promise<Removal | null> {
  if (!run.head?.patch) return findReturn(where, main, run);
  const removal = await readRemoval(where, main, run, needsAll);
  return removal && (removal.isRevert || !isReworked(where, run)) ? removal : null;
}

/** A revert that only released the owner's own has no change to lose. It is undone when they bring that work back. */
async function findReturn(where: Where, main: string, { orderId, landed }: Run): Promise<Removal | null> {
  const { reverts } = getOrder(where.chief, orderId);
  const undone = reverts && revertedRun(where.chief, reverts);
  if (!undone || !landed || landed === main) return null;
  const isBack = (await isBroughtBack(where, main, undone)) && !(await isBroughtBack(where, landed, undone));
  return isBack ? { commit: main, isRevert: true } : null;
}

/**
 * The same for the owner's main and for `theirs`, the remote's while that has commits which the other lacks. Of the two,
 * one that has a removal and the work all the same has the later word.
 */
export async function findRemovalOnEither(
  where: Where,
  { main, theirs }: Mains,
  run: Run,
  options?: { needsAll: boolean },
): Promise<Removal | null> {
  if (!theirs) return findRemoval(where, main, run, options);
  const has = (tip: string, commit: string) => containsCommit(where.repo, tip, commit);
  const on = async (tip: string) => ((await has(tip, run.landed ?? "")) ? findRemoval(where, tip, run, options) : null);
  const [own, remote] = [await on(main), await on(theirs)];
  if (own && remote) return own.isRevert ? own : remote;
  const only = own ?? remote;
  return only && !(await has(own ? theirs : main, only.commit)) ? only : null;
}

async function readRemoval(where: Where, main: string, run: Run, needsAll: boolean): Promise<Removal | null> {
  const { repo } = where;
  const { landed } = run;
  const change = landed && landed !== main ? await ownChangeOf(repo, run) : null;
  if (!landed || !change) return null;
  const changedUpTo = (commit: string) => changedPaths(repo, change.from, commit);
  if (!(await lacksChange(repo, main, change))) {
    if (!needsAll) return findRoughRevert(repo, main, landed, change);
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

  if ((await hasLinesOf(repo, main, change)) || (await isReplacedByOrder(where, run, change))) return null;
  const own = new Set(await changedUpTo(change.to));
  const parent = await resolveCommit(repo, `${commit}^`);
  if (!parent) return { commit, isRevert: false };
  if (SAYS_REVERT.test(message)) return { commit, isRevert: true };
  const mayReplace = (await pathsThatGain(repo, parent, commit)).some(
    (path) => !own.has(path) && !BOOKKEEPING.test(path),
  );
  if (await hasSuccessor(repo, main, landed, change)) return needsAll ? { commit, isRevert: false } : null;
  return { commit, isRevert: !mayReplace };
}

/**
 * A commit that says that it reverts, and since which no code on main has any name that the change brought. It may have
 * left the tests, or a formatter may have been at the files before.
 */
async function findRoughRevert(repo: Repo, main: string, landed: string, change: Change): Promise<Removal | null> {
  const args = ["log", "-z", "--format=%H %s", "--no-merges", ...NOT_BY_CHIEF];
  const commits = splitOutput(await git(repo, [...args, main, `^${landed}`, "--"]), "\0").flatMap((line) => {
    const [commit = "", ...subject] = line.split(" ");
    return SAYS_REVERT.test(subject.join(" ")) ? commit : [];
  });
  const names = commits.length ? await newNamesOf(repo, change) : [];
  const roleOf = fileRoles([]);
  const isCode = (path: string) => roleOf(path) === "code" && !BOOKKEEPING.test(path);
  const countIn = async (commit: string) => (await namesIn(repo, commit, names, [], isCode)).size;
  if (names.length === 0 || (await countIn(main)) > 0) return null;
  for (const commit of commits.slice(0, LATEST_REVERTS))
    if ((await countIn(`${commit}^`)) >= names.length / 2 && (await countIn(commit)) === 0)
      return { commit, isRevert: true };
  return null;
}

/**
 * Whether main has a reverted run's work again: as it was, in other files or, as after a fix, most of its lines and
 * something in each of its files.
 */
export async function isBroughtBack(where: Where, main: string, run: Run): Promise<boolean> {
  const { repo } = where;
  const change = await ownChangeOf(repo, run);
  if (!change || !run.landed || !(await containsCommit(repo, main, run.landed))) return false;
  if (await hasChange(repo, main, change)) return true;
  if (await lacksChange(repo, main, change))
    return (await hasSuccessor(repo, main, run.landed, change)) && !(await findRemoval(where, main, run));
  const changedUpTo = (commit: string) => changedPaths(repo, change.from, commit);
  const [own, now] = await Promise.all([changedUpTo(change.to), changedUpTo(main)]);
  if (!(await hasLinesOf(repo, main, change)) || (await findRemoval(where, main, run))?.isRevert) return false;
  return own.every((path) => now.includes(path)) || hasSuccessor(repo, main, run.landed, change);
}

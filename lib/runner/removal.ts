import type { Run } from "@/db";
import { changedPaths, findLines, findLoss, git, lacksChange, newLinesOf, type Repo, resolveCommit } from "@/lib/git";
import { ownChangeOf } from "./on-main";

/** The owner's commit after which main lacks a run's change. Only one that does nothing else, or says so, is a revert. */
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

  const lines = await newLinesOf(repo, change);
  if (lines.length > 0 && (await findLines(repo, main, lines)).size >= lines.length / 2) return null;
  const own = new Set(await changedUpTo(change.to));
  const parent = await resolveCommit(repo, `${commit}^`);
  const touched = parent ? await changedPaths(repo, parent, commit) : [];
  return { commit, isRevert: touched.length > 0 && touched.every((path) => own.has(path)) };
}

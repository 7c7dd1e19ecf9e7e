import type { Run } from "@/db";
import {
  type Change,
  containsCommit,
  findChange,
  git,
  knownCommits,
  lacksChange,
  patchId,
  type Repo,
  resolveCommit,
} from "@/lib/git";
import { readCommit } from "./message";

/** A run's own change, as long as git has it. */
export async function ownChangeOf(repo: Repo, { base, head, landed }: Run): Promise<Change | null> {
  if (!base || !head?.patch) return null;
  if ((await knownCommits(repo, [base, head.commit])).length === 2) return { from: base, to: head.commit };
  // Git has collected the commit since a rebase. The one on main will do if it is this change and nothing else.
  const parent = landed && (await resolveCommit(repo, `${landed}^`));
  return landed && parent && (await patchId(repo, parent, landed)) === head.patch ? { from: parent, to: landed } : null;
}

/** The commit that holds a run's work on main, also after the owner has rebased, cherry-picked or squashed it. */
export async function findOnMain(repo: Repo, main: string, run: Run): Promise<string | null> {
  const { base, head } = run;
  if (!base || !head?.patch || main === base) return null;
  if (await containsCommit(repo, main, head.commit)) return head.commit;
  const change = await ownChangeOf(repo, run);
  if (!change) return null;
  // The trailer also finds a squash in which the owner has corrected the work.
  const { trailer } = await readCommit(repo, change.to, run);
  const named =
    trailer &&
    (await git(repo, ["rev-list", "-1", "--fixed-strings", `--grep=${trailer}`, main, `^${change.from}`, "--"]));
  return named && !(await lacksChange(repo, named, change)) ? named : findChange(repo, main, change);
}

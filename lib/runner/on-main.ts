import type { Run } from "@/db";
import { containsCommit, git, knownCommits, type Repo, splitOutput } from "@/lib/git";
import { readCommit } from "./message";

/** The commit that holds a run's work on main, also after the owner has rebased, cherry-picked or squashed it. */
export async function findOnMain(repo: Repo, main: string, run: Run): Promise<string | null> {
  const { base, head } = run;
  if (!base || !head?.patch || main === base) return null;
  if (await containsCommit(repo, main, head.commit)) return head.commit;
  if ((await knownCommits(repo, [base, head.commit])).length < 2) return null;
  const { trailer } = await readCommit(repo, head.commit, run);
  const named =
    trailer && (await git(repo, ["rev-list", "-1", "--fixed-strings", `--grep=${trailer}`, main, `^${base}`, "--"]));
  if (named) return named;

  // With another message, a commit is still known by its patch.
  const marks = await git(repo, [
    "rev-list",
    "--cherry-mark",
    "--no-merges",
    "--right-only",
    `${main}...${head.commit}`,
    `^${base}`,
    "--",
  ]);
  const own = splitOutput(marks, "\n");
  if (own.length === 0 || !own.every((line) => line.startsWith("="))) return null;
  const theirs = await git(repo, [
    "rev-list",
    "--cherry-mark",
    "--left-only",
    `${main}...${head.commit}`,
    `^${base}`,
    "--",
  ]);
  return /^=(\w+)/m.exec(theirs)?.[1] ?? null;
}

import {
  changedPaths,
  changesLacking,
  commitsBetween,
  containsCommit,
  findLines,
  knownCommits,
  lacksChange,
  mergeBase,
  newLinesOf,
  type Repo,
  resolveCommit,
  subjectsOf,
} from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { shortSha } from "@/lib/text";
import { withoutSecrets } from "./secret-scan";

/** Work that production once had, and that a release would bring back. */
export interface TakenBack {
  /** The commits that were live with it. */
  from: string[];
  /** The latest of their commits that production lacks, each as a line. */
  lines: string[];
}

const COMMITS_LISTED = 20;

/** `earlier` are commits that were live before `live`. If the repo lacks that one, it may have left out any of them. */
export async function findTakenBack(
  ctx: ProjectContext,
  tip: string,
  live: string,
  earlier: string[],
): Promise<TakenBack | null> {
  const { repo } = ctx;
  const known = await knownCommits(repo, earlier);
  if (known.length === 0) return null;
  if (!(await resolveCommit(repo, live))) return { from: known, lines: [] };
  const from: string[] = [];
  for (const commit of known) if (await bringsBack(repo, tip, live, commit)) from.push(commit);
  if (from.length === 0) return null;
  const lacking = new Set((await Promise.all(from.map((commit) => commitsBetween(repo, live, commit)))).flat());
  const listed = await subjectsOf(repo, [...lacking].slice(-COMMITS_LISTED));
  const lines = listed.map(async ({ commit, subject }) => `${shortSha(commit)} ${await withoutSecrets(ctx, subject)}`);
  return { from, lines: await Promise.all(lines) };
}

/** Whether `tip` has some of what production had at `earlier` and lacks at `live`. The owner may have reverted it there too. */
async function bringsBack(repo: Repo, tip: string, live: string, earlier: string): Promise<boolean> {
  if (await containsCommit(repo, live, earlier)) return false;
  const wentBack = await containsCommit(repo, earlier, live);
  if (wentBack && (await changedPaths(repo, live, earlier)).length === 0) return false;
  for (const change of wentBack ? [{ from: live, to: earlier }] : await changesLacking(repo, live, earlier))
    if (!(await lacksChange(repo, tip, change))) return true;
  // Where a hotfix has edited the same place, or main has moved the work to another file, only the lines tell.
  const from = await mergeBase(repo, live, earlier);
  const added = from ? await newLinesOf(repo, { from, to: earlier }) : [];
  const [inLive, inTip] = await Promise.all([findLines(repo, live, added), findLines(repo, tip, added)]);
  return added.some((line) => inTip.has(line) && !inLive.has(line));
}

import { containsCommit, type fetchTip, getBranch, mergeBase, pushTarget, resolveCommit } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import type { QuestionDraft } from "@/lib/types";
import { findLive, type LiveCommit } from "./live";
import { whatIsLiveQuestion } from "./questions";
import { rulingsOn } from "./rulings";

/** What is live, if that is known and the repo has the commit. */
export async function knownLive(place: ProjectContext, main: string, landed: string): Promise<LiveCommit | null> {
  const found = await findLive(place, main, landed);
  return found?.commit && !(await resolveCommit(place.repo, found.commit)) ? null : found;
}

/**
 * What is declared live is never read, so the guess holds no commit that the remote lacks.
 * `before` is main before the work in hand.
 */
export async function askWhatIsLive(
  place: ProjectContext,
  before: string,
  tipOf: typeof fetchTip,
): Promise<QuestionDraft> {
  const { repo, settings } = place;
  const main = await getBranch(repo, place.main);
  const upstream = settings.push ? pushTarget(main) : main.upstream;
  if (!upstream) return whatIsLiveQuestion(place, { commit: before, remote: null });
  // If the remote is unreachable, what it had at the last fetch is still published.
  const theirs = await tipOf(repo, upstream, place.signal).catch(() => resolveCommit(repo, upstream.tracking));
  // The owner may have pushed the work in hand, which a deploy command has not shipped for all that.
  const commit = theirs && settings.deploy !== undefined ? await mergeBase(repo, theirs, before) : theirs;
  return whatIsLiveQuestion(place, { commit, remote: upstream.remote });
}

/** Whether a release of `main` would take something out of production that the owner has not given up. */
export async function wouldReplace(
  { chief, project, repo }: ProjectContext,
  main: string,
  live: string,
): Promise<boolean> {
  return (
    !(await containsCommit(repo, main, live)) && rulingsOn(chief, project, [live]).get(live)?.ruling !== "replaced"
  );
}

/** Those of the commits that no review or ruling has passed. */
export function unreadCommits({ chief, project }: ProjectContext, shipping: string[]) {
  const rulings = rulingsOn(chief, project, shipping);
  const objectedTo = (commit: string) => rulings.get(commit)?.findings ?? null;
  return { rulings, objectedTo, unread: shipping.filter((commit) => !rulings.has(commit) || objectedTo(commit)) };
}

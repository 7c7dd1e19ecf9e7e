import { containsCommit, git, knownCommits, splitOutput } from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { lastDeployOf, lastGoodDeploy } from "./deploys";
import { COMMIT, namesCommit, readProbe } from "./probe";

export interface LiveCommit {
  /** Null: nothing is live yet. */
  commit: string | null;
}

const MAX_TRIED = 30;

/** What production runs: what a `{commit}` probe says, else Chief's last good deploy. Null where neither tells. */
export async function findLive(place: ProjectContext, main: string, landed: string): Promise<LiveCommit | null> {
  const probed = await probeForCommit(place, main);
  if (probed) {
    // A deploy of this work that failed has not made it live, even if its commit answers.
    const attempt = lastDeployOf(place.chief, place.project, probed);
    const failed =
      attempt?.kind === "deploy" && attempt.phase !== "accepted" && (await containsCommit(place.repo, probed, landed));
    return { commit: failed ? attempt.previous : probed };
  }
  const last = lastGoodDeploy(place.chief, place.project);
  return last ? { commit: last.commit } : null;
}

/** The commit that a `{commit}` probe says is live. */
export async function probeForCommit(place: ProjectContext, main: string): Promise<string | null> {
  for (const probe of place.settings.accept.filter(namesCommit)) {
    const shows = (text: string, commit: string) => text.includes(probe.contains?.replaceAll(COMMIT, commit) ?? "");
    if ((probe.url ?? probe.file)?.includes(COMMIT)) {
      // The address itself holds the commit, so the latest ones are tried in turn.
      for (const commit of splitOutput(await git(place.repo, ["rev-list", `-${MAX_TRIED}`, main, "--"]), "\n")) {
        const { reached, text } = await readProbe(place, probe, commit);
        if (reached && shows(text, commit)) return commit;
      }
      continue;
    }
    const { reached, text } = await readProbe(place, probe, "");
    const named = [...new Set(reached ? text.match(new RegExp(`[0-9a-f]{${main.length}}`, "g")) : [])];
    const known = await knownCommits(
      place.repo,
      named.slice(0, 1000).filter((commit) => shows(text, commit)),
    );
    // A page that lists several commits does not say which of them it runs.
    if (known.length === 1) return known[0] ?? null;
  }
  return null;
}

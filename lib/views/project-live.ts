import type { ProjectConfig } from "@/lib/config";
import { fetchedTip, splitOutput, tryGit } from "@/lib/git";
import {
  describeLive,
  describeRelease,
  latestDeploys,
  latestRelease,
  productionOf,
  projectShips,
  rememberedLive,
} from "@/lib/release";
import type { Chief } from "@/lib/store";
import { formatTime } from "@/lib/text";
import type { ProjectScan } from "@/lib/types";

export type LiveView = Awaited<ReturnType<typeof liveOf>>;

const LISTED = 5;

/** What Chief's last look found live, and how main stands against that now. It asks no probe. Null: nothing ships. */
export async function liveOf(chief: Chief, scan: ProjectScan, settings: ProjectConfig) {
  if (!projectShips(settings)) return null;
  const now = chief.now();
  const { live, seen } = lastKnownLive(chief, scan.name);
  const release = latestRelease(chief, scan.name);
  return {
    how: live.how,
    commit: live.commit,
    /** How that is known, in words. */
    source: describeLive(live, now),
    lookedAt: seen && seen.probes.length > 0 ? formatTime(seen.at, now) : null,
    failing: seen?.probes.flatMap(({ ok, target, answer }) => (ok ? [] : `${target} (${answer})`)) ?? [],
    anyCommitPasses: seen?.anyCommitPasses ?? false,
    gap: live.commit ? await gapOf(chief, scan, settings, live.commit) : null,
    release: release ? { id: release.id, outcome: describeRelease(release) } : null,
  };
}

/** The last look at production, and what is live by that or by whatever Chief has recorded since. */
export function lastKnownLive(chief: Chief, project: string) {
  const seen = productionOf(chief, project);
  const [last] = latestDeploys(chief, project);
  // A deploy or an answer since the look is newer than what it found.
  const current =
    seen &&
    (seen.how === "known"
      ? !last || seen.at >= last.at
      : (seen.source === "listed" || seen.source === "remote") && seen.at > (last?.at ?? 0));
  return { seen, live: current ? seen : rememberedLive(last, seen?.named) };
}

/** Commits that only main has, with the latest of them, and those that only the live one has. Null where git cannot compare. */
async function gapOf(chief: Chief, scan: ProjectScan, { land }: ProjectConfig, live: string) {
  if (!scan.git) return null;
  const repo = { dir: scan.path, env: chief.env };
  // Pull requests are merged on the remote, which the owner's main may have yet to follow.
  const theirs = land === "pr" && (await fetchedTip(repo, scan.branch ?? "").catch(() => null));
  const args = ["log", "--left-right", "--format=%m %H %s", `${live}...${theirs || `refs/heads/${scan.branch}`}`, "--"];
  const result = await tryGit(repo, args).catch(() => null);
  if (result?.code !== 0) return null;
  const lines = splitOutput(result.out, "\n").map((line) => line.split(" "));
  const onMain = lines.flatMap(([side, commit = "", ...words]) =>
    side === ">" ? { commit, subject: words.join(" ") } : [],
  );
  return { notLive: onMain.length, notOnMain: lines.length - onMain.length, latest: onMain.slice(0, LISTED) };
}

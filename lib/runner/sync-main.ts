import { messageOf } from "@/lib/errors";
import {
  type Branch,
  branchOnRemote,
  branchTip,
  containsCommit,
  dryFastForward,
  fastForward,
  fastForwardBlocker,
  fetchedTip,
  fetchTip,
  getBranch,
  isRemoteUnreachable,
  peekTip,
  pushTarget,
  readOwnerCopy,
  type Upstream,
} from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { maskSecrets } from "@/lib/process";
import { noteRemoteTip, projectShips, usesRemote } from "@/lib/release";
import { landsByPull, waitForOutage } from "@/lib/runs";
import { endOutage, isOutageOverdue, OutageError, readFact, recordOutage, writeFact } from "@/lib/store";
import type { NoVerdict } from "@/lib/types";
import type { RunContext } from "./context";

/** The upstream's tip. Projects shows a failure until a fetch works again. */
export async function fetchUpstream(
  projectContext: ProjectContext,
  upstream: Upstream,
  signal?: AbortSignal,
): Promise<string | null> {
  const { chief, project } = projectContext;
  const tip = await fetchTip(projectContext.repo, upstream, signal).catch((error) => {
    if (signal?.aborted) throw error;
    const detail = maskSecrets(messageOf(error), projectContext.secrets);
    const refused = !isRemoteUnreachable(messageOf(error), upstream);
    writeFact(chief, "fetch-failures", {
      ...readFact(chief, "fetch-failures"),
      [project]: { at: chief.now(), detail },
    });
    const reason = `${project} cannot ${refused ? "fetch from" : "reach"} ${upstream.remote}`;
    throw new OutageError({ key: `fetch:${project}`, reason, detail, refused });
  });
  forgetFetchFailure(projectContext);
  if (tip && projectShips(projectContext.settings)) noteRemoteTip(projectContext, upstream, tip);
  return tip;
}

function forgetFetchFailure({ chief, project }: ProjectContext): void {
  const all = readFact(chief, "fetch-failures");
  if (all?.[project]) writeFact(chief, "fetch-failures", { ...all, [project]: undefined });
  endOutage(chief, `fetch:${project}`);
}

/** The remote branch that main follows. A project that pushes, or lands by pull request, always has one. */
export function upstreamOf({ settings }: ProjectContext, main: Branch): Upstream | null {
  return usesRemote(settings) ? pushTarget(main) : main.upstream;
}

export interface FollowedMain extends Branch {
  /** The upstream's tip. Null without an upstream, or if the remote lacks the branch. */
  theirs: string | null;
  divergedFrom?: string;
}

/** Main after a fast-forward to its upstream, or why the owner's copy does not allow that. `dry` moves no ref. */
export async function followUpstream(projectContext: ProjectContext, dry = false): Promise<FollowedMain | NoVerdict> {
  const { repo, signal } = projectContext;
  const before = await getBranch(repo, projectContext.main);
  const upstream = upstreamOf(projectContext, before);
  if (!upstream) {
    forgetFetchFailure(projectContext);
    return { ...before, theirs: null };
  }
  // A rehearsal reports on the remote in a stage of its own.
  const theirs = await (dry
    ? peekTip(repo, upstream, signal).catch(() => null)
    : fetchUpstream(projectContext, upstream, signal));
  // The owner may have committed, or switched branch, during the fetch.
  const main = { ...(await getBranch(repo, projectContext.main)), theirs };
  if (!theirs || (await containsCommit(repo, main.tip, theirs))) return main;
  if (!(await containsCommit(repo, theirs, main.tip))) return { ...main, divergedFrom: upstream.remote };
  const blocked =
    (await fastForwardBlocker(repo, main, await readOwnerCopy(repo, main), theirs)) ??
    (await (dry ? dryFastForward : fastForward)(repo, main, theirs));
  return blocked ? { kind: "wait", on: "owner-copy", reason: blocked } : { ...main, tip: theirs };
}

/** Main with the tip that the remote has now. Throws an `OutageError` if that cannot be fetched. */
export async function fetchRemoteMain(projectContext: ProjectContext): Promise<Branch> {
  const main = await getBranch(projectContext.repo, projectContext.main);
  const target = pushTarget(main);
  const tip = await fetchUpstream(projectContext, target, projectContext.signal);
  if (!tip)
    throw new Error(`${target.remote} has no branch ${branchOnRemote(main)} for a pull request. Push it once by hand`);
  return { ...main, tip };
}

/** The owner's main, and the remote's where Chief writes to that and it has commits which the other lacks. */
export interface Mains {
  main: string;
  theirs: string | null;
}

/** As of the last fetch. `fetched` is the remote's main in any case. */
export async function mainsWith({ repo, main: name, settings }: ProjectContext, main: string) {
  const fetched = usesRemote(settings) ? await fetchedTip(repo, name) : null;
  const isAhead = fetched && fetched !== main && !(await containsCommit(repo, main, fetched));
  return { main, theirs: isAhead ? fetched : null, fetched };
}

/** The tip of the main that a run builds on. It fetches nothing. */
export function baseTipOf({ repo, main, run }: RunContext): Promise<string | null> {
  return (landsByPull(run) ? fetchedTip : branchTip)(repo, main);
}

/**
 * The main to build and land on: the local one, as far caught up with its upstream as it can be. With `land: pr` it is
 * the remote's, so that no branch has a commit that the owner has not pushed.
 */
export async function syncMain(projectContext: ProjectContext, dry = false): Promise<Branch | NoVerdict> {
  const byPull = projectContext.settings.land === "pr" && !dry;
  try {
    if (byPull) return await fetchRemoteMain(projectContext);
    return await followUpstream(projectContext, dry);
  } catch (error) {
    if (!(error instanceof OutageError)) throw error;
    if (byPull) return waitForOutage(recordOutage(projectContext.chief, error.outage));
    // Landing without a fetch can make main diverge, and then nothing ships until the owner merges. That is worth a wait first.
    const outage = projectContext.settings.push ? recordOutage(projectContext.chief, error.outage) : null;
    return outage && !isOutageOverdue(outage, projectContext.chief.now())
      ? waitForOutage(outage)
      : getBranch(projectContext.repo, projectContext.main);
  }
}

import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { type Release, releases } from "@/db";
import { endOrphans } from "@/lib/jobs";
import { openQuestionById } from "@/lib/questions";
import {
  attemptOf,
  endRelease,
  leaveReleaseQuestion,
  moveRelease,
  openReleases,
  ordersOfRelease,
  ordersToRelease,
  setReleaseRuns,
} from "@/lib/release";
import { appendEntry, interruptEntry } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { RELEASE_FLOW } from "./flow";
import { look } from "./stages/look";

/** Sets the project's release to work, unless there is nothing to do. */
export function claimRelease(chief: Chief, project: string): Release | null {
  const wanted = ordersToRelease(chief, project);
  let [release] = openReleases(chief, project);
  // Only a revert gets here while a failed release is asked about. The question stays until production is settled.
  if (release?.status === "asking" && attemptOf(chief, release, "deploy")) {
    endRelease(chief, release, "failed", "dispatcher");
    release = undefined;
  }
  const newest = wanted[0]?.run;
  if (!release && !newest) return null;
  const begun = {
    project,
    flow: RELEASE_FLOW.stages,
    status: "ready",
    stage: look.name,
    startedAt: chief.now(),
  } as const;
  release ??= chief.db
    .insert(releases)
    .values({ ...begun, runId: newest?.id ?? 0 })
    .returning()
    .get();

  if (!release.underWay && !attemptOf(chief, release, "deploy")) {
    // One that has waited through an upgrade takes new orders along, and those count on every stage.
    if (!isDeepStrictEqual(release.flow, RELEASE_FLOW.stages)) {
      release.flow = RELEASE_FLOW.stages;
      chief.db.update(releases).set({ flow: release.flow }).where(eq(releases.id, release.id)).run();
    }
    const aboard = ordersOfRelease(chief, release).map(({ run }) => run.id);
    const joining = wanted.map(({ run }) => run.id).filter((id) => !aboard.includes(id));
    setReleaseRuns(chief, release, [...aboard, ...joining]);
    if (release.status === "asking" || (joining.length > 0 && aboard.length > 0))
      lookAgainAt(chief, release, joining.length ? "Another order waits for it." : "Its question no longer applies.");
    if (!openQuestionById(chief, release.questionId)) leaveReleaseQuestion(chief, release);
  }
  moveRelease(chief, "dispatcher", release, { from: ["ready", "waiting", "asking"], to: "working" });
  return release;
}

/** Something has changed from outside, which the limit on starting over does not count. */
export function lookAgainAt(chief: Chief, release: Release, summary: string): void {
  appendEntry(chief, release, { kind: "again", from: look.name, summary, paid: true });
}

/** Picks up a release that was at work when its dispatcher died. */
export async function recoverRelease(chief: Chief, release: Release): Promise<void> {
  await endOrphans(chief, release.runId);
  chief.write(() => {
    interruptEntry(chief, release);
    moveRelease(chief, "dispatcher", release, { from: ["working"], to: "ready", waiting: null });
  });
}

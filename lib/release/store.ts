import { and, desc, eq, inArray, isNotNull, isNull, lt, ne, notInArray, or } from "drizzle-orm";
import { deploys, type Order, orders, type Release, type Run, releaseRuns, releases, runs } from "@/db";
import { ChiefError } from "@/lib/errors";
import { mayContinue } from "@/lib/orders";
import { awaitsRelease, currentStage, isLatestOrFinishedTurn, orderAsOf } from "@/lib/runs";
import { type Chief, recordEvent } from "@/lib/store";
import { type Actor, OPEN_RELEASE_STATUSES, type ReleaseStatus } from "@/lib/types";

export interface LandedOrder {
  order: Order;
  run: Run & { landed: string };
}

export function getRelease(chief: Chief, id: number): Release {
  const release = chief.db.select().from(releases).where(eq(releases.id, id)).get();
  if (!release) throw new ChiefError("not-found", `There is no release ${id}.`);
  return release;
}

/** A project has at most one. */
export function openReleases(chief: Chief, project?: string): Release[] {
  const open = inArray(releases.status, OPEN_RELEASE_STATUSES);
  return chief.db
    .select()
    .from(releases)
    .where(and(open, project === undefined ? undefined : eq(releases.project, project)))
    .all();
}

/** The project's latest release that got as far as its deploy. */
export function lastDeployedRelease(chief: Chief, project: string): Release | undefined {
  const own = and(eq(deploys.project, project), eq(deploys.kind, "deploy"));
  const id = chief.db.select({ id: deploys.releaseId }).from(deploys).where(own).orderBy(desc(deploys.id)).get()?.id;
  return id ? getRelease(chief, id) : undefined;
}

export type ReleaseDetails = Partial<Omit<Release, "id" | "project" | "status" | "flow" | "stage">>;

export function updateRelease(chief: Chief, release: Release, details: ReleaseDetails): void {
  chief.db.update(releases).set(details).where(eq(releases.id, release.id)).run();
  Object.assign(release, details);
}

/** The one way a release's status changes. Throws, and changes nothing, unless it is still one of `from`. */
export function moveRelease(
  chief: Chief,
  actor: Actor,
  release: Release,
  { from, to, ...details }: { from: ReleaseStatus[]; to: ReleaseStatus } & ReleaseDetails,
): void {
  chief.write(() => {
    const { id, project, waiting } = release;
    const expected = and(eq(releases.id, id), inArray(releases.status, from));
    if (
      chief.db
        .update(releases)
        .set({ status: to, ...details })
        .where(expected)
        .run().changes === 0
    )
      throw new ChiefError("stale", `Release ${id} of ${project} is in another state now, so nothing was changed.`);
    Object.assign(release, { status: to, ...details });
    // A wait that is tried again each cycle is one event.
    if (!waiting || !OPEN_RELEASE_STATUSES.includes(to) || to === "asking")
      recordEvent(chief, { actor, type: `release-${to}`, data: { release: id, project } });
  });
}

export function setReleaseRuns(chief: Chief, { id: releaseId }: Release, runIds: number[]): void {
  chief.write(() => {
    chief.db.delete(releaseRuns).where(eq(releaseRuns.releaseId, releaseId)).run();
    for (const runId of new Set(runIds)) chief.db.insert(releaseRuns).values({ releaseId, runId }).run();
  });
}

/** The orders that a release ships, by their runs' age. */
export function ordersOfRelease(chief: Chief, { id }: Release): { order: Order; run: Run }[] {
  return chief.db
    .select({ order: orders, run: runs })
    .from(releaseRuns)
    .innerJoin(runs, eq(runs.id, releaseRuns.runId))
    .innerJoin(orders, eq(orders.id, runs.orderId))
    .where(eq(releaseRuns.releaseId, id))
    .orderBy(runs.id)
    .all();
}

/** A project's orders whose work has landed, newest first. Those that are done and live come only with `all`. */
export function landedOrders(chief: Chief, project: string, all = false): LandedOrder[] {
  const notLive = or(ne(runs.status, "done"), notInArray(runs.delivery, ["deployed", "verified"]));
  const shipping = or(isNull(runs.delivery), ne(runs.delivery, "merged"));
  return chief.db
    .select({ order: orders, run: runs })
    .from(runs)
    .innerJoin(orders, and(eq(orders.id, runs.orderId), isLatestOrFinishedTurn))
    .where(
      and(
        eq(runs.project, project),
        isNotNull(runs.landed),
        isNull(runs.revertedBy),
        shipping,
        all ? undefined : notLive,
      ),
    )
    .orderBy(desc(runs.restedAt))
    .all()
    .map(({ order, run }) => ({ order: orderAsOf(order, run), run }))
    .filter((each): each is LandedOrder => !each.run.covers.repoReplaced);
}

/** The orders that wait for a release, with the owner's consent. */
export function ordersToRelease(chief: Chief, project: string): LandedOrder[] {
  return landedOrders(chief, project).filter(
    ({ order, run }) => awaitsRelease(run) && mayContinue(order, run, chief.config()),
  );
}

export function latestRelease(chief: Chief, project: string, before?: number): Release | undefined {
  return chief.db
    .select()
    .from(releases)
    .where(and(eq(releases.project, project), before === undefined ? undefined : lt(releases.startedAt, before)))
    .orderBy(desc(releases.id))
    .limit(1)
    .get();
}

export function describeRelease(release: Pick<Release, "status" | "flow" | "stage" | "waiting">): string {
  const stage = currentStage(release).label;
  const words: Record<ReleaseStatus, string> = {
    working: `at ${stage}`,
    ready: `waiting at ${stage}`,
    waiting: release.waiting?.on === "host" ? "waiting for the host's build" : `waiting at ${stage}`,
    asking: "needs you",
    done: "accepted",
    failed: "failed",
    stopped: "ended with no deploy by Chief",
  };
  return words[release.status];
}

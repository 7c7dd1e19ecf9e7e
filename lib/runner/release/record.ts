import type { Run } from "@/db";
import {
  containsCommit,
  descendantsOf,
  getBranch,
  hasChange,
  lacksChange,
  missingFrom,
  pushTarget,
  type Repo,
  resolveCommit,
} from "@/lib/git";
import type { ProjectContext } from "@/lib/jobs";
import { leaveQuestions } from "@/lib/questions";
import {
  allPass,
  deliveryIn,
  isSettled,
  type LandedOrder,
  landedOrders,
  latestDeploys,
  productionOf,
  saveProduction,
} from "@/lib/release";
import { acceptOf, appendEntry, awaitsRelease, getRun, isStillLive, isTurn, moveRun, revertedByHand } from "@/lib/runs";
import { type Chief, recordEvent } from "@/lib/store";
import { shortSha } from "@/lib/text";
import type { Delivery, Production, Sighting } from "@/lib/types";
import { findOnMain, ownChangeOf } from "../on-main";
import { findRemoval, hasRevertOf } from "../removal";
import { isReworked } from "../replaced";
import { liveKey } from "./context";
import { undoneByHotfix, undoneInProduction } from "./undone";

/**
 * Stores a look at production, and brings the project's orders in line with it: one that waits goes on if it is live,
 * and one that is done says so only while it is. `accepted` are the runs of a release that has just passed its probes.
 */
export async function recordSighting(ctx: ProjectContext, seen: Sighting, accepted?: number[]): Promise<Production> {
  const { chief, project, repo } = ctx;
  const before = productionOf(chief, project);
  const live = seen.how === "known" || !seen.silence || accepted ? seen.commit : null;
  const facts = (each: Sighting) => `${liveKey(each)} ${each.sound}`;
  const changed = !before || before.foreign || facts(before) !== facts(seen) || accepted !== undefined;
  const foreign = live !== null && changed && !(await resolveCommit(repo, live));

  const landed = landedOrders(chief, project, changed && live !== null);
  const unsettled = ({ run }: LandedOrder) => {
    const state = before?.runs[run.id];
    return run.status === "done" ? state !== undefined : state === undefined || state === "live";
  };
  const due = live ? landed.filter((each) => changed || unsettled(each)) : [];
  const states = live && !foreign ? await statesOf(ctx, seen, live, due) : new Map<number, RunState>();
  for (const id of accepted ?? []) states.set(id, seen.verified ? "verified" : "deployed");
  if (live && changed && !foreign) await noteShippedReverts(ctx, seen, live);
  // The commit of an order that was brought back is in production all along, and its work is not.
  if (live && !foreign && states.size > 0) {
    const inProduction = async (reverts: LandedOrder[]) =>
      runsIn(repo, live, reverts, (await getBranch(repo, ctx.main)).tip);
    for (const id of await undoneInProduction(chief, project, inProduction)) {
      // A merge can lose the revert's work and keep its commit.
      const change = await ownChangeOf(repo, getRun(chief, id));
      if (!change || !(await hasChange(repo, live, change))) states.set(id, "not-live");
    }
  }
  const had = accepted ? (seen.commit ? [seen.commit] : []) : await hadAfter(ctx, seen, before);

  return chief.write(() => {
    const runs: Production["runs"] = {};
    for (const { id } of landed.map(({ run }) => run)) {
      const run = getRun(chief, id);
      const was = before?.runs[id];
      const now = states.get(id);
      // One bad answer later does not undo that it was accepted.
      const state = foreign ? undefined : now === "live" && deliveryIn(before, run) ? was : (now ?? was);
      if (run.status === "done") amendDelivery(chief, run, seen, foreign ? "foreign" : now);
      else if (state) runs[id] = state;
      if ((state === "deployed" || state === "verified") && (awaitsRelease(run) || isDeferred(run))) {
        leaveQuestions(chief, run.orderId);
        moveRun(chief, "dispatcher", run, { from: [run.status], to: "ready", waiting: null });
      }
    }
    const production = { ...seen, had, foreign, runs };
    saveProduction(chief, project, production);
    return production;
  });
}

type RunState = Production["runs"][number];

const isDeferred = ({ status, waiting }: Run) => status === "waiting" && waiting?.on === "later-release";

async function statesOf(
  ctx: ProjectContext,
  seen: Sighting,
  live: string,
  landed: LandedOrder[],
): Promise<Map<number, RunState>> {
  const { repo, settings } = ctx;
  const states = new Map<number, RunState>();
  if (landed.length === 0) return states;
  const main = await getBranch(repo, ctx.main);
  const inLive = await runsIn(repo, live, landed, main.tip);
  const candidates = landed.filter(({ run }) => inLive.has(run.id));
  for (const id of await undoneByHotfix(repo, live, main.tip, candidates)) inLive.delete(id);
  for (const { run } of candidates)
    if (run.status !== "done" && !isTurn(run) && (await hasLostWork(ctx, live, run))) inLive.delete(run.id);
  // An order is done only when all that its release does has happened.
  const open = landed.filter(({ run }) => run.status !== "done" && inLive.has(run.id));
  const theirs = settings.push && open.length ? await resolveCommit(repo, pushTarget(main).tracking) : null;
  const pushed = theirs ? await runsIn(repo, theirs, open, main.tip) : new Set<number>();
  for (const { run } of landed) {
    const good =
      seen.sound && seen.source !== "listed" && (!settings.push || run.status === "done" || pushed.has(run.id));
    states.set(run.id, !inLive.has(run.id) ? "not-live" : !good ? "live" : seen.verified ? "verified" : "deployed");
  }
  return states;
}

/** For a commit that once had a run's work. */
async function hasLostWork(ctx: ProjectContext, commit: string, run: Run): Promise<boolean> {
  if (commit === run.landed) return false;
  if (await containsCommit(ctx.repo, commit, run.landed ?? "")) return (await findRemoval(ctx, commit, run)) !== null;
  const change = await ownChangeOf(ctx.repo, run);
  return change !== null && !isReworked(ctx, run) && lacksChange(ctx.repo, commit, change);
}

/** The runs whose work a commit has. It may have that under the hash from before a rebase or a squash. */
export async function runsIn(repo: Repo, commit: string, landed: LandedOrder[], main?: string): Promise<Set<number>> {
  const commits = landed.map(({ run }) => run.landed);
  const missing = new Set(await missingFrom(repo, commit, commits));
  const later = new Set(missing.size > 0 && main !== undefined ? await descendantsOf(repo, commit, main) : []);
  const found = new Set<number>();
  for (const { run } of landed)
    if (!missing.has(run.landed) || (!later.has(run.landed) && (await findOnMain(repo, commit, run))))
      found.add(run.id);
  return found;
}

/** An order that the owner has reverted on main is still live until production has the revert, and again if that goes back. */
async function noteShippedReverts(ctx: ProjectContext, seen: Sighting, live: string): Promise<void> {
  const { chief, project, repo } = ctx;
  for (const run of revertedByHand(chief, project)) {
    if (!isStillLive(run) && run.delivery !== "not-live") continue;
    const change = await ownChangeOf(repo, run);
    const isOut = async () => (await hasRevertOf(repo, live, run)) && (await findRemoval(ctx, live, run))?.isRevert;
    if (!change || (await lacksChange(repo, live, change)) || (await isOut()))
      amendDelivery(chief, run, seen, "not-live");
    else if (!isStillLive(run) && (await hasChange(repo, live, change))) amendDelivery(chief, run, seen, "deployed");
  }
}

function amendDelivery(chief: Chief, run: Run, seen: Sighting, state: RunState | "foreign" | undefined): void {
  const wasLive = run.delivery === "deployed" || run.delivery === "verified";
  const commit = shortSha(seen.commit ?? "");
  const amend = (delivery: Delivery, summary: string) => {
    appendEntry(chief, run, { kind: "amended", delivery, summary }, acceptOf(run.flow)?.name);
    recordEvent(chief, {
      actor: "dispatcher",
      type: delivery === "not-live" ? delivery : "shipped",
      orderId: run.orderId,
      data: { commit: seen.commit },
    });
  };
  if (state === undefined) return;
  if (state === "foreign") {
    if (run.delivery === "verified")
      amend(
        "deployed",
        `Production runs ${commit}, which your copy lacks. Chief cannot tell whether it has this work.`,
      );
  } else if (state === "not-live") {
    if (wasLive) amend("not-live", `Production has gone to ${commit}, which lacks this work.`);
  } else if (!wasLive) amend(state === "verified" ? state : "deployed", `It went live with ${commit}.`);
  else if (state === "verified" && run.delivery === "deployed" && seen.how === "known")
    amend(state, `A probe names ${commit}, which has this work.`);
}

/** It goes by hashes alone. What a commit from another clone leaves out shows only once that has been fetched. */
async function hadAfter(
  { chief, project, repo }: ProjectContext,
  { how, commit, sound, probes }: Sighting,
  before: Production | undefined,
): Promise<string[]> {
  const history = latestDeploys(chief, project);
  const deployed = history.find(isSettled)?.commit;
  const had = before?.had ?? (deployed ? [deployed] : []);
  if (how !== "known" || !commit || had.at(-1) === commit) return had;
  // A deploy of Chief's that went wrong has a question of its own, unless it has come up well after a later one.
  const place = history.filter(({ kind }) => kind === "deploy").findIndex((each) => each.commit === commit);
  if (!sound && (place === 0 || (place > 0 && !allPass(probes)))) return had;
  const others = had.filter((each) => each !== commit);
  return [...((await resolveCommit(repo, commit)) ? await missingFrom(repo, commit, others) : others), commit];
}

import type { Order, Run } from "@/db";
import { commitsBetween, containsCommit, subjectsOf } from "@/lib/git";
import { readTerms } from "@/lib/orders";
import {
  describeLive,
  droppedQuestion,
  expectationsOf,
  findDropped,
  heldKey,
  heldOrdersQuestion,
  isLiveIn,
  judgeLive,
  type LandedOrder,
  landedOrders,
  lookAtProduction,
  mergeDeploys,
  ordersToRelease,
  probeBefore,
  setReleaseRuns,
  unconfirmedCommits,
  unconfirmedQuestion,
  updateRelease,
  waitForForge,
  withoutSecrets,
} from "@/lib/release";
import { awaitsRelease, isOpen, latestRun, revertOf } from "@/lib/runs";
import { countOf, shortSha } from "@/lib/text";
import type { NoVerdict, Outcome, ProbeResult, Production } from "@/lib/types";
import { evidenceFrom, type StageContext, type StageDefinition } from "../../context";
import { divergedQuestion } from "../../questions/git";
import { reconcileMain } from "../../reconcile/main";
import { projectSettingsHash } from "../../red-main";
import { findRemoval } from "../../removal";
import { type FollowedMain, followUpstream, upstreamOf } from "../../sync-main";
import { liveKey, releaseIn, situationOf, withheld } from "../context";
import { recordSighting, runsIn } from "../record";

export interface Looked {
  /** What is to ship: main's tip, or the live commit where only the push is missing. */
  commit: string;
  tip: string;
  theirs: string | null;
  /** What production is taken to have, and whether a probe said so. */
  base: string | null;
  known: boolean;
  /** What the look at production came to, to compare with a later one. */
  live: string;
  alreadyLive: boolean;
  /** The probes, asked about `commit`. */
  before: ProbeResult[];
  /** The latest of the commits that production lacks, and how many there are. */
  commits: { commit: string; subject: string }[];
  count: number;
  settings: string;
  probes: ProbeResult[];
}

const COMMITS_LISTED = 100;

export const look: StageDefinition<Looked> = {
  name: "look",
  label: "look",
  kind: "work",
  voidsLater: true,
  untimed: true,
  run: lookAround,
};

/** What the last look found. The stages that call this come after it. */
export function lookedAt({ progress }: StageContext): Looked {
  return evidenceFrom(progress, look) as Looked;
}

/** Asks the remote and production, and settles what ships. */
async function lookAround(ctx: StageContext): Promise<Outcome<Looked>> {
  const { chief, repo, project, progress } = ctx;
  const release = releaseIn(ctx);
  const main = await followUpstream(ctx);
  if ("kind" in main) return main;
  // What the owner has not pushed has had no pull request.
  const shipsUpTo = (ctx.settings.land === "pr" && !main.divergedFrom && main.theirs) || main.tip;
  const landed = await landedOnMain(ctx, shipsUpTo);
  const seen = await lookAtProduction(ctx, (_, answered) => answered);
  const production = await recordSighting(ctx, seen);
  updateRelease(chief, release, { situation: situationOf(ctx, main.tip, main.theirs) });

  const waiting = ordersToRelease(chief, project);
  if (waiting.length === 0)
    return {
      kind: "again",
      summary: `${describeLive(seen, chief.now())} No order needs a release.`,
      probes: seen.probes,
    };
  const unread = waitForForge(ctx, seen.probes);
  if (unread) return unread;
  const wanted = waiting.filter(({ run }) => landed.some((each) => each.run.id === run.id));
  const [oldest] = wanted.toSorted((a, b) => a.run.id - b.run.id);
  if (!oldest)
    return { kind: "wait", on: "commit", reason: `${main.name} has none of the waiting orders' work any more` };
  const remote = await judgeRemote(ctx, main, production);
  if (remote) return remote;
  const judged = await judgeLive(ctx, seen, {
    main: { ...main, tip: shipsUpTo },
    remote: upstreamOf(ctx, main)?.remote ?? null,
    theirs: main.theirs,
    before: oldest.run.base ?? main.tip,
    reverts: wanted.some(({ order }) => order.reverts),
    had: production.had,
    allowed: progress.allowed,
  });
  if ("kind" in judged) return judged.kind === "ask" ? { ...judged, probes: seen.probes } : judged;
  const { base } = judged;

  const isOut = base && seen.sound && seen.source !== "listed" && wanted.every(({ run }) => isLiveIn(production, run));
  const alreadyLive = Boolean(
    isOut && (await containsCommit(repo, shipsUpTo, base)) && (await canPush(ctx, main, base)),
  );
  const commit = (alreadyLive && base) || shipsUpTo;
  const commits = await commitsBetween(repo, base, commit);
  const inBase = base ? await runsIn(repo, base, landed, main.tip) : new Set();
  const aboard = landed.filter(
    ({ run }) => wanted.some((each) => each.run.id === run.id) || !(alreadyLive || inBase.has(run.id)),
  );
  const newest =
    aboard.toSorted((a, b) => commits.indexOf(a.run.landed) - commits.indexOf(b.run.landed)).at(-1) ?? oldest;
  chief.write(() => {
    setReleaseRuns(
      chief,
      release,
      aboard.map(({ run }) => run.id),
    );
    updateRelease(chief, release, { head: { commit, patch: commit }, runId: newest.run.id });
  });
  const held = judgeHeld(ctx, aboard);
  if (held) return held;
  const toPush = async () => (main.theirs === base ? commits : commitsBetween(repo, main.theirs, commit));
  const unpushed = ctx.settings.push ? await toPush() : [];
  const goingOut = ctx.settings.deploy === undefined ? unpushed : [...new Set([...unpushed, ...commits])];
  const runs = wanted.map(({ run }) => run);
  const unconfirmed = await unconfirmedCommits(ctx, runs, commit, goingOut);
  if (unconfirmed.length) {
    const lines = (await listCommits(ctx, unconfirmed)).map((each) => `${shortSha(each.commit)} ${each.subject}`);
    return { kind: "ask", question: unconfirmedQuestion(ctx, unconfirmed.length, lines) };
  }

  const expected = wanted.flatMap(({ order }) => expectationsOf(readTerms(order), chief.home.user).probes);
  return {
    kind: "pass",
    summary: `${describeLive(seen, chief.now())} ${alreadyLive ? "That has these orders." : `${countOf(commits.length, "commit")} to ship.`}`,
    ...{
      commit,
      tip: main.tip,
      theirs: main.theirs,
      base,
      known: seen.how === "known",
      live: liveKey(seen),
      alreadyLive,
    },
    before: alreadyLive ? [] : await probeBefore(ctx, seen, expected, commit),
    commits: await listCommits(ctx, commits),
    count: commits.length,
    settings: projectSettingsHash(ctx),
    probes: seen.probes,
  };
}

async function listCommits(ctx: StageContext, commits: string[]): Promise<Looked["commits"]> {
  const listed = await subjectsOf(ctx.repo, commits.slice(-COMMITS_LISTED));
  return Promise.all(listed.map(async (each) => ({ ...each, subject: await withoutSecrets(ctx, each.subject) })));
}

/** A live commit that has diverged from the remote gets there only as part of main's tip. */
async function canPush({ repo, settings }: StageContext, { theirs }: FollowedMain, commit: string): Promise<boolean> {
  if (!settings.push || !theirs) return true;
  return (await containsCommit(repo, commit, theirs)) || containsCommit(repo, theirs, commit);
}

/** The landed orders that are not known to be live, and that main has. One that has left it is asked about. */
async function landedOnMain(ctx: StageContext, tip: string): Promise<LandedOrder[]> {
  const { chief, project, repo } = ctx;
  if (landedOrders(chief, project).some(({ run }) => run.landed !== tip)) await reconcileMain(ctx);
  const landed = landedOrders(chief, project);
  const onMain = await runsIn(repo, tip, landed);
  const there: LandedOrder[] = [];
  for (const each of landed.filter(({ run }) => onMain.has(run.id)))
    if ((!each.order.closed && awaitsRelease(each.run)) || !(await findRemoval(ctx, tip, each.run))) there.push(each);
  return there;
}

async function judgeRemote(ctx: StageContext, main: FollowedMain, production: Production): Promise<NoVerdict | null> {
  const upstream = upstreamOf(ctx, main);
  if (!upstream) return null;
  const { theirs } = main;
  const out = [theirs, !ctx.settings.push && !production.foreign && production.commit].filter(
    (commit) => typeof commit === "string",
  );
  // First, as merging the two would keep what the owner took away.
  const dropped = theirs || ctx.settings.push ? await findDropped(ctx, upstream, theirs, main.tip, out) : null;
  if (dropped && !ctx.progress.allowed.has(dropped.key))
    return { kind: "ask", question: droppedQuestion(ctx, dropped, { ...upstream, gone: theirs === null }) };
  return main.divergedFrom ? { kind: "ask", question: divergedQuestion(ctx, main.divergedFrom) } : null;
}

/** A held order ships only with the owner's leave, or together with its revert. */
export function judgeHeld(ctx: StageContext, aboard: { order: Order; run: Run }[]): NoVerdict | null {
  const { chief, progress } = ctx;
  // The merge has asked, and the host has all of main by now.
  if (mergeDeploys(ctx.settings)) return null;
  const toAsk: { id: string; why: string }[] = [];
  for (const { order, run: own, why } of withheld(ctx, aboard)) {
    const revert = revertOf(chief, own);
    if (progress.allowed.has(heldKey(order.id)) || aboard.some((each) => each.order.id === revert?.id)) continue;
    const run = revert && latestRun(chief, revert);
    if (revert && run && isOpen(run)) return { kind: "wait", on: "commit", reason: `it ships with ${revert.id}` };
    toAsk.push({ id: order.id, why });
  }
  return toAsk.length ? { kind: "ask", question: heldOrdersQuestion(ctx, toAsk) } : null;
}

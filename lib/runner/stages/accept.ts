import { posix } from "node:path";
import type { Probe } from "@/lib/config";
import { branchTip, containsCommit, fileAt, getBranch, objectAt, pushTarget } from "@/lib/git";
import {
  allPass,
  awaitProbes,
  deliveryIn,
  describeProbes,
  expectationQuestion,
  expectationsOf,
  judgeProbe,
  lookAtProduction,
  namesCommit,
  openReleases,
  orderShips,
  productionOf,
  projectShips,
  runProbes,
} from "@/lib/release";
import { FOR_RELEASE, forLaterRelease, revertedRun } from "@/lib/runs";
import { withoutLogin } from "@/lib/text";
import type { Delivery, Outcome, ProbeResult } from "@/lib/types";
import { type StageContext, type StageDefinition, saveRun } from "../context";
import { workGoneQuestion } from "../questions/git";
import { findRemovalOnEither } from "../removal";
import { fetchUpstream, mainsWith } from "../sync-main";

interface Accepted {
  commit: string;
  probes: ProbeResult[];
  delivery: Delivery;
}

/** Waits until the project's release has made the order live, and then asks for what the order itself expects. */
export const accept: StageDefinition<Accepted> = {
  name: "accept",
  label: "delivery",
  kind: "accept",
  untimed: true,
  announce({ settings, terms, userHome }) {
    const { probes, inRepo } = expectationsOf(terms, userHome);
    const release = [
      settings.push && settings.land !== "pr" && "push",
      settings.deploy && "deploy",
      ...settings.accept.map(describeProbe),
    ];
    return [
      ...(orderShips(settings, terms) ? release : []),
      ...[...probes, ...(inRepo ? [inRepo] : [])].map(describeProbe),
    ];
  },
  run: seeItDelivered,
};

async function seeItDelivered(ctx: StageContext): Promise<Outcome<Accepted>> {
  const { chief, repo, run, settings, terms } = ctx;
  const commit = run.landed ?? "";
  const production = projectShips(settings) ? productionOf(chief, ctx.project) : undefined;
  const live = deliveryIn(production, run);
  const ships = orderShips(settings, terms) && (live !== undefined || !(await revertsWhatNeverShipped(ctx)));
  if (!live && ships)
    return (run.goneSince && (await unlessOnMain(ctx))) || (ctx.progress.deferred ? forLaterRelease(run) : FOR_RELEASE);

  const { probes: expected, inRepo } = expectationsOf(terms, chief.home.user);
  const probes = await (live ? awaitProbes : runProbes)(ctx, expected, (live && production?.commit) || commit);
  const gone = await unlessOnMain(ctx);
  if (gone) return gone;
  if (inRepo) probes.push(await probeInCommit(ctx, inRepo, (await getBranch(repo, ctx.main)).tip));
  if (!allPass(probes))
    return { kind: "ask", question: expectationQuestion(run, describeProbes(probes)), commit, probes };
  return { kind: "pass", delivery: live ?? (projectShips(settings) ? "ships-later" : "merged"), commit, probes };
}

/** Null while main has the run's work. */
async function unlessOnMain(ctx: StageContext): Promise<Outcome<Accepted> | null> {
  const { repo, run } = ctx;
  const main = await branchTip(repo, ctx.main);
  if (!main || !(await containsCommit(repo, main, run.landed ?? "")))
    return { kind: "wait", on: "commit", reason: `its commit is no longer on ${ctx.main}` };
  const removal = await findRemovalOnEither(ctx, await mainsWith(ctx, main), run, {
    needsAll: ctx.order.reverts !== null,
  });
  if (removal?.isRevert) return { kind: "wait", on: "commit", reason: `it has been reverted on ${ctx.main}` };
  if (removal || run.goneSince) saveRun(ctx, { goneSince: removal?.commit ?? null });
  return removal && { kind: "ask", question: workGoneQuestion(ctx, removal.commit) };
}

async function probeInCommit(ctx: StageContext, probe: Probe, commit: string): Promise<ProbeResult> {
  const path = posix.normalize(probe.file ?? "");
  const isThere = !path.startsWith("..") && (await objectAt(ctx.repo, commit, path)) !== null;
  const text = isThere && probe.contains !== undefined ? await fileAt(ctx.repo, commit, path) : null;
  return judgeProbe(ctx, probe, commit, {
    reached: isThere,
    answered: true,
    how: `${isThere ? "" : "not "}on ${ctx.main}`,
    text: text ?? "",
  });
}

function describeProbe({ url, file, command, deployment, contains }: Probe): string {
  if (deployment) return `the host's "${deployment}" succeeds`;
  // A probe's address may hold a password or a token.
  const target = url
    ? withoutLogin(url).replace(/^https?:\/\/|[?#].*$/gi, "")
    : (file?.replace(/^.+(\/[^/]+\/[^/]+)$/, "…$1") ?? "its probe command");
  if (contains) return `${target} shows ${contains === "{commit}" ? "the commit" : `"${contains}"`}`;
  return `${target} ${url ? "answers" : command ? "passes" : "exists"}`;
}

/** A revert needs no release where Chief can see, now, that the order has not gone out. In doubt it ships. */
async function revertsWhatNeverShipped(ctx: StageContext): Promise<boolean> {
  const { chief, repo, order, settings } = ctx;
  const run = order.reverts && revertedRun(chief, order.reverts);
  if (!run?.landed || run.delivery !== "ships-later" || openReleases(chief, ctx.project).length > 0) return false;
  const { landed } = run;
  const lacksIt = async (commit: string | null) =>
    commit !== null && (await containsCommit(repo, landed, commit)) && commit !== landed;
  if (
    settings.push &&
    !(await lacksIt(await fetchUpstream(ctx, pushTarget(await getBranch(repo, ctx.main)), ctx.signal)))
  )
    return false;
  if (settings.deploy === undefined && !settings.accept.some(namesCommit)) return true;
  const seen = await lookAtProduction(ctx);
  return seen.how === "known" && lacksIt(seen.commit);
}

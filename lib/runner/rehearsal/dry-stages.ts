import {
  commitsBetween,
  dryFastForward,
  fastForwardBlocker,
  getBranch,
  peekTip,
  readOwnerCopy,
  resolveCommit,
} from "@/lib/git";
import { setUpCheckout, withCheckout } from "@/lib/jobs";
import { describeProbes, dryRunRemote, judgeLive, lookAtProduction, projectShips, unreadCommits } from "@/lib/release";
import { countOf, listOf, shortSha } from "@/lib/text";
import type { Outcome, SharedEvidence, Sighting } from "@/lib/types";
import type { StageContext, StageDefinition } from "../context";
import { defineFlow } from "../define-flow";
import { divergedQuestion } from "../questions/git";
import { build } from "../stages/build";
import { check } from "../stages/check";
import { finalGate } from "../stages/final-gate";
import { prepare } from "../stages/prepare";
import { review } from "../stages/review";
import { upstreamOf } from "../sync-main";

// These stages ask what landing and a release ask, and act on nothing. A low finding is a warning.

const DRY = { kind: "check", rounds: 1, untimed: true, dry: true } as const;

const warning = (text: string): Outcome => ({ kind: "pass", findings: [{ severity: "low", text }] });

export const dryLand: StageDefinition<SharedEvidence> = {
  ...DRY,
  name: "dry-land",
  label: "dry landing",
  run: tryLanding,
};

async function tryLanding({ repo, run, ...ctx }: StageContext): Promise<Outcome> {
  const main = await getBranch(repo, ctx.main);
  const commit = run.head?.commit ?? main.tip;
  const copy = await readOwnerCopy(repo, main);
  const blocked = (await fastForwardBlocker(repo, main, copy, commit)) ?? (await dryFastForward(repo, main, commit));
  if (blocked) return { kind: "wait", on: "owner-copy", reason: blocked };
  const edits = copy.edited.length
    ? ` An order that changes your uncommitted ${listOf(copy.edited, 3)} would wait.`
    : "";
  return { kind: "pass", summary: `${main.name} can be fast-forwarded. It was not moved.${edits}` };
}

export const dryPush: StageDefinition<SharedEvidence> = { ...DRY, name: "dry-push", label: "dry push", run: tryPush };

async function tryPush(ctx: StageContext): Promise<Outcome> {
  const { repo, main, settings, signal } = ctx;
  const { trouble, passed, divergedFrom } = await dryRunRemote(repo, await getBranch(repo, main), settings, signal);
  if (!trouble) return passed ? { kind: "pass", summary: passed } : { kind: "skipped", summary: "It has no remote." };
  if (trouble.stops && divergedFrom) return { kind: "ask", question: divergedQuestion(ctx, divergedFrom) };
  const text = `${trouble.text}\n${trouble.fix}`;
  return trouble.stops ? { kind: "fail", feedback: text } : warning(text);
}

export const dryRelease: StageDefinition<SharedEvidence> = {
  ...DRY,
  name: "dry-release",
  label: "look at what is live",
  run: tryRelease,
};

async function tryRelease(ctx: StageContext): Promise<Outcome> {
  const { repo, run, settings } = ctx;
  if (!projectShips(settings)) return { kind: "skipped", summary: "Nothing ships." };
  const tip = run.base ?? (await getBranch(repo, ctx.main)).tip;
  // A deploy has a checkout of its own, with `deployCopy` in place of `copy`.
  if (settings.deploy !== undefined && run.baseline)
    await withCheckout(ctx, tip, (checkout) => setUpCheckout(ctx, checkout, ctx.deployCopy));
  const seen = await lookAtProduction(ctx, (_, answered) => answered);
  const main = await getBranch(repo, ctx.main);
  const upstream = upstreamOf(ctx, main);
  // If the remote is unreachable, what it had at the last fetch is still published.
  const theirs =
    upstream && (await peekTip(repo, upstream, ctx.signal).catch(() => resolveCommit(repo, upstream.tracking)));
  const remote = upstream?.remote ?? null;
  const shipment = {
    main: { ...main, tip },
    remote,
    theirs,
    before: tip,
    reverts: false,
    had: [],
    allowed: new Set<string>(),
  };
  // A release would wait first, and the owner is here now.
  const judged = await judgeLive(ctx, { ...seen, silence: seen.silence && { ...seen.silence, since: 0 } }, shipment);
  if ("kind" in judged) return judged.kind === "ask" && seen.silence && !seen.silence.answered ? silence(seen) : judged;
  const live = judged.base;

  const state = live
    ? `${shortSha(live)} is live.`
    : seen.how === "unknown"
      ? "What is live is not known."
      : "Nothing is live yet.";
  const untried = settings.deploy === undefined ? "" : " The deploy command was not run.";
  const warnings = [
    await unreadWork(ctx, live, tip),
    live && failingProbes(seen),
    seen.anyCommitPasses && TELLS_NOTHING,
  ].filter(Boolean);
  if (warnings.length) return warning(`${state} ${warnings.join(" ")}${untried}`);
  return { kind: "pass", summary: `${state} No unreviewed commit would ship.${untried}` };
}

const TELLS_NOTHING = "Its probe passes even for a commit that does not exist, so no release will count as verified.";

function silence({ probes }: Sighting): Outcome {
  return { kind: "fail", feedback: `Its probe does not answer, so a release would wait.\n${describeProbes(probes)}` };
}

async function unreadWork(ctx: StageContext, live: string | null, tip: string): Promise<string | null> {
  const { unread, objectedTo } = unreadCommits(ctx, await commitsBetween(ctx.repo, live, tip));
  if (unread.length === 0) return null;
  const objected = unread.filter(objectedTo).map(shortSha);
  const next = objected.length
    ? `The release review has objected to ${listOf(objected)}, which can hold up the next release.`
    : "The release review reads what is new, and holds the release if it objects.";
  const along = `${countOf(unread.length, "commit")} that no review has passed would also ship`;
  return `${along}: ${listOf(unread.map(shortSha))}. ${next}`;
}

/** A probe may be written for what the next release brings, so one that fails now is only a warning. */
function failingProbes({ probes: results }: Sighting): string | null {
  const failed = results.filter(({ ok }) => !ok);
  if (failed.length === 0) return null;
  const probes = listOf(failed.map(({ target, answer }) => `${target} (${answer})`));
  return `A release is not accepted while a probe fails, as now: ${probes}.`;
}

const once = { backTo: undefined, rounds: 1 };

/** No stage here can land, push or deploy, and none sends the work back. */
export const REHEARSAL = defineFlow("rehearsal", [
  { ...prepare, dry: true },
  { ...build, dry: true, mustChange: false },
  ...[check, review, finalGate].map((stage) => ({ ...stage, ...once })),
  ...[dryLand, dryPush, dryRelease],
]);

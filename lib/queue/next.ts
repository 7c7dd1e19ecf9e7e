import type { Order, Run } from "@/db";
import { formatClock, inWindow, nextAt, perProjectOf } from "@/lib/config";
import { isHeld, likelyFiles, mayContinue, needsConfirm, type OrderTerms, sharedFile, voidReason } from "@/lib/orders";
import { isLiveIn } from "@/lib/release";
import {
  awaitsRelease,
  currentStage,
  DELIVERIES,
  describeRun,
  isRefining,
  isStillLive,
  limitsOf,
  onlyReads,
  resumesWhenCauseEnds,
  retriesByDay,
  unlessPastTurn,
} from "@/lib/runs";
import { clip, formatDay, formatDuration, formatTime, listOf, shortSha, usd } from "@/lib/text";
import type { OrderState, Voided } from "@/lib/types";
import { dateAhead, type Obstacle, obstacleOf, orderDefectOf, prerequisiteOf } from "./obstacles";
import { describeLanded, mayGatherMore, releaseTurnOf } from "./release";
import { isAnswered, type World, waitOf } from "./world";

export interface NextAction {
  state: OrderState;
  /** What happens next, or why nothing does. */
  text: string;
  /** The dispatcher may take it up: nothing is in the way but, perhaps, the hour or a free slot. */
  ready: boolean;
  obstacle?: Obstacle;
}

const VOIDED: Record<Voided, string> = {
  edited: "Edited since you approved it. Approve it again to let it run.",
  shipping: "Whether its project deploys or pushes has changed since you approved it. Approve it again.",
  repo: "Its project now points to a different repo than the one that you approved it for. Approve it again if it is meant for this one.",
  lapsed: "Its approval expired unused. Approve it again to let it run.",
  schedule:
    "Its `every` or `not-before` meant nothing when you approved it, and now sets when it runs. Approve it again.",
  reverted:
    "You took back one of its turns, and the next would make that change again. Approve it again to let it go on.",
  restored: "It was approved in the backup that you restored. Approve it again if it is still to do.",
};

const notReady = (state: OrderState, text: string, obstacle?: Obstacle): NextAction => ({
  state,
  text,
  ready: false,
  obstacle,
});

/** The one answer to "what happens next to this order?". The dispatcher and every screen go by it. */
export function whatsNext(order: Order, terms: OrderTerms, world: World, lastRun?: Run): NextAction {
  if (order.closed) return notReady(order.closed, closedText(order, lastRun, world));
  const run = world.runs.get(order.id);
  const consent = run && (world.configProblem !== null || mayContinue(order, run, world.config));
  if (run && (consent || run.releasing)) return ofRun(order, terms, run, world);

  const merged = describeLanded(order, run ?? unlessPastTurn(order, lastRun), world);
  const stays = merged.includes("not live") ? " No release takes it along without asking you." : "";
  const yours =
    !run && lastRun?.worktree && lastRun.baseline?.withOwner ? ` Your worktree is kept in ${lastRun.worktree}.` : "";
  const stopping = run?.status === "working" ? " Its run is being stopped, and its work is kept." : yours;
  if (isHeld(order, world.now)) {
    return notReady(
      "held",
      `${merged}Held${order.heldUntil ? ` until ${formatTime(order.heldUntil, world.now).replace(/ 00:00$/, "")}` : ""}.${merged && ` \`chief ${order.art === "autonomous" ? "approve" : "run"} ${order.id}\` lets it go on.`}${stays}${stopping}`,
    );
  }
  const question = world.asked.get(order.id);
  const voided = world.configProblem ? null : voidReason(order, world.config, world.now, false);
  if (question && !voided) return asking(question, world, merged);

  if (order.refine) {
    const obstacle = obstacleOf(order, terms, world);
    if (obstacle) return notReady("waiting", `To be refined, but ${obstacle.reason}.`, obstacle);
    return { state: "waiting", text: `To be refined. ${startText(order, world)}`, ready: !run };
  }

  const defect = orderDefectOf(order, terms, world);
  const early = order.art === "autonomous" ? null : dateAhead(order, terms, world);
  const last = lastTurnText(order, lastRun, world);
  const unmarked = (text: string) =>
    notReady("open", `${merged}${text}${defect ? ` Also, ${defect.reason}.` : ""}${last}${stopping}`);
  if (order.art === "decision") {
    if (early) return unmarked(`Your decision, from ${terms.notBefore}.`);
    const first = defect ? null : prerequisiteOf(terms, world);
    return unmarked(first ? `Your decision, but ${first.reason}.` : "Your decision.");
  }
  if (order.art === "dialog") {
    const sentences = [
      `Waits for you to start it${early ? `, from ${terms.notBefore}` : ""}.`,
      ...(terms.every ? ["It repeats only as an approved autonomous order."] : []),
      ...order.notes.map((note) => note.replace(/\.?$/, ".")),
    ];
    return unmarked(sentences.join(" "));
  }
  const lost = voided ?? (order.approval ? null : order.voided);
  if (lost === "edited" && merged)
    return unmarked("Edited since. Approving it finishes what is merged, and builds nothing: add an order for more.");
  if (lost) return unmarked(VOIDED[lost]);
  if (!order.approval) return unmarked(merged ? "Approve it, and it goes on from there." : "Not approved.");

  const obstacle = obstacleOf(order, terms, world);
  const approved = `${terms.every ? `Approved to stand, ${terms.every.words}` : "Approved"}${largeLimits(terms, world)}`;
  if (terms.every && obstacle?.until)
    return notReady(
      "approved",
      `Next turn ${formatDay(firstChance(obstacle.until, world), world.now)}.${last} ${approved}.`,
      obstacle,
    );
  if (obstacle) return notReady("approved", `${approved}, but ${obstacle.reason}.${last}`, obstacle);
  const stops = needsConfirm(order, terms, world.config) ? " up to gate two, where it waits for you" : "";
  return { state: "approved", text: `${approved}${stops}. ${startText(order, world)}${last}`, ready: !run };
}

/** A designed order may cost several times what the settings say of an order. */
function largeLimits(terms: OrderTerms, { config }: World): string {
  if (terms.flow !== "designed") return "";
  const { deadlineMs, budgetUsd } = limitsOf(terms, config);
  return ` (at most ${formatDuration(deadlineMs)}, ${usd(budgetUsd)})`;
}

function firstChance(due: number, { config }: World): number {
  const { window } = config.dispatch;
  return window === "always" || inWindow(window, due) ? due : nextAt(window.from, due);
}

function lastTurnText({ lastTurn }: Order, run: Run | undefined, world: World): string {
  if (!lastTurn || run?.id !== lastTurn.run) return "";
  const skipped = lastTurn.failure ? `failed at ${currentStage(run).label}, and was skipped` : "skipped";
  const result = run.status === "done" ? describeRun(run, world.reverts.get(run.id)) : skipped;
  return ` Last turn, ${formatTime(lastTurn.endedAt, world.now)}: ${result}.${lastTurn.caveat ? ` Caveat: ${clip(lastTurn.caveat, 200).replace(/\.?$/, ".")}` : ""}`;
}

function ofRun(order: Order, terms: OrderTerms, run: Run, world: World): NextAction {
  const { label: stage } = currentStage(run);
  const question = world.asked.get(order.id);
  const merged = describeLanded(order, run, world);
  if (run.status !== "working" && question && !run.releasing) return asking(question, world, merged);
  if (awaitsRelease(run)) return ofRelease(order, terms, run, world, merged);
  if (run.status === "waiting" && run.waiting?.on === "later-release")
    return notReady("waiting", `${merged}It waits: ${run.waiting.reason}.`);
  if (run.status === "with-owner")
    return notReady(
      "needs-you",
      `You are working on it in ${run.worktree}. \`chief submit ${order.id}\` hands it back.`,
    );
  if (run.status === "working" && world.dispatcher !== "down") return notReady("running", `Running: ${stage}.`);

  const obstacle = obstacleOf(order, terms, world, run);
  if (obstacle) return notReady("waiting", `${merged}It waits before ${stage}: ${obstacle.reason}.`, obstacle);
  const when =
    world.dispatcher === "down"
      ? "once Chief is running"
      : run.status === "waiting" && !resumesWhenCauseEnds(run)
        ? retryText(run, world)
        : "as soon as it has a slot";
  const text =
    run.status === "waiting" && run.waiting && !resumesWhenCauseEnds(run)
      ? `${merged}It waits: ${run.waiting.reason}. Chief tries again ${when}.`
      : `${merged}It goes on with ${stage} ${when}.`;
  return { state: "waiting", text, ready: run.status !== "working" };
}

function ofRelease(order: Order, terms: OrderTerms, run: Run, world: World, merged: string): NextAction {
  const release = world.releases.get(order.project);
  const turn = releaseTurnOf(order, terms, run, world);
  if (release && turn === "working") {
    return release.runs.includes(run.id)
      ? notReady(
          "running",
          `Running: ${currentStage(release).label}.${mayContinue(order, run, world.config) || !run.releasing ? "" : " Its deploy had begun, and is seen through."}`,
        )
      : notReady("waiting", `${merged}It ships with the next release, once release ${release.id} has ended.`);
  }
  const obstacle = obstacleOf(order, terms, world, run);
  if (obstacle) return notReady("waiting", `${merged}Its release waits: ${obstacle.reason}.`, obstacle);
  const waiting = turn === "retry" ? waitOf(run, world) : null;
  if (release && waiting?.on === "host" && !release.runs.includes(run.id)) {
    const text = `${merged}It ships with the next release, once release ${release.id} has ended: ${waiting.reason}.`;
    return { state: "waiting", text, ready: true };
  }
  const when =
    world.dispatcher === "down"
      ? "once Chief is running"
      : waiting
        ? retryText({ ...run, waiting }, world)
        : mayGatherMore(order.project, world)
          ? `once a slot is spare, or ${perProjectOf(world.config, order.project)} orders have landed for it`
          : "as soon as it has a slot";
  const text = waiting
    ? `Its release waits: ${waiting.reason}. Chief tries again ${when}.`
    : `Its release goes on ${when}.`;
  return { state: "waiting", text: merged + text, ready: true };
}

function retryText(run: Run, { config, now }: World): string {
  const { window } = config.dispatch;
  return window === "always" || inWindow(window, now) || retriesByDay(run, window, now)
    ? "each cycle"
    : `from ${formatClock(window.from)}`;
}

function asking(question: { id: number; question: string }, world: World, prefix: string): NextAction {
  if (isAnswered(question, world))
    return notReady("waiting", `${prefix}You have answered question ${question.id}, and can still undo that.`);
  return notReady("needs-you", `${prefix}Needs your answer (question ${question.id}): ${clip(question.question, 160)}`);
}

function startText(order: Order, world: World): string {
  const { window } = world.config.dispatch;
  if (world.dispatcher === "down") return "It runs once Chief is started, or with `chief dispatch`.";
  if (window !== "always" && !inWindow(window, world.now))
    return `It may run tonight, from ${formatClock(window.from)}.`;
  const busy = [...world.runs.values()].filter(
    (run) => run.status === "working" && run.project === order.project && run.orderId !== order.id,
  );
  if (busy.length >= perProjectOf(world.config, order.project))
    return `It waits its turn behind ${listOf(
      busy.map(({ orderId }) => orderId),
      3,
    )}.`;
  for (const { orderId } of busy) {
    const other = world.orders.get(orderId);
    const file = other && sharedFile(likelyFiles(order), likelyFiles(other));
    if (file) return `It waits its turn behind ${orderId}, which names ${file} too.`;
  }
  return "It runs in one of the next cycles.";
}

function closedText(order: Order, run: Run | undefined, world: World): string {
  const revert = run && world.reverts.get(run.id);
  if (revert && run?.landed) return `Landed as ${shortSha(run.landed)}: ${describeRun(run, revert)}.`;
  if (order.closed === "dropped") {
    if (run?.status === "done" && isRefining(run)) return "Refined: other orders have taken its place.";
    if (run && isStillLive(run))
      return `Reverted by ${run.revertedBy}, and still live at Chief's last look. \`chief revert ${order.id}\` releases your revert.`;
    if (run?.revertedBy) return `Reverted by ${run.revertedBy}.`;
    if (run?.landed && run.goneSince) return `Dropped. ${describeLanded(order, run, world).trimEnd()}`;
    if (run?.landed)
      return `Dropped. Its commit ${shortSha(run.landed)} stays on main${isLiveIn(world.production.get(order.project), run) ? ", and is live" : ""}.`;
    const kept = [run?.head?.patch && `on ${run.branch}`, run?.worktree && `in ${run.worktree}`].filter(Boolean);
    return kept.length ? `Dropped. Its work is kept ${kept.join(" and ")}.` : "Dropped.";
  }
  if (order.decided !== null) return `Decided: ${clip(order.decided, 200)}`;
  if (run?.landed) return `Done as ${shortSha(run.landed)}${run.delivery ? `: ${DELIVERIES[run.delivery]}` : ""}.`;
  if (run && onlyReads(run)) return `Done. Its report is on its run's page, and in \`chief show ${order.id}\`.`;
  return run?.head?.patch ? `Done. Nothing was merged; its work is kept on ${run.branch}.` : "Done.";
}

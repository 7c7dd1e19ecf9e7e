import type { JournalRow, Order, Run } from "@/db";
import { describeQuestions, whyWordStands } from "@/lib/actions";
import type { ReviewFinding } from "@/lib/agents";
import { loadedSetupsOf } from "@/lib/jobs";
import { getOrder, readTerms } from "@/lib/orders";
import { viewOrder } from "@/lib/queue";
import { describeRelease, getRelease } from "@/lib/release";
import { evidenceFrom, plan } from "@/lib/runner";
import {
  canRevert,
  describeCost,
  evidenceOf,
  getRun,
  isFinishedTurn,
  isOpen,
  isRefining,
  judgesTheChange,
  limitsOf,
  positionOf,
  previewOf,
  pullRequestOf,
  type RunEvidence,
  reportOf,
  runStateOf,
  stageIn,
  standingApprovals,
  writerOf,
} from "@/lib/runs";
import type { Chief } from "@/lib/store";
import { formatTime } from "@/lib/text";
import type { Stage } from "@/lib/types";
import { designOf } from "./run-design";
import { type FlowNode, flowOf } from "./run-flow";
import { boundCommit, gateOf, nextGateAfter } from "./run-gate";
import { runPreview } from "./run-preview";
import { toneOfRun } from "./run-tone";
import { viewStage } from "./stages";
import { currentWorld } from "./version";

export type RunView = Awaited<ReturnType<typeof readRun>>;
export type RunStage = RunView["stages"][number];
export type RunJob = RunView["jobs"][number];

/** Everything on a run's page but its diff and its transcripts. */
export async function readRun(chief: Chief, id: number) {
  const { run, asked, standing: runState, view } = chief.sqlite.transaction(() => readStored(chief, id))();
  // If the repo cannot be read, the page still has the plain question, and the diff says what is wrong.
  const gate = asked ? await gateOf(chief, run, asked, runState.journal, runState.progress).catch(() => null) : null;
  return { ...view, gate };
}

function readStored(chief: Chief, id: number) {
  const run = getRun(chief, id);
  const world = currentWorld(chief);
  const order = getOrder(chief, run.orderId);
  const isLatest = order.runId === run.id;
  const asked = isLatest ? world.asked.get(order.id) : undefined;
  const runState = runStateOf(chief, run, limitsOf(readTerms(order), world.config));
  const { stages, jobs, order: _, flow, ...evidence } = evidenceOf(chief, id);
  const versions = versionsOf(run, runState.journal);
  const open = isOpen(run);
  const revert = run.landed ? world.reverts.get(run.id) : undefined;
  const question = (asked && describeQuestions(chief, world, asked.id)[0]) ?? null;
  const answered = question?.pending === true;

  const view = {
    ...evidence,
    outcome: answered ? "you have answered, and can still undo that" : evidence.outcome,
    tone: answered ? ("waiting" as const) : toneOfRun(chief, run),
    order: viewOrder(chief, order.id, world),
    runPreview: runPreview(order, world, chief.home.user, run.flow, gatesThatAsk(run, order, runState.journal)),
    isLatest,
    /** The run of a revert that is not done yet. */
    revertRun: revert?.run ?? null,
    started: formatTime(run.startedAt, world.now),
    cost: describeCost(evidence),
    flow,
    nodes: flowOf(run, runState).map(
      (node): FlowNode => (answered && node.tone === "question" ? { ...node, tone: "waiting" } : node),
    ),
    stages: stages.map((stage) => viewStage(stage, run.startedAt, world.now)),
    releases: evidence.releases.map(({ id }) => ({ id, outcome: describeRelease(getRelease(chief, id)) })),
    /** The entries that "done" rests on: the latest of each stage that judges or ships the change. */
    proof: proofOf(run, stages),
    jobs: jobs.map(({ log: _, ...job }) => ({
      ...job,
      makes: run.flow.some(({ kind, roles }) => kind === "work" && roles?.includes(job.what)),
    })),
    setups: loadedSetupsOf(chief, id),
    versions,
    /** The commit whose diff is shown first: the one that the open question is bound to, else the latest. */
    shown: (asked && boundCommit(asked)) ?? versions.at(-1)?.commit ?? null,
    report: reportOf(chief, id),
    unread: run.unread,
    pr: pullRequestOf(run),
    preview: previewOf(runState.journal, run),
    plan: evidenceFrom(runState.progress, plan).plan ?? null,
    design: designOf(runState.journal, runState.progress),
    question,
    nextGate: nextGateAfter(chief, world, run, runState.journal),
    /** Which controls to offer. Each action still checks for itself. */
    can: {
      stop: open && isLatest && !run.releasing && !order.closed && !order.held,
      /** The name of the gate. */
      withdraw: open && isLatest && !order.held && (standingApprovals(run, runState.journal).at(-1)?.name ?? false),
      takeBackWord: isLatest && !whyWordStands(chief, order),
      resume:
        run.status === "stopped" &&
        isLatest &&
        !order.closed &&
        order.art !== "decision" &&
        !isRefining(run) &&
        order.lastTurn?.run !== id,
      release: isLatest && run.status === "waiting" && run.waiting?.on === "later-release" && !order.held,
      note: open && !run.landed && !run.pull?.merging && run.status !== "asking",
      revert: (isLatest || isFinishedTurn(run)) && canRevert(run, revert),
    },
  };
  return { run, asked, standing: runState, view };
}

/** Every gate of a dialog order. An autonomous one passes a gate alone, unless that has found something to ask. */
function gatesThatAsk({ flow }: Run, { art }: Order, journal: JournalRow[]): Stage[] {
  const hasAsked = (name: string) => journal.some(({ stage, outcome }) => stage === name && outcome?.kind === "ask");
  return flow.filter(
    ({ kind, name, onFindings }) => kind === "gate" && ((art !== "autonomous" && !onFindings) || hasAsked(name)),
  );
}

function proofOf(run: Run, stages: RunEvidence["stages"]): number[] {
  const from = positionOf(run.flow, writerOf(run.flow)?.name ?? "");
  const release = stages.findLast((entry) => entry.release !== null)?.release;
  const latest = new Map<string, RunEvidence["stages"][number]>();
  for (const entry of stages) {
    const counts = entry.release === null ? positionOf(run.flow, entry.stage) > from : entry.release === release;
    if (
      counts &&
      !["work", "gate", "land"].includes(entry.kind) &&
      entry.result !== "ruling" &&
      entry.result !== "amended"
    )
      latest.set(`${entry.release} ${entry.stage}`, entry);
  }
  // Of a release, only what it did. Of the run's own last stage, only what it asked.
  const saysNothing = ({ release, result, kind, probes }: RunEvidence["stages"][number]) =>
    release === null ? kind === "accept" && !probes?.length : result === "skipped";
  return [...latest.values()].flatMap((entry) => (saysNothing(entry) ? [] : entry.id));
}

export interface Version {
  commit: string;
  /** What reviews found in this version of the change. */
  findings: ReviewFinding[];
}

/** Each version of a run's change, oldest first. A rebase or a new message makes a new commit, but no new version. */
export function versionsOf(run: Run, journal: JournalRow[]): Version[] {
  const versions = new Map<string, Version>();
  const heads = [...journal, { stage: null, outcome: null, head: run.head }];
  for (const { stage, head, outcome } of heads) {
    if (!head?.patch) continue;
    const reviewed = stage !== null && judgesTheChange(stageIn(run.flow, stage));
    const found = (reviewed && outcome && "findings" in outcome && outcome.findings) || [];
    const all = [...(versions.get(head.patch)?.findings ?? []), ...found];
    const findings = [...new Map(all.map((finding) => [JSON.stringify(finding), finding])).values()];
    versions.delete(head.patch);
    versions.set(head.patch, { commit: head.commit, findings });
  }
  return [...versions.values()];
}

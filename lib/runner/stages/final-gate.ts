import { createHash } from "node:crypto";
import { notesAsLines, previewFailed } from "@/lib/display";
import { changedPaths } from "@/lib/git";
import { needsConfirm } from "@/lib/orders";
import { ABORT, approveOption, recommended, retryOption, reviseOption } from "@/lib/questions";
import { builderNotesOf, gateAlwaysAsks, isOwnWork, landingOf, previewOf, testEvidenceOf } from "@/lib/runs";
import { listOf, shortSha } from "@/lib/text";
import type { JournalEntry, Outcome, QuestionDraft } from "@/lib/types";
import { branchOf, type StageContext, type StageDefinition } from "../context";
import { protectedChanges } from "../protect/changes";
import { refusedEditsQuestion } from "../questions/refused";
import { allowedChanges, editsToAskAbout } from "../refused-edits";
import { rebuildIfOvertaken } from "../together/rebuild";
import { type Doubts, describeDoubt, doubtsOf } from "../worktree/doubts";
import { build } from "./build";
import { filesOutsidePlan } from "./plan";
import { preview } from "./preview";

const DOUBTS_EXPLAINED = 5;

interface Gated {
  /** What the protected files were looked for under; see `gateRules`. */
  rules?: string;
  /** Those that the owner is asked about. */
  protected?: string[];
}

/** The owner's approval before landing: always in a dialog run and with `confirm`, and in any run that touches the gates themselves. */
export const finalGate: StageDefinition<Gated> = {
  name: "final-gate",
  label: "gate two",
  kind: "gate",
  holdsFor: "patch",
  backTo: build.name,
  untimed: true,
  run: passOrAsk,
};

/** CI runs a pushed branch with the repo's secrets, so a protected change is asked about first. That answer is gate two's too. */
export const pushGate: StageDefinition<Gated> = {
  ...finalGate,
  name: "push-gate",
  label: "gate before the push",
  onFindings: true,
};

async function passOrAsk(ctx: StageContext): Promise<Outcome<Gated>> {
  const { run, progress } = ctx;
  const { head } = branchOf(run);
  const refused = editsToAskAbout(ctx);
  if (refused.length) return { kind: "ask", question: refusedEditsQuestion(run, refused) };
  const { files, allowed, touched, gates, doubts } = await readChange(ctx);
  const rules = gateRules(ctx);
  const ownWork = isOwnWork(run.flow, progress, head);
  const asks = (confirms(ctx) && !ctx.stage.onFindings) || gateAlwaysAsks(ctx.stage, run.mode, ctx.journal);
  if (touched.length === 0 && (ownWork || !asks)) {
    if (ownWork) return { kind: "pass", summary: "You submitted this change yourself.", rules };
    const but = allowed.length ? `You allowed the edit to ${listOf(allowed)}. No other` : "No";
    return { kind: "pass", summary: `${but} protected file is touched.`, rules };
  }
  const rebuilding = await rebuildIfOvertaken(ctx);
  if (rebuilding) return rebuilding;
  const question = finalGateQuestion(ctx, { files, touched, gates, doubts, stray: await filesOutsidePlan(ctx) });
  return { kind: "ask", question, rules, protected: touched };
}

/** A rehearsal has nothing to show. */
function confirms({ order, terms, config, run }: StageContext): boolean {
  return landingOf(run.flow) !== undefined && needsConfirm(order, terms, config);
}

/** Whether `confirm` has been set since the gate passed without the owner. */
export function lacksConfirmation(ctx: StageContext): boolean {
  const { run, progress } = ctx;
  return (
    progress.passed.get(finalGate.name)?.how === "pass" && confirms(ctx) && !isOwnWork(run.flow, progress, run.head)
  );
}

async function readChange(ctx: StageContext) {
  const { base, head } = branchOf(ctx.run);
  const [files, allowed] = await Promise.all([changedPaths(ctx.repo, base, head.commit), allowedChanges(ctx)]);
  const unseen = files.filter((path) => !allowed.includes(path));
  const gates = await protectedChanges(ctx, base, head.commit, unseen);
  const doubts = (await doubtsOf(ctx)).filter(([path]) => unseen.includes(path));
  return { files, allowed, gates, doubts, touched: [...new Set([...gates, ...doubts.map(([path]) => path)])] };
}

/** What is protected follows from the settings, and from what main's scripts call. */
function gateRules({ run, settings }: StageContext): string {
  return createHash("sha256")
    .update(JSON.stringify([run.base, settings]))
    .digest("hex")
    .slice(0, 16);
}

/** The files that are protected now, and were not when the gate passed or the owner approved. */
export async function unapprovedChanges(ctx: StageContext): Promise<string[]> {
  const pass = ctx.progress.passed.get(finalGate.name);
  const isGates = ({ id, stage, outcome }: JournalEntry) =>
    (stage === finalGate.name || stage === pushGate.name) &&
    id <= (pass?.entry ?? 0) &&
    (outcome?.kind === "pass" || outcome?.kind === "ask");
  const judged = ctx.journal.findLast(isGates)?.outcome as (Outcome<Gated> & Gated) | undefined;
  if (judged?.rules === gateRules(ctx)) return [];
  // 0.1.0 named them only in its question.
  const asked =
    judged?.kind === "ask" && !judged.protected
      ? /^It changes (.*), which decides? /.exec(judged.question.context ?? "")?.[1]
      : undefined;
  const shown = judged?.protected ?? asked?.split(/, | and /) ?? [];
  return (await readChange(ctx)).touched.filter((name) => !shown.includes(name));
}

function finalGateQuestion(
  ctx: StageContext,
  facts: { files: string[]; touched: string[]; gates: string[]; doubts: Doubts; stray: string[] },
): QuestionDraft {
  const { run, stage, journal } = ctx;
  const { files, touched, gates, doubts, stray } = facts;
  // Landing unread is the one thing that `confirm` is there to prevent.
  const pictured = previewOf(journal, run);
  const broken = pictured !== null && previewFailed(pictured.preview);
  const mustRead = touched.length > 0 || broken || (run.mode === "autonomous" && confirms(ctx));
  const { backTo = build.name } = stage;
  const verb = landingOf(run.flow) ? "Land" : "Accept";
  const landIt = approveOption(
    run,
    `${verb} ${shortSha(run.head?.commit ?? "")}`,
    ...new Set([stage.name, finalGate.name]),
  );
  const notes = [
    gates.length > 0 &&
      `It changes ${listOf(gates)}, which ${gates.length > 1 ? "decide" : "decides"} what passes or ships.`,
    ...doubts.slice(0, DOUBTS_EXPLAINED).map(describeDoubt),
    doubts.length > DOUBTS_EXPLAINED &&
      `It may also have written ${listOf(doubts.slice(DOUBTS_EXPLAINED).map(([path]) => path))}.`,
    stray.length > 0 && `Outside the plan: ${listOf(stray)}.`,
    testEvidenceOf(journal, run)?.summary,
    pictured?.summary,
    `Chief has landed nothing; the work is on ${run.branch}.`,
    stage.onFindings && "Chief pushes this version only with your approval, and merges it once CI has passed.",
    run.pull?.request && `Its pull request is at <${run.pull.request.url}>.`,
  ];
  return {
    kind: "final-approval",
    cause: `final-gate:${run.id}`,
    project: run.project,
    question: touched.length ? `${run.orderId} changes ${listOf(touched, 2)}. ${verb} it?` : `${verb} ${run.orderId}?`,
    context: [notes.filter(Boolean).join(" "), ...notesAsLines(builderNotesOf(journal))].join("\n"),
    detail: files.join("\n"),
    recommendation: touched.length
      ? `Read the change to ${listOf(touched, 2)} before you approve.`
      : broken
        ? "Find out why the preview failed before you approve."
        : mustRead
          ? "Read the change first: you asked to see it before it lands."
          : `${verb} it if the diff is what you meant.`,
    options: [
      mustRead ? landIt : recommended(landIt),
      reviseOption("Ask for changes", backTo),
      ...(broken ? [retryOption("Take the pictures again", preview.name)] : []),
      ABORT,
    ],
    words: { do: "revise", to: backTo },
  };
}

import { changedPaths } from "@/lib/git";
import { ABORT, approveOption, recommended, reviseOption } from "@/lib/questions";
import { landingOf } from "@/lib/runs";
import { listOf, shortSha } from "@/lib/text";
import type { Outcome, QuestionDraft } from "@/lib/types";
import { branchOf, type StageContext, type StageDefinition } from "../context";
import { protectedChanges } from "../protect";
import { refusedEditsQuestion } from "../questions/refused";
import { allowedChanges, editsToAskAbout } from "../refused-edits";
import { build } from "./build";
import { filesOutsidePlan } from "./plan";

/** The owner's approval before landing: always in a dialog run, and in any run that touches the gates themselves. */
export const finalGate: StageDefinition = {
  name: "final-gate",
  label: "gate two",
  kind: "gate",
  holdsFor: "patch",
  backTo: build.name,
  untimed: true,
  run: passOrAsk,
};

async function passOrAsk(ctx: StageContext): Promise<Outcome> {
  const { run, progress } = ctx;
  const { base, head } = branchOf(run);
  const refused = editsToAskAbout(ctx);
  if (refused.length) return { kind: "ask", question: refusedEditsQuestion(run, refused) };
  const [files, allowed] = await Promise.all([changedPaths(ctx.repo, base, head.commit), allowedChanges(ctx)]);
  const unseen = files.filter((path) => !allowed.includes(path));
  const touched = await protectedChanges(ctx, base, head.commit, unseen);
  const built = progress.passed.get(build.name);
  const ownWork = built?.evidence.byHand && built.head?.patch === head.patch;
  if (touched.length === 0 && (run.mode === "autonomous" || ownWork)) {
    if (ownWork) return { kind: "pass", summary: "You submitted this change yourself." };
    const but = allowed.length ? `You allowed the edit to ${listOf(allowed)}. No other` : "No";
    return { kind: "pass", summary: `${but} protected file is touched.` };
  }
  return { kind: "ask", question: finalGateQuestion(ctx, { files, touched, stray: await filesOutsidePlan(ctx) }) };
}

function finalGateQuestion(
  { run, stage }: StageContext,
  facts: { files: string[]; touched: string[]; stray: string[] },
): QuestionDraft {
  const { files, touched, stray } = facts;
  const { backTo = build.name } = stage;
  const verb = landingOf(run.flow) ? "Land" : "Accept";
  const landIt = approveOption(run, `${verb} ${shortSha(run.head?.commit ?? "")}`, stage.name);
  const notes = [
    touched.length > 0 &&
      `It changes ${listOf(touched)}, which ${touched.length > 1 ? "decide" : "decides"} what passes or ships.`,
    stray.length > 0 && `Outside the plan: ${listOf(stray)}.`,
    `Main is untouched; the work is on ${run.branch}.`,
  ];
  return {
    kind: "final-approval",
    cause: `final-gate:${run.id}`,
    project: run.project,
    question: touched.length ? `${run.orderId} changes ${listOf(touched, 2)}. ${verb} it?` : `${verb} ${run.orderId}?`,
    context: notes.filter(Boolean).join(" "),
    detail: files.join("\n"),
    recommendation: touched.length
      ? `Read the change to ${listOf(touched, 2)} before you approve.`
      : `${verb} it if the diff is what you meant.`,
    options: [touched.length ? landIt : recommended(landIt), reviseOption("Ask for changes", backTo), ABORT],
    words: { do: "revise", to: backTo },
  };
}

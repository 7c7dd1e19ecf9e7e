import * as z from "zod";
import { type AgentRole, findingSchema, LAYERS, type ReviewFinding, verdictSchema } from "@/lib/agents";
import { blockingFindings, DROP, listFindings } from "@/lib/questions";
import { countOf } from "@/lib/text";
import { askInWorktree } from "../ask-agent";
import { endingsOf, type StageContext, type StageDefinition } from "../context";
import { bullets, joinPrompt, promptSection, READ_ONLY, runBackground, VERDICT_RESULT } from "../prompt";
import { describeRounds, isConverging, roundOptions } from "../questions/rounds";
import { findingsOf } from "../review-diff";
import { design } from "./design";
import { codeSoFar, plan } from "./plan";
import { approveWithGate } from "./plan-review";

export const designCritic = {
  name: "design-critic",
  result: verdictSchema.extend({
    findings: z.array(findingSchema.extend({ layer: z.enum(LAYERS).nullish() })).default([]),
  }),
} satisfies AgentRole;

const ACCEPTED =
  "The audit of the design found these, and the owner has accepted them as they are. Whoever builds avoids their harm where the plan allows. A reviewer does not object for one of them alone.";

export const audit: StageDefinition<{ findings: ReviewFinding[] }> = {
  name: "audit",
  label: "audit",
  kind: "review",
  roles: [designCritic],
  backTo: design.name,
  rounds: 5,
  material: ({ findings }) => promptSection("remarks-of-the-audit", listFindings(findings)),
  whenOverruled: ({ findings = [] }) => promptSection("accepted-findings", `${ACCEPTED}\n${listFindings(findings)}`),
  atLastRound: (run, stage, fails) => ({
    kind: "plan-approval",
    question: `The audit of ${run.orderId} still objects after ${countOf(fails.length, "round")}. How should it go on?`,
    context: `${codeSoFar(run)} Findings by round: ${describeRounds(fails)}.`,
    detail: fails.at(-1)?.feedback,
    recommendation: isConverging(fails)
      ? "Give it more rounds: the number of findings is falling."
      : "Redirect the designer: the number of findings is not falling.",
    options: [
      ...roundOptions(fails, "Redirect the designer", design.name),
      approveWithGate(run, stage, "Accept the rest and build"),
      DROP,
    ],
  }),
  async run(ctx) {
    const reply = await askInWorktree(ctx, designCritic, await criticPrompt(ctx));
    if (reply.kind !== "reply") return reply;
    const findings = findingsOf(reply.result);
    const blocking = blockingFindings(findings);
    if (blocking.length === 0) return { kind: "pass", findings };
    // A finding that names no layer may be about any.
    const layer = LAYERS.find((each) => blocking.some((finding) => (finding.layer ?? LAYERS[0]) === each));
    const summary = `The earliest layer at fault is the ${layer}.`;
    const backTo = layer === "plan" ? plan.name : design.name;
    return { kind: "fail", summary, findings, backTo, feedback: `${summary}\n${listFindings(findings)}` };
  },
};

async function criticPrompt(ctx: StageContext): Promise<string> {
  const earlier = endingsOf(ctx.journal, audit, "fail").at(-1)?.findings ?? [];
  return joinPrompt(
    `You audit the requirements, the design and the plan of one large work order before anything is built. If you pass them, it may be built with nobody watching. ${READ_ONLY} Attack all three, against the order and the code:`,
    bullets([
      "Gaps: what the order asks for and no requirement says, a requirement that no test could show or that the design does not meet, a part of the design without a step.",
      "Contradictions: between the three, with the owner's words, or with the code as it is.",
      "Unproved assumptions, also those that are called verified, and alternatives that were rejected for a wrong reason.",
      "Would the plan's success commands fail today and pass in the end, without doing harm?",
    ]),
    await runBackground(ctx),
    earlier.length > 0 &&
      "An earlier audit found what is below, and the work has been revised since. Report again what is not settled.",
    promptSection("earlier-findings", listFindings(earlier)),
    VERDICT_RESULT,
    'Give each finding the earliest `layer` that must change to fix it: "requirements", "design" or "plan". The work goes back there.',
  );
}

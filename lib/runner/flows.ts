import type { Order } from "@/db";
import type { ProjectConfig } from "@/lib/config";
import { readTerms } from "@/lib/orders";
import type { Flow, OrderFlow } from "@/lib/types";
import type { StageCatalog } from "./context";
import { defineFlow, describeFlow, type FlowDefinition } from "./define-flow";
import { accept } from "./stages/accept";
import { audit } from "./stages/audit";
import { build } from "./stages/build";
import { check } from "./stages/check";
import { ci } from "./stages/ci";
import { design } from "./stages/design";
import { finalGate, pushGate } from "./stages/final-gate";
import { followMain } from "./stages/follow-main";
import { land } from "./stages/land";
import { mergePull } from "./stages/merge-pull";
import { plan } from "./stages/plan";
import { planCheck } from "./stages/plan-check";
import { planGate } from "./stages/plan-gate";
import { planReview } from "./stages/plan-review";
import { prepare } from "./stages/prepare";
import { preview } from "./stages/preview";
import { publish } from "./stages/publish";
import { red } from "./stages/red";
import { refine } from "./stages/refine";
import { report } from "./stages/report";
import { review, reviewer, securityReviewer } from "./stages/review";
import { scanBranch } from "./stages/scan-branch";
import { testEvidence } from "./stages/test-evidence";
import { testReview } from "./stages/test-review";
import { writeTests } from "./stages/write-tests";

const SHIPPING = [finalGate, land, accept];
const BOTH_REVIEWS = { ...review, rounds: 5, roles: [reviewer, securityReviewer] };

/** The flows that new runs get. A run that has begun keeps its own. */
export const FLOWS: Record<OrderFlow, FlowDefinition> = {
  quick: defineFlow("quick", [prepare, build, check, testEvidence, preview, review, ...SHIPPING]),
  planned: defineFlow("planned", [
    ...[prepare, plan, planCheck, planReview, planGate],
    ...[build, check, testEvidence, preview, testReview, BOTH_REVIEWS],
    ...SHIPPING,
  ]),
  designed: defineFlow("designed", [
    // Each of the audit's rounds brings a new plan, which may miss its self-check once.
    ...[prepare, design, plan, { ...planCheck, rounds: 6 }, audit, { ...planGate, backTo: design.name }],
    ...[writeTests, red, build, check, testEvidence, preview, { ...testReview, backTo: writeTests.name }, BOTH_REVIEWS],
    ...SHIPPING,
  ]),
  report: describeFlow("report", [report]),
};

export const REFINE_FLOW = describeFlow("refine", [refine]);

/** A revert takes back one order and does nothing else, whatever is added to the flows above. */
export const REVERT_FLOW = defineFlow("quick", [prepare, build, check, review, ...SHIPPING]);

/** The flow of an order's next run. The owner may ask for another as they start it. */
export function flowFor(
  order: Pick<Order, "project" | "fields"> & Partial<Order>,
  asked?: FlowDefinition,
): FlowDefinition {
  if (order.reverts) return REVERT_FLOW;
  return order.refine ? REFINE_FLOW : (asked ?? FLOWS[readTerms(order).flow]);
}

const BY_PULL_REQUEST = describeFlow("pull request", [
  pushGate,
  scanBranch,
  publish,
  ci,
  finalGate,
  mergePull,
  followMain,
]);

/** A flow's stages for a project. With `land: pr`, a pull request takes the place of gate two and the landing. */
export function stagesFor(stages: Flow, settings: ProjectConfig): Flow {
  if (settings.land !== "pr" || !stages.some(({ name }) => name === land.name)) return stages;
  return stages.flatMap((stage) =>
    stage.name === land.name ? BY_PULL_REQUEST.stages : stage.name === finalGate.name ? [] : stage,
  );
}

/** Every stage that a stored flow may name. One that leaves all flows must stay here while runs have it. */
export const STAGES: StageCatalog = new Map(
  [BY_PULL_REQUEST, REVERT_FLOW, REFINE_FLOW, ...Object.values(FLOWS)].flatMap(({ catalog }) => [...catalog]),
);

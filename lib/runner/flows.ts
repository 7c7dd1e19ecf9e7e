import type { OrderFlow } from "@/lib/types";
import type { StageCatalog } from "./context";
import { defineFlow, type FlowDefinition } from "./define-flow";
import { accept } from "./stages/accept";
import { build } from "./stages/build";
import { check } from "./stages/check";
import { finalGate } from "./stages/final-gate";
import { land } from "./stages/land";
import { plan } from "./stages/plan";
import { planCheck } from "./stages/plan-check";
import { planGate } from "./stages/plan-gate";
import { planReview } from "./stages/plan-review";
import { prepare } from "./stages/prepare";
import { preview } from "./stages/preview";
import { review, reviewer, securityReviewer } from "./stages/review";
import { testEvidence } from "./stages/test-evidence";
import { testReview } from "./stages/test-review";

const SHIPPING = [finalGate, land, accept];

/** The flows that new runs get. A run that has begun keeps its own. */
export const FLOWS: Record<OrderFlow, FlowDefinition> = {
  quick: defineFlow("quick", [prepare, build, check, testEvidence, preview, review, ...SHIPPING]),
  planned: defineFlow("planned", [
    ...[prepare, plan, planCheck, planReview, planGate],
    ...[build, check, testEvidence, preview, testReview, { ...review, rounds: 5, roles: [reviewer, securityReviewer] }],
    ...SHIPPING,
  ]),
};

/** A revert takes back one order and does nothing else, whatever is added to the flows above. */
export const REVERT_FLOW = defineFlow("quick", [prepare, build, check, review, ...SHIPPING]);

/** Every stage that a stored flow may name. One that leaves all flows must stay here while runs have it. */
export const STAGES: StageCatalog = new Map(
  [REVERT_FLOW, ...Object.values(FLOWS)].flatMap(({ catalog }) => [...catalog]),
);

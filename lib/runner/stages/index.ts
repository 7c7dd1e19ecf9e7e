import type { Outcome, Stage } from "@/lib/types";
import type { StageContext } from "../context";
import { accept } from "./accept";
import { build } from "./build";
import { check } from "./check";
import { deploy } from "./deploy";
import { dryLand, dryPush, dryRelease } from "./dry";
import { finalGate } from "./final-gate";
import { land } from "./land";
import { plan, planCheck, planGate, planReview } from "./plan";
import { prepare } from "./prepare";
import { releaseReview } from "./release-review";
import { review } from "./review";
import { rollback } from "./rollback";

export const STAGES: Record<Stage, (ctx: StageContext) => Promise<Outcome>> = {
  prepare,
  plan,
  "plan-check": planCheck,
  "plan-review": planReview,
  "plan-gate": planGate,
  build,
  check,
  "test-review": review,
  review,
  "final-gate": finalGate,
  land,
  "release-review": releaseReview,
  deploy,
  accept,
  rollback,
  "dry-land": dryLand,
  "dry-push": dryPush,
  "dry-release": dryRelease,
};

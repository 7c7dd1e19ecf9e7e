import { accept } from "./stages/accept";
import { deploy } from "./stages/deploy";
import { finalGate } from "./stages/final-gate";
import { land } from "./stages/land";
import { releaseReview } from "./stages/release-review";
import { rollback } from "./stages/rollback";

/** How every flow ends that lands a change. */
export const SHIPPING = [finalGate, land, releaseReview, deploy, accept, rollback];

import { describeFlow } from "../define-flow";
import { acceptRelease } from "./stages/accept";
import { releaseCheck } from "./stages/check";
import { deploy } from "./stages/deploy";
import { look } from "./stages/look";
import { ownerSteps } from "./stages/owner-steps";
import { push } from "./stages/push";
import { releaseReview } from "./stages/review";
import { rollback } from "./stages/rollback";
import { scan } from "./stages/scan";

/** A release keeps its stages from the moment that it pushes or deploys. */
export const RELEASE_FLOW = describeFlow("release", [
  look,
  releaseCheck,
  scan,
  releaseReview,
  ownerSteps,
  push,
  deploy,
  acceptRelease,
  rollback,
]);

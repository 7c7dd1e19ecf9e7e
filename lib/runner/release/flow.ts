import { describeFlow } from "../define-flow";
import { acceptRelease } from "./stages/accept";
import { releaseCheck } from "./stages/check";
import { deploy } from "./stages/deploy";
import { look } from "./stages/look";
import { push } from "./stages/push";
import { releaseReview } from "./stages/review";
import { rollback } from "./stages/rollback";
import { scan } from "./stages/scan";

/** A release keeps the stages that it began with, as a run does. */
export const RELEASE_FLOW = describeFlow("release", [
  look,
  releaseCheck,
  scan,
  releaseReview,
  push,
  deploy,
  acceptRelease,
  rollback,
]);

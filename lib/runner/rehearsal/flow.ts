import { defineFlow } from "../define-flow";
import { build } from "../stages/build";
import { check } from "../stages/check";
import { finalGate } from "../stages/final-gate";
import { prepare } from "../stages/prepare";
import { review } from "../stages/review";
import { dryLand, dryPush, dryRelease } from "./dry-stages";

const once = { backTo: undefined, rounds: 1 };

/** No stage here can land, push or deploy, and none sends the work back. */
export const REHEARSAL = defineFlow("rehearsal", [
  { ...prepare, dry: true },
  { ...build, dry: true, mustChange: false },
  ...[check, review, finalGate].map((stage) => ({ ...stage, ...once })),
  ...[dryLand, dryPush, dryRelease],
]);

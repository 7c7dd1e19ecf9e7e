import { accept } from "./stages/accept";
import { finalGate } from "./stages/final-gate";
import { land } from "./stages/land";

/** How every flow ends that lands a change. */
export const SHIPPING = [finalGate, land, accept];

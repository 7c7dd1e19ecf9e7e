import type { Art, Fields, OrderState, Prio } from "@/lib/types";

/** An order as the queue shows it. What is empty is left out, as thousands of these are sent at once. */
export interface QueueRow {
  id: string;
  project: string;
  title: string;
  body: string;
  art: Art;
  prio: Prio;
  state: OrderState;
  next: string;
  /** The fingerprint of this very text. */
  seen: string;
  why: string;
  origin: string;
  fields?: Fields;
  /** It waits at gate two even as an autonomous order. */
  confirm?: true;
  notes?: string[];
  run?: number;
  /** New, or untouched for days. */
  sweep?: true;
  /** What running it sets off, where that is not what its project's other orders do. */
  runPreview?: string;
}

export function isClosed({ state }: QueueRow): boolean {
  return state === "done" || state === "dropped";
}

/** It has a run that has not ended. */
export function isUnderWay({ state, art, run }: QueueRow): boolean {
  return run !== undefined && art !== "decision" && ["running", "waiting", "needs-you"].includes(state);
}

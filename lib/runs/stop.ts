import type { Run } from "@/db";
import { leaveQuestions } from "@/lib/questions";
import type { Chief } from "@/lib/store";
import type { Actor } from "@/lib/types";
import { moveRun } from "./store";

/** Ends a resting run. Its branch stays. */
export function stopRun(chief: Chief, run: Run, actor: Actor, status: "stopped" | "replaced" = "stopped"): void {
  moveRun(chief, actor, run, { from: [run.status], to: status, waiting: null, restedAt: chief.now() });
  leaveQuestions(chief, run.orderId);
}

import type { Run } from "@/db";
import { leaveQuestions } from "@/lib/questions";
import type { Actor, Chief } from "@/lib/store";
import { setStatus } from "./store";

/** Ends a resting run. Its branch stays. */
export function stopRun(chief: Chief, run: Run, actor: Actor, status: "stopped" | "replaced" = "stopped"): void {
  setStatus(chief, run, status, actor, { waiting: null, restedAt: chief.now() });
  leaveQuestions(chief, run.orderId);
}

import type { Run } from "@/db/schema";
import type { Chief } from "@/lib/chief";
import { leaveQuestions } from "@/lib/questions/withdraw";
import type { Actor } from "@/lib/store/events";
import { setStatus } from "./store";

/** Ends a resting run. Its branch stays. */
export function stopRun(chief: Chief, run: Run, actor: Actor, status: "stopped" | "replaced" = "stopped"): void {
  setStatus(chief, run, status, actor, { waiting: null, restedAt: chief.now() });
  leaveQuestions(chief, run.orderId);
}

import type { Question, Run } from "@/db";
import { getOrder } from "@/lib/orders";
import { leaveQuestions, ordersOf, withdrawQuestion } from "@/lib/questions";
import type { Chief } from "@/lib/store";
import type { Actor, Ruling } from "@/lib/types";
import { appendEntry } from "./journal";
import { latestRun, moveRun } from "./store";

/** Writes a ruling into the journal of every run that stopped at this question, and makes those runs ready. */
export function ruleOnRuns(chief: Chief, question: Question, ruling: Ruling, text: string | null, actor: Actor): void {
  for (const id of ordersOf(chief, question.id)) {
    const run = latestRun(chief, getOrder(chief, id));
    // A question about production outlives a hold. The ruling then waits in the journal for the next approval.
    const stoppedAtIt = run?.status === "stopped" && question.breaksProduction;
    if (run?.status === "waiting") {
      if (text) appendEntry(chief, run, { kind: "ruling", ruling: { do: "retry" }, answers: null, text });
      moveRun(chief, actor, run, { from: ["waiting"], to: "ready", ...(!run.waiting?.outage && { waiting: null }) });
    }
    if (!run || (run.status !== "asking" && !stoppedAtIt)) continue;
    appendEntry(chief, run, { kind: "ruling", ruling, answers: question.kind, text });
    if (run.status === "asking") moveRun(chief, actor, run, { from: ["asking"], to: "ready" });
  }
}

/** Takes back a question whose cause has gone by itself, and lets the runs that stopped at it look again. */
export function unblockRuns(chief: Chief, question: Question, again: { summary: string; from?: string }): void {
  for (const id of ordersOf(chief, question.id)) {
    const run = latestRun(chief, getOrder(chief, id));
    if (run?.status !== "asking") continue;
    appendEntry(chief, run, { kind: "again", ...again });
    moveRun(chief, "dispatcher", run, { from: ["asking"], to: "ready" });
  }
  withdrawQuestion(chief, question.id);
}

/** Ends a suspended run. Its branch stays. */
export function stopRun(chief: Chief, run: Run, actor: Actor, status: "stopped" | "replaced" = "stopped"): void {
  moveRun(chief, actor, run, { from: [run.status], to: status, waiting: null, restedAt: chief.now() });
  leaveQuestions(chief, run.orderId);
}

import type { Question } from "@/db";
import { getOrder } from "@/lib/orders";
import { ordersOf, withdrawQuestion } from "@/lib/questions";
import type { Actor, Chief } from "@/lib/store";
import type { Ruling, Stage } from "@/lib/types";
import { appendEntry, latestRun, setStatus } from "./store";

/** Writes a ruling into the journal of every run that stopped at this question, and makes those runs ready. */
export function ruleOnRuns(chief: Chief, question: Question, ruling: Ruling, text: string | null, actor: Actor): void {
  for (const id of ordersOf(chief, question.id)) {
    const run = latestRun(chief, getOrder(chief, id));
    // A question about production outlives a hold. The ruling then waits in the journal for the next approval.
    const stoppedAtIt = run?.status === "stopped" && question.breaksProduction;
    if (run?.status === "waiting") {
      if (text) appendEntry(chief, run, { kind: "ruling", ruling: { do: "retry" }, answers: null, text });
      setStatus(chief, run, "ready", actor, run.waiting?.outage ? {} : { waiting: null });
    }
    if (!run || (run.status !== "asking" && !stoppedAtIt)) continue;
    appendEntry(chief, run, { kind: "ruling", ruling, answers: question.kind, text });
    if (run.status === "asking") setStatus(chief, run, "ready", actor);
  }
}

/** Takes back a question whose cause has gone by itself, and lets the runs that stopped at it look again. */
export function releaseRuns(chief: Chief, question: Question, again: { summary: string; from?: Stage }): void {
  for (const id of ordersOf(chief, question.id)) {
    const run = latestRun(chief, getOrder(chief, id));
    if (run?.status !== "asking") continue;
    appendEntry(chief, run, { kind: "again", ...again });
    setStatus(chief, run, "ready", "chief");
  }
  withdrawQuestion(chief, question.id);
}

import type { Question, Run } from "@/db";
import { getOrder } from "@/lib/orders";
import { leaveQuestions, ordersOf, withdrawQuestion } from "@/lib/questions";
import { type Chief, recordEvent } from "@/lib/store";
import type { Actor, QuestionKind, Ruling } from "@/lib/types";
import { withdrawOnStop } from "./gates";
import { appendEntry } from "./journal";
import { latestRun, moveRun } from "./store";
import { awaitsRelease, forLaterRelease } from "./waiting";

/** Writes a ruling into the journal of every run that stopped at this question, and makes those runs ready. */
export function ruleOnRuns(chief: Chief, question: Question, ruling: Ruling, text: string | null, actor: Actor): void {
  for (const id of ordersOf(chief, question.id)) {
    const order = getOrder(chief, id);
    const run = latestRun(chief, order);
    // One that was held and is approved again has not got back to its release yet.
    if (ruling.do === "defer" && run?.landed && order.approval && (run.status === "stopped" || run.status === "ready"))
      appendEntry(chief, run, { kind: "ruling", ruling, answers: question.kind, text });
    if (run?.waiting?.on === "later-release") {
      if (ruling.do !== "retry" || ruling.from === "accept" || !question.breaksProduction) continue;
      // "Deploy again" takes back that it was left for later.
      appendEntry(chief, run, { kind: "ruling", ruling, answers: question.kind, text });
    }
    if (run && awaitsRelease(run)) {
      if (ruling.do === "defer") deferRun(chief, run, actor, question.kind);
      else stopAsking(chief, run, actor);
      continue;
    }
    if (run?.status === "waiting") {
      if (text) appendEntry(chief, run, { kind: "ruling", ruling: { do: "retry" }, answers: null, text });
      moveRun(chief, actor, run, { from: ["waiting"], to: "ready", ...(!run.waiting?.outage && { waiting: null }) });
    }
    if (run?.status !== "asking") continue;
    appendEntry(chief, run, { kind: "ruling", ruling, answers: question.kind, text });
    moveRun(chief, actor, run, { from: ["asking"], to: "ready" });
  }
}

/** A run that shared its release's question waits for the release again. */
export function stopAsking(chief: Chief, run: Run, actor: Actor): void {
  if (run.status === "asking") moveRun(chief, actor, run, { from: ["asking"], to: "waiting" });
}

/** The run wants no release of its own any more. */
export function deferRun(chief: Chief, run: Run, actor: Actor, answers: QuestionKind): void {
  appendEntry(chief, run, { kind: "ruling", ruling: { do: "defer" }, answers, text: null });
  const waiting = { ...forLaterRelease(run), since: chief.now() };
  moveRun(chief, actor, run, { from: ["waiting", "asking"], to: "waiting", waiting });
}

/** Takes back a question whose cause has gone by itself, and lets the runs that stopped at it look again. */
export function unblockRuns(chief: Chief, question: Question, again: { summary: string; from?: string }): void {
  for (const id of ordersOf(chief, question.id)) {
    const run = latestRun(chief, getOrder(chief, id));
    if (run?.status !== "asking") continue;
    if (awaitsRelease(run)) stopAsking(chief, run, "dispatcher");
    else {
      appendEntry(chief, run, { kind: "again", ...again });
      moveRun(chief, "dispatcher", run, { from: ["asking"], to: "ready" });
    }
  }
  withdrawQuestion(chief, question.id);
}

/** Ends a suspended run. Its branch stays. */
export function stopRun(chief: Chief, run: Run, actor: Actor, status: "stopped" | "replaced" = "stopped"): void {
  moveRun(chief, actor, run, { from: [run.status], to: status, waiting: null, restedAt: chief.now() });
  leaveQuestions(chief, run.orderId);
  withdrawOnStop(chief, run.id, actor);
  if (run.status === "with-owner" && run.worktree)
    recordEvent(chief, {
      actor: "dispatcher",
      type: "kept-your-worktree",
      orderId: run.orderId,
      data: { text: run.worktree },
    });
}

import { eq } from "drizzle-orm";
import { type Order, orders, type Run, runs } from "@/db";
import { settingsOf } from "@/lib/config";
import { approvalScopeOf, readTerms } from "@/lib/orders";
import { leaveQuestions } from "@/lib/questions";
import {
  appendEntry,
  builderNotesOf,
  getRun,
  isRefining,
  isTurn,
  journalOf,
  latestRun,
  limitsOf,
  moveRun,
  revertOf,
  runStateOf,
  unlessPastTurn,
} from "@/lib/runs";
import { type Chief, recordEvent } from "@/lib/store";
import { type Actor, isGate } from "@/lib/types";
import type { FlowDefinition } from "./define-flow";
import { flowFor, STAGES, stagesFor } from "./flows";
import { questionFor } from "./questions/stop";

/** Makes an order's run ready: its stopped one if that was for the same text or has landed, else a new one. */
export function startRun(chief: Chief, order: Order, actor: Actor, flow?: FlowDefinition): Run {
  return chief.write(() => {
    const covers = approvalScopeOf(order, chief.config());
    const mode = order.approval ? "autonomous" : "dialog";
    const last = unlessPastTurn(order, latestRun(chief, order));
    leaveQuestions(chief, order.id);
    if (
      last?.status === "stopped" &&
      !order.refine &&
      !isRefining(last) &&
      !last.revertedBy &&
      !(isTurn(last) && revertOf(chief, last)) &&
      !last.covers.repoReplaced &&
      (last.landed ||
        (last.covers.text === covers.text &&
          last.covers.pulls === covers.pulls &&
          (flow?.name ?? last.flowName) === last.flowName))
    ) {
      retryWhatStopped(chief, order, last);
      if (last.covers.text !== covers.text) noteEditSinceMerge(chief, last);
      moveRun(chief, actor, last, { from: ["stopped"], to: "ready", covers, mode });
      return getRun(chief, last.id);
    }
    const chosen = flowFor(order, flow);
    const settings = settingsOf(chief.config(), order.project);
    const stages = stagesFor(chosen.stages, settings).filter(
      ({ name }) => chosen.catalog.get(name)?.isWanted?.(settings) ?? true,
    );
    const run = chief.db
      .insert(runs)
      .values({
        orderId: order.id,
        project: order.project,
        mode,
        flowName: chosen.name,
        flow: stages,
        covers,
        status: "ready",
        stage: stages[0]?.name ?? "",
        startedAt: chief.now(),
      })
      .returning()
      .get();
    chief.db.update(orders).set({ runId: run.id, refine: false }).where(eq(orders.id, order.id)).run();
    recordEvent(chief, { actor, type: "run-started", orderId: order.id, data: { run: run.id } });
    return run;
  });
}

function noteEditSinceMerge(chief: Chief, run: Run): void {
  const summary = "The order was edited after this was built, and nothing was built for the new text.";
  const caveats = [...new Set([...builderNotesOf(journalOf(chief, run.id)).caveats, summary])];
  appendEntry(chief, run, { kind: "amended", summary, caveats });
}

/** Approving again says "try again" to the question that the run was held at. A gate's is asked again. */
function retryWhatStopped(chief: Chief, order: Order, run: Run): void {
  const limits = limitsOf(readTerms(order), chief.config());
  const { next } = runStateOf(chief, run, limits);
  if (next.do !== "ask") return;
  const question = questionFor(run, next.stop, limits, STAGES);
  const ruling = question.options.find((option) => option.key === "retry")?.effect;
  if (isGate(question.kind) || (ruling?.do !== "revise" && ruling?.do !== "retry")) return;
  appendEntry(chief, run, { kind: "ruling", ruling, answers: question.kind, text: null });
}

import { randomUUID } from "node:crypto";
import { settingsOf } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import { getOrder } from "@/lib/orders";
import { isUnderWay, moveTryOut, readTryOuts, saveTryOut } from "@/lib/preview";
import { openQuestionsAbout } from "@/lib/questions";
import { getRun } from "@/lib/runs";
import type { Chief } from "@/lib/store";
import type { TryOut } from "@/lib/types";

/** Whether a run still waits at that gate with that commit. */
export function waitsAtGate(chief: Chief, runId: number, shown: Pick<TryOut, "question" | "commit">): boolean {
  const run = getRun(chief, runId);
  const isGate = ({ id, kind }: { id: number; kind: string }) => id === shown.question && kind === "final-approval";
  return (
    run.status === "asking" &&
    run.head?.commit === shown.commit &&
    getOrder(chief, run.orderId).runId === runId &&
    openQuestionsAbout(chief, run.orderId).some(isGate)
  );
}

/** Asks the dispatcher to serve the change that gate two shows. Returns the id of that try. */
export function startTryOut(chief: Chief, runId: number, shown: Pick<TryOut, "question" | "commit">): string {
  return chief.write(() => {
    const { project } = getRun(chief, runId);
    const { preview } = settingsOf(chief.config(), project);
    if (!preview) throw new ChiefError("refused", `${project} has no preview command. Add one in its settings.`);
    if (!waitsAtGate(chief, runId, shown))
      throw new ChiefError("stale", "This change no longer waits at gate two, so it was not started.");
    const known = readTryOuts(chief).get(runId);
    if (known && isUnderWay(known) && waitsAtGate(chief, runId, known)) return known.id;
    const id = randomUUID();
    saveTryOut(chief, runId, { id, ...shown, until: chief.now() + preview.tryFor, state: "asked" });
    return id;
  });
}

export function stopTryOut(chief: Chief, runId: number, id: string): void {
  moveTryOut(chief, runId, id, { state: "ended", why: "" });
}

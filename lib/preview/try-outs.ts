import { type Chief, readFact, writeFact } from "@/lib/store";
import type { TryOut, TryOutState } from "@/lib/types";

/** The latest try of each run that is at gate two, by the run's id. */
export function readTryOuts(chief: Chief): Map<number, TryOut> {
  return new Map(Object.entries(readFact(chief, "try-outs") ?? {}).map(([run, tryOut]) => [Number(run), tryOut]));
}

export function saveTryOut(chief: Chief, runId: number, tryOut: TryOut | null): void {
  chief.write(() => {
    const all = readTryOuts(chief);
    if (tryOut) all.set(runId, tryOut);
    else all.delete(runId);
    writeFact(chief, "try-outs", all.size ? Object.fromEntries(all) : null);
  });
}

export function isUnderWay({ state }: TryOut): boolean {
  return state !== "ended" && state !== "failed";
}

/** Does nothing if that try has ended, or another has taken its place. */
export function moveTryOut(chief: Chief, runId: number, id: string, to: TryOutState): void {
  chief.write(() => {
    const now = readTryOuts(chief).get(runId);
    if (now?.id !== id || !isUnderWay(now)) return;
    saveTryOut(chief, runId, { id, question: now.question, commit: now.commit, until: now.until, ...to });
  });
}

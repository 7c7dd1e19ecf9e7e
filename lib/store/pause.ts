import type { Chief } from "./chief";
import { recordEvent } from "./events";
import { readFact, writeFact } from "./facts";

export function isPaused(chief: Chief): boolean {
  return readFact(chief, "paused") !== null;
}

/** While paused nothing starts, lands or deploys. A running stage finishes first, so no paid call is wasted. */
export function setPaused(chief: Chief, paused: boolean): void {
  chief.write(() => {
    if (isPaused(chief) === paused) return;
    writeFact(chief, "paused", paused || null);
    recordEvent(chief, { actor: chief.actor, type: paused ? "paused" : "resumed" });
  });
}

import { nightSpan } from "@/lib/config";
import { ChiefError } from "@/lib/errors";
import type { Chief } from "./chief";
import { type NightSpan, readFact, writeFact } from "./facts";

/** The limits that nights have had, oldest first. A window that is not recorded yet counts from now. */
export function nightSpans(chief: Chief): NightSpan[] {
  const known = readFact(chief, "night-spans") ?? [];
  const last = known.at(-1);
  const { from, to } = configuredSpan(chief) ?? last ?? nightSpan("always");
  return last?.from === from && last.to === to ? known : [...known, { from, to, since: last ? chief.now() : 0 }];
}

export function recordNightSpan(chief: Chief): void {
  if (configuredSpan(chief)) writeFact(chief, "night-spans", nightSpans(chief));
}

function configuredSpan(chief: Chief) {
  try {
    return nightSpan(chief.config().dispatch.window);
  } catch (error) {
    if (error instanceof ChiefError) return null;
    throw error;
  }
}

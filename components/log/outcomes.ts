import type { Totals } from "@/lib/views";

const WORDS: Record<keyof Totals["outcomes"], string> = {
  verified: "live and verified",
  deployed: "deployed, unverified",
  merged: "merged, nothing to deploy",
  "ships-later": "merged, not deployed",
  "not-live": "merged, no longer live",
  reverted: "reverted",
  asking: "waiting for you",
  stopped: "stopped",
};

/** "17 live and verified · 2 stopped". Empty if no run ended or was suspended. */
export function describeOutcomes(outcomes: Totals["outcomes"]): string {
  const keys = Object.keys(WORDS) as (keyof typeof WORDS)[];
  return keys.flatMap((key) => (outcomes[key] ? `${outcomes[key]} ${WORDS[key]}` : [])).join(" · ");
}

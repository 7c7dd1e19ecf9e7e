const WORDS = {
  verified: "live and verified",
  deployed: "deployed, unverified",
  merged: "merged, nothing to deploy",
  "ships-later": "merged, not deployed",
  "not-live": "merged, no longer live",
  done: "done",
  reverted: "reverted",
  asking: "waiting for you",
  stopped: "stopped",
  unfinished: "not finished",
};

/** Each run of a night counts as exactly one of these. */
export type Outcomes = Record<keyof typeof WORDS, number>;

const KEYS = Object.keys(WORDS) as (keyof Outcomes)[];

export function countOutcomes(each: (keyof Outcomes)[]): Outcomes {
  const counts = Object.fromEntries(KEYS.map((key) => [key, 0])) as Outcomes;
  for (const key of each) counts[key]++;
  return counts;
}

/** "17 live and verified · 2 stopped". Empty if nothing ran. Of a time that is `over`, it does not say that anything still waits. */
export function describeOutcomes(outcomes: Outcomes, over: boolean): string {
  const words = over ? { ...WORDS, asking: "asked you" } : WORDS;
  return KEYS.flatMap((key) => (outcomes[key] ? `${outcomes[key]} ${words[key]}` : [])).join(" · ");
}

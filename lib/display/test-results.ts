import type { TestProof, TestResults } from "@/lib/types";

const PROOFS: Record<TestProof, string> = {
  "fails-without": "tests pass only with the change",
  "passes-without": "tests pass without the change",
  "no-tests": "no new tests",
  unknown: "not known what the tests prove",
};

/** A few words for a row of the log. */
export function describeTests({ proof, broken }: TestResults): string {
  return broken.length ? `${PROOFS[proof]}; old tests fail` : PROOFS[proof];
}

/** What the check did with a change's tests on main's code. */
export type TestProof = "fails-without" | "passes-without" | "no-tests" | "unknown";

/** What is known of a change's tests. `show --json` prints it as it is. */
export interface TestResults {
  proof: TestProof;
  /** Test files that the change edits or deletes, and whose versions on main fail on the new code. */
  broken: string[];
}

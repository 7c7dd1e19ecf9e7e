export const STAGE_NAMES = {
  prepare: "prepare",
  plan: "plan",
  "plan-check": "plan self-check",
  "plan-review": "plan review",
  "plan-gate": "gate one",
  build: "build",
  check: "check",
  "test-review": "test review",
  review: "review",
  "final-gate": "gate two",
  land: "land",
  "release-review": "release review",
  deploy: "deploy",
  accept: "accept",
  rollback: "rollback",
  "dry-land": "dry landing",
  "dry-push": "dry push",
  "dry-release": "look at what is live",
} as const;

export type Stage = keyof typeof STAGE_NAMES;

/** The state of a run's branch. `patch` identifies its change, whatever commit of main it sits on; "" is none. */
export interface Head {
  commit: string;
  patch: string;
}

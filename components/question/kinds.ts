import type { QuestionKind } from "@/lib/types";

export const KIND_NAMES: Record<QuestionKind, string> = {
  decision: "your decision",
  "agent-question": "the agent asks",
  "no-change": "nothing changed",
  "check-failed": "check failed",
  objection: "review objected",
  crash: "crashed",
  timeout: "out of time",
  budget: "out of budget",
  conflict: "conflict",
  "landing-blocked": "cannot land",
  "deploy-failed": "deploy failed",
  "deploy-unknown": "release in doubt",
  "acceptance-failed": "acceptance failed",
  setup: "set-up",
  login: "login expired",
  outage: "outage",
  stalled: "stalled",
  "missed-night": "missed night",
  "plan-approval": "gate one: the plan",
  "final-approval": "gate two: the change",
};
